import { isUtf8 } from 'node:buffer'
import { detect } from 'chardet'
import { decodeBuffer } from 'encoding-sniffer'
import type { ConversionRequest } from './document.ts'
import { DocumentFailure } from './problems.ts'

const SAMPLE_BYTES = 64 * 1024
const BYTE_ORDER_MARK_BYTES = 3

/** A byte order mark decides, then the header, then the document's own declaration, then the guess. */
export function decodeText(source: Pick<ConversionRequest, 'bytes' | 'contentType'>, kind: 'text' | 'html'): string {
  const { bytes, contentType } = source
  try {
    return decodeBuffer(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), {
      transportLayerEncodingLabel: declaredCharset(contentType),
      defaultEncoding: guessEncoding(bytes),
      maxBytes: kind === 'html' ? SAMPLE_BYTES : textDeclarationBytes(bytes),
    })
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

function guessEncoding(bytes: Uint8Array): string | undefined {
  // With only a letter or two to go on, chardet can rank a legacy encoding above valid UTF-8.
  if (isUtf8(bytes)) return 'utf-8'
  let start = 0
  while ((bytes[start] as number) < 0x80) start++
  return detect(bytes.subarray(start, start + SAMPLE_BYTES)) ?? undefined
}

/** Only an XML declaration that opens a text speaks for it. A `<meta charset>` further on is merely quoted. */
function textDeclarationBytes(bytes: Uint8Array): number {
  const opening = String.fromCharCode(...bytes.subarray(0, 200))
  return /^<\?xml\s[^>]*>/.exec(opening)?.[0].length ?? BYTE_ORDER_MARK_BYTES
}
