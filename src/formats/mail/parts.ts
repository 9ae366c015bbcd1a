import { isUtf8 } from 'node:buffer'
import PostalMime from 'postal-mime'
import { messageOf } from '../../common/text.ts'
import { DocumentFailure } from '../../documents/problems.ts'
import { declaredCharset } from '../decode.ts'
import { type Doubts, decodeDeclared, decodeWords } from './charsets.ts'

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
  content: ArrayBuffer | Buffer | null
  decodeFlowedText?(text: string, deletesSpace: boolean): string
  /** The rest is set only by `makePart` and its callers. This is a forwarded message that needs no parsing. */
  message?: Part
  /** An attachment that the file names and does not hold. */
  isAbsent?: boolean
  doubts?: Doubts
}

type Made = Partial<Part> & { charset?: string; filename?: string }

/** A part of a message that was not stored as MIME. One with a `filename`, even an empty one, is an attachment. */
export function makePart(type: string, { charset, filename, ...rest }: Made): Part {
  const multipart = type.startsWith('multipart/') && type.slice('multipart/'.length)
  const disposition = filename === undefined ? 'inline' : 'attachment'
  return {
    headers: [],
    contentType: { value: type, parsed: { value: type, params: { charset } }, multipart },
    contentDisposition: { value: disposition, parsed: { value: disposition, params: { filename } } },
    childNodes: [],
    content: null,
    ...rest,
  }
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
  return Buffer.concat([Buffer.from(decodeDeclared(header, declaredCharset(whole)).text), bytes.subarray(end)])
}

export const headerOf = (part: Part, name: string): string =>
  part.headers
    .filter(({ key }) => key === name.toLowerCase())
    .map(({ value }) => decodeWords(value))
    .join(', ')

export const typeOf = (part: Part): string => part.contentType.parsed.value

export const bytesOf = ({ content }: Part): Buffer =>
  Buffer.isBuffer(content) ? content : Buffer.from(content ?? new ArrayBuffer(0))

export function fileNameOf({ contentDisposition, contentType }: Part): string {
  const encoded = /name="(=\?[^"]{1,2000})"/i.exec(`${contentDisposition.value} ${contentType.value}`)?.[1]
  return decodeWords(encoded ?? contentDisposition.parsed.params.filename ?? contentType.parsed.params.name ?? '')
}

export const leavesOf = (part: Part): Part[] =>
  part.childNodes.length > 0 ? part.childNodes.flatMap(leavesOf) : [part]

export function decodePart(part: Part): Doubts & { text: string } {
  const { charset, format = '', delsp = '' } = part.contentType.parsed.params
  const decoded = decodeDeclared(bytesOf(part), charset, typeOf(part) === 'text/html' ? 'html' : 'text')
  if (typeOf(part) !== 'text/plain' || !/^flowed$/i.test(format) || !part.decodeFlowedText) return decoded
  return { ...decoded, text: part.decodeFlowedText(decoded.text, /^yes$/i.test(delsp)) }
}

export function isCutOff({ contentType, childNodes }: Part, bytes: Buffer): boolean {
  return childNodes.length > 0 && !bytes.includes(`--${contentType.parsed.params.boundary?.trimEnd()}--`)
}
