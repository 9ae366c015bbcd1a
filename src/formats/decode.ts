import { isUtf8 } from 'node:buffer'
import { decodeBuffer, getEncoding } from 'encoding-sniffer'
import { ResultType, Sniffer } from 'encoding-sniffer/sniffer'
import { chardet } from 'jschardet'
import type { Document } from '../documents/document.ts'
import { DocumentFailure } from '../documents/problems.ts'
import { asBuffer, type Input } from './format.ts'

type Source = Pick<Input, 'bytes' | 'contentType'>
type Kind = 'text' | 'html'

const HTML_DECLARATION_BYTES = 64 * 1024
const BYTE_ORDER_MARK_BYTES = 3
/** One broken byte in the sample rules UTF-8 out, so it is no larger than a good guess needs. */
const SAMPLE_BYTES = 16 * 1024
const ASCII_RUN = /[^\x80-\xff]+/g
const ASCII_CONTEXT_BYTES = 16
/** The detector knows more encodings than the Encoding Standard, and has other names for some. */
const DECODABLE =
  `ascii utf-8 gb18030 big5 cp932 euc-jp cp949 cp874 cp866 koi8-r koi8-u cp1250 cp1251 cp1252 cp1253 cp1254
  cp1255 cp1256 cp1257 cp1258 iso-8859-2 iso-8859-5 iso-8859-6 iso-8859-7 iso-8859-8 iso-8859-15`.split(/\s+/)
const STANDARD_LABELS: Record<string, string> = {
  ascii: 'utf-8',
  cp932: 'shift_jis',
  cp949: 'euc-kr',
  cp874: 'windows-874',
}

export const decodeText = (source: Source, kind: Kind): string => decodeSource(source, kind).text

/** A byte order mark decides, then the header, then the document's own declaration, then the guess. */
export function decodeSource({ bytes, contentType }: Source, kind: Kind): Pick<Document, 'text' | 'guessedEncoding'> {
  const sniffer = new Sniffer({
    transportLayerEncodingLabel: declaredCharset(contentType),
    defaultEncoding: 'utf-8',
    maxBytes: kind === 'html' ? HTML_DECLARATION_BYTES : textDeclarationBytes(bytes),
  })
  sniffer.write(bytes)
  const guessedEncoding = sniffer.resultType === ResultType.DEFAULT && !isUtf8(bytes) ? guessEncoding(bytes) : undefined
  try {
    const text = decodeBuffer(asBuffer(bytes), {
      userEncoding: guessedEncoding ?? sniffer.encoding,
    })
    return guessedEncoding ? { text, guessedEncoding } : { text }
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

function guessEncoding(bytes: Uint8Array): string {
  const { encoding } = chardet.detect(withoutLongAscii(bytes), { includeEncodings: DECODABLE, maxBytes: SAMPLE_BYTES })
  const label = STANDARD_LABELS[encoding?.toLowerCase() ?? ''] ?? encoding ?? undefined
  // The name returned is that of the encoding which the decoder really uses.
  return getEncoding(new Uint8Array(), { defaultEncoding: label })
}

/** ASCII is the same in every encoding, so only what stands beside other bytes tells anything. */
function withoutLongAscii(bytes: Uint8Array): Buffer {
  const shorten = (run: string): string =>
    run.length > 2 * ASCII_CONTEXT_BYTES ? run.slice(0, ASCII_CONTEXT_BYTES) + run.slice(-ASCII_CONTEXT_BYTES) : run
  return Buffer.from(asBuffer(bytes).toString('latin1').replace(ASCII_RUN, shorten), 'latin1')
}

/** Only an XML declaration that opens a text speaks for it. A `<meta charset>` further on is merely quoted. */
function textDeclarationBytes(bytes: Uint8Array): number {
  const opening = String.fromCharCode(...bytes.subarray(0, 200))
  return /^<\?xml\s[^>]*>/.exec(opening)?.[0].length ?? BYTE_ORDER_MARK_BYTES
}
