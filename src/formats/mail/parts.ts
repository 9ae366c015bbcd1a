import { isUtf8 } from 'node:buffer'
import PostalMime, { decodeWords } from 'postal-mime'
import { messageOf } from '../../common/text.ts'
import type { Document } from '../../documents/document.ts'
import { DocumentFailure } from '../../documents/problems.ts'
import { decodeSource, decodeText } from '../decode.ts'

interface Field {
  value: string
  parsed: { value: string; params: Record<string, string | undefined> }
}

/** A node of postal-mime's tree. Its public result joins the text parts, and drops their charsets and addresses. */
export interface Part {
  headers: { key: string; value: string }[]
  contentType: Field & { multipart: string | false }
  contentDisposition: Field
  childNodes: Part[]
  content: ArrayBuffer | null
  getTextContent(): string
}

export async function parseMime(bytes: Buffer): Promise<Part> {
  const parser = new PostalMime({ forceRfc822Attachments: true })
  await parser.parse(withUtf8Header(bytes)).catch((error: unknown) => {
    throw new DocumentFailure({ code: 'damaged', format: 'mail', detail: messageOf(error) })
  })
  return (parser as unknown as { root: Part }).root
}

/** Older mailers write the header in the charset of the body, with no encoded words. */
function withUtf8Header(bytes: Buffer): Buffer {
  const whole = bytes.toString('latin1')
  const end = whole.search(/\n\r?\n|$/)
  const header = bytes.subarray(0, end)
  if (isUtf8(header)) return bytes
  return Buffer.concat([Buffer.from(decodeText({ bytes: header, contentType: whole }, 'text')), bytes.subarray(end)])
}

export const headerOf = (part: Part, name: string): string =>
  part.headers
    .filter(({ key }) => key === name.toLowerCase())
    .map(({ value }) => decodeWords(value))
    .join(', ')

export const typeOf = (part: Part): string => part.contentType.parsed.value

export const bytesOf = (part: Part): Buffer => Buffer.from(part.content ?? new ArrayBuffer(0))

export const fileNameOf = ({ contentDisposition, contentType }: Part): string =>
  decodeWords(contentDisposition.parsed.params.filename ?? contentType.parsed.params.name ?? '')

export const leavesOf = (part: Part): Part[] =>
  part.childNodes.length > 0 ? part.childNodes.flatMap(leavesOf) : [part]

export function decodePart(part: Part): Pick<Document, 'text' | 'guessedEncoding'> {
  const { charset = 'us-ascii', format } = part.contentType.parsed.params
  if (format || !/ascii/i.test(charset)) return { text: part.getTextContent() }
  const decoded = decodeSource({ bytes: bytesOf(part) }, typeOf(part) === 'text/html' ? 'html' : 'text')
  return { ...decoded, text: decoded.text.replaceAll('\r\n', '\n') }
}

export function isCutOff({ contentType, childNodes }: Part, bytes: Buffer): boolean {
  return childNodes.length > 0 && !bytes.includes(`--${contentType.parsed.params.boundary?.trimEnd()}--`)
}
