import { isAscii, isUtf8 } from 'node:buffer'
import iconv from 'iconv-lite'
import type { Document } from '../../documents/document.ts'
import { DocumentFailure } from '../../documents/problems.ts'
import { decodeSource } from '../decode.ts'

export type Doubts = Pick<Document, 'guessedEncoding' | 'undecoded'>
type Decoded = Doubts & { text: string }
type Kind = 'text' | 'html'

/** Names that mailers write and the Encoding Standard lacks. */
const STANDARD_NAMES: Record<string, string> = {
  932: 'shift_jis',
  936: 'gbk',
  949: 'euc-kr',
  950: 'big5',
  874: 'tis-620',
}
const CODE_PAGE = /^(?:x-)?(?:cp|ms|windows)-?(\d{3})$/i
/** What a mailer writes when nobody told it the charset. No Western word has five accented letters in a row. */
const WESTERN = /^(?:iso-?8859-1|latin-?1|windows-1252)$/i
const NOT_WESTERN = /[\xc0-\xff][\x80-\xff]{3}[\xc0-\xff]/
/** A word or two of Chinese or Korean can be valid UTF-8 by chance. This many bytes cannot. */
const SURE_UTF8_BYTES = 12
/** A charset that fails on more of the characters beyond ASCII is the wrong one. With fewer, some bytes are broken. */
const MAX_BROKEN_SHARE = 0.2
const ENCODED_WORD = /=\?([\w.:-]{1,40})(?:\*[\w-]{1,20})?\?([bq])\?([^?]*)\?=/gi

const brokenIn = (text: string): number => text.split('\ufffd').length - 1
const beyondAscii = (text: string): number => text.replace(/[^\x80-\uffff]+/g, '').length

/** Japanese mail is seven-bit, so only its escapes tell it from ASCII. */
export const isJis = (bytes: Buffer): boolean =>
  isAscii(bytes) && (bytes.includes('\x1b$B') || bytes.includes('\x1b$@'))

/** Mailers often declare a charset that the text is not in, so the bytes can overrule it. */
export function decodeDeclared(bytes: Buffer, charset = '', kind: Kind = 'text'): Decoded {
  const decoded = decodeAs(bytes, believedCharset(bytes, charset), kind)
  return { ...decoded, text: decoded.text.replaceAll('\r\n', '\n') }
}

function decodeAs(bytes: Buffer, charset: string | undefined, kind: Kind): Decoded {
  // Exchange writes its delivery reports in UTF-7, which the Encoding Standard leaves out.
  if (/utf-7$/i.test(charset ?? '')) return { text: iconv.decode(bytes, 'utf-7') }
  if (!isJis(bytes)) return decodeSource({ bytes, contentType: charset && `text/plain; charset=${charset}` }, kind)
  const text = new TextDecoder('iso-2022-jp').decode(bytes)
  return brokenIn(text) > 0 ? { text, undecoded: brokenIn(text) } : { text }
}

/** Undefined where the charset is left to a guess. */
export function believedCharset(bytes: Buffer, declared: string): string | undefined {
  const charset = STANDARD_NAMES[CODE_PAGE.exec(declared)?.[1] ?? ''] ?? declared
  if (isAscii(bytes) || /^utf-?16/i.test(charset)) return /ascii|^$/i.test(charset) ? undefined : charset
  const raw = bytes.toString('latin1')
  const text = /ascii|^$/i.test(charset) ? undefined : tryDecoding(bytes, charset)
  if (isUtf8(bytes)) {
    const isChance = text && text.length < bytes.length && !brokenIn(text) && beyondAscii(raw) < SURE_UTF8_BYTES
    return isChance ? charset : 'utf-8'
  }
  if (!text || (WESTERN.test(charset) && NOT_WESTERN.test(raw))) return undefined
  return brokenIn(text) > MAX_BROKEN_SHARE * beyondAscii(text) ? undefined : charset
}

function tryDecoding(bytes: Buffer, charset: string): string | undefined {
  try {
    return decodeAs(bytes, charset, 'text').text
  } catch (error) {
    if (error instanceof DocumentFailure) return undefined
    throw error
  }
}

/** A header's `=?charset?B?...?=`. The parser's own decoder lacks most Korean syllables. */
export function decodeWords(value: string): string {
  const runs: (string | { charset: string; chunks: Buffer[] })[] = []
  let end = 0
  for (const { 0: word, 1: charset = '', 2: form, 3: data = '', index } of value.matchAll(ENCODED_WORD)) {
    const between = value.slice(end, index)
    if (end === 0 || between.trim()) runs.push(between)
    end = index + word.length
    const bytes = form?.toLowerCase() === 'b' ? Buffer.from(data, 'base64') : unquote(data)
    const last = runs.at(-1)
    // A character may be split between two words. A JIS word is always whole.
    if (typeof last === 'object' && last.charset === charset && !isJis(bytes)) last.chunks.push(bytes)
    else runs.push({ charset, chunks: [bytes] })
  }
  return [...runs, value.slice(end)]
    .map((run) => {
      if (typeof run !== 'string') return decodeDeclared(Buffer.concat(run.chunks), run.charset).text
      return run.includes('\x1b') ? decodeDeclared(Buffer.from(run)).text : run
    })
    .join('')
}

function unquote(data: string): Buffer {
  const raw = Buffer.from(data.replaceAll('_', ' ')).toString('latin1')
  const byteOf = (_: string, hex: string): string => String.fromCharCode(Number.parseInt(hex, 16))
  return Buffer.from(raw.replace(/=([\da-f]{2})/gi, byteOf), 'latin1')
}

export function addDoubts(total: Doubts, { guessedEncoding, undecoded }: Doubts): void {
  if (guessedEncoding) total.guessedEncoding = guessedEncoding
  if (undecoded) total.undecoded = (total.undecoded ?? 0) + undecoded
}
