import { isUtf8 } from 'node:buffer'
import { EncodingDetector } from 'chardetng-wasm/dist/chardetng_wasm.js'
import { decodeBuffer } from 'encoding-sniffer'
import { ResultType, Sniffer } from 'encoding-sniffer/sniffer'
import { chardet } from 'jschardet'
import type { Document } from '../documents/document.ts'
import { DocumentFailure } from '../documents/problems.ts'
import { asBuffer, type Input } from './format.ts'
import { undecodedPlaces } from './undecoded.ts'

type Source = Pick<Input, 'bytes' | 'contentType'>
type Kind = 'text' | 'html'
type Decoded = Pick<Document, 'text' | 'guessedEncoding' | 'undecoded'>

const HTML_DECLARATION_BYTES = 64 * 1024
const BYTE_ORDER_MARK_BYTES = 3
/** A few lines, so that a file in two encodings is read in the one that it opens with. */
const UTF_16_EVIDENCE_BYTES = 512
/** chardetng skips opening ASCII at once, but reads only 6 MB a second from there on, so it gets a few pieces more. */
const PIECE_BYTES = 64 * 1024
const MAX_PIECES = 4
/** A longer file may have been cut off within a character, which must not rule its encoding out. */
const SURELY_WHOLE_BYTES = 256

/** The detector judges by language, of which a byte outside any word says nothing: it takes the £ of £4 for a Polish Ł. */
const LONE_SIGN = /(?<=[^A-Za-z\x80-\xff])[\x80-\xff](?=[^A-Za-z\x80-\xff])/g

export const decodeText = (source: Source, kind: Kind): string => decodeSource(source, kind).text

/** A byte order mark decides, then the header, then the document's own declaration, then the guess. */
export function decodeSource({ bytes, contentType }: Source, kind: Kind): Decoded {
  const sniffer = new Sniffer({
    transportLayerEncodingLabel: declaredCharset(contentType),
    defaultEncoding: 'utf-8',
    maxBytes: kind === 'html' ? HTML_DECLARATION_BYTES : textDeclarationBytes(bytes),
  })
  sniffer.write(bytes)
  const guessedEncoding = sniffer.resultType === ResultType.DEFAULT ? guessEncoding(bytes) : undefined
  const encoding = guessedEncoding ?? sniffer.encoding
  try {
    const text = decodeBuffer(asBuffer(bytes), { userEncoding: encoding })
    const undecoded = undecodedPlaces(bytes, encoding, text)
    return { text, ...(guessedEncoding && { guessedEncoding }), ...(undecoded > 0 && { undecoded }) }
  } catch (error) {
    // The Encoding Standard knows a few labels, such as ISO-2022-KR, only to refuse them.
    if (!(error instanceof RangeError)) throw error
    const format = kind === 'html' ? 'HTML' : 'text'
    throw new DocumentFailure({ code: 'damaged', format, detail: 'unsupported character encoding' })
  }
}

export function declaredCharset(contentType: string | undefined): string | undefined {
  return /;\s*charset\s*=\s*["']?([\w.:-]+)/i.exec(contentType ?? '')?.[1]
}

/** jschardet tells UTF-16 that has no byte order mark, which chardetng does not know. */
export function unmarkedUtf16(bytes: Uint8Array): string | undefined {
  const opening = bytes.subarray(0, UTF_16_EVIDENCE_BYTES)
  const encoding = opening.includes(0) ? chardet.detect(opening).encoding : null
  return encoding
    ?.match(/^utf-16-?[lb]e$/i)?.[0]
    .toUpperCase()
    .replace('16-', '16')
}

/** Undefined for valid UTF-8, which is no guess. */
function guessEncoding(bytes: Uint8Array): string | undefined {
  const utf16 = unmarkedUtf16(bytes)
  if (utf16 || isUtf8(bytes)) return utf16
  return isMostlyUtf8(bytes) ? 'UTF-8' : legacyEncoding(bytes)
}

/** Detectors rule UTF-8 out at the first broken byte. Other encodings, read as UTF-8, break far more often than not. */
function isMostlyUtf8(bytes: Uint8Array): boolean {
  const text = asBuffer(bytes).toString()
  let lead = 0
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index)
    if (code > 0x7f) lead += code === 0xfffd ? -1 : 1
  }
  return lead >= 0
}

function legacyEncoding(bytes: Uint8Array): string {
  const detector = EncodingDetector.new()
  for (let start = 0, pieces = 0; start < bytes.length && pieces < MAX_PIECES; start += PIECE_BYTES) {
    const piece = asBuffer(bytes)
      .toString('latin1', start, start + PIECE_BYTES)
      .replace(LONE_SIGN, ' ')
    const isPastAscii = detector.feed(Buffer.from(piece, 'latin1'), bytes.length < SURELY_WHOLE_BYTES)
    if (isPastAscii) pieces++
  }
  // The Encoding Standard decodes GBK as its superset.
  const encoding = detector.guess().replace('GBK', 'gb18030')
  detector.free()
  return encoding
}

/** Only an XML declaration that opens a text speaks for it. A `<meta charset>` further on is merely quoted. */
function textDeclarationBytes(bytes: Uint8Array): number {
  const opening = String.fromCharCode(...bytes.subarray(0, 200))
  return /^<\?xml\s[^>]*>/.exec(opening)?.[0].length ?? BYTE_ORDER_MARK_BYTES
}
