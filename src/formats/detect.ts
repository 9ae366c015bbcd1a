import type { ConversionRequest } from '../documents/document.ts'
import { declaredCharset } from './decode.ts'

/** `office` is any container that might hold an Office, OpenDocument, RTF or EPUB file. */
export type Kind = 'pdf' | 'office' | 'html' | 'text' | 'binary'

type Source = Pick<ConversionRequest, 'bytes' | 'name' | 'contentType'>

const HEAD_BYTES = 8192
const FIRST_OBJECT_BYTES = 1100
const OFFICE_SIGNATURES = ['PK\x03\x04', '\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1', '{\\rtf']
const HTML_TYPE = /^\s*(?:text\/html|application\/xhtml\+xml)\b/i
const MARKDOWN_TYPE = /^\s*text\/(?:x-)?markdown\b/i
const HTML_EXTENSION = /\.(?:html?|xhtml?|shtml)$/i
/** Source code that may well open with a doctype, and whose tags are what the reader wants to see. */
const TEMPLATE_EXTENSION =
  /\.(?:vue|[jt]sx|xml|xslt?|svelte|astro|php|erb|ejs|hbs|mustache|njk|j2|jinja2?|twig|liquid|jsp|cshtml|tmpl|tpl)$/i

export async function detectKind(source: Source): Promise<Kind> {
  const { bytes } = source
  const head = latin1(bytes.subarray(0, HEAD_BYTES))
  if (OFFICE_SIGNATURES.some((signature) => head.startsWith(signature))) return 'office'
  if (/^%PDF-\d\.\d{1,4}[ \t]*(?:[\r\n%]|\d{1,10} \d{1,5} obj|$)/.test(head)) return 'pdf'

  const controls = isUtf16(head, source.contentType) ? [] : controlBytes(bytes.subarray(0, HEAD_BYTES))
  // Some signatures are as short as "BM" or "MZ", so one counts only beside bytes that no text has.
  if (controls.length > 1 && isOtherFormat(await binaryMediaType(bytes))) return 'binary'
  if (isPdfAfterJunk(head, bytes, controls.length > 0)) return 'pdf'
  if (looksBinary(controls, head.length)) return 'binary'
  return isHtml(source, head) ? 'html' : 'text'
}

export async function binaryMediaType(bytes: Uint8Array): Promise<string | undefined> {
  const { fileTypeFromBuffer } = await import('file-type')
  // A cut-off archive makes file-type throw, and then simply has no name.
  return (await fileTypeFromBuffer(bytes).catch(() => undefined))?.mime
}

const isOtherFormat = (mediaType: string | undefined): boolean =>
  mediaType !== undefined && !/pdf|xml|text\//.test(mediaType)

function latin1(bytes: Uint8Array): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1')
}

function isUtf16(head: string, contentType: string | undefined): boolean {
  if (head.startsWith('\xff\xfe\0\0')) return false
  return /^(?:\xff\xfe|\xfe\xff)/.test(head) || /^utf-16/i.test(declaredCharset(contentType) ?? '')
}

/** Leaves out what terminals use: bell, backspace, white space and escape. */
function controlBytes(bytes: Uint8Array): number[] {
  const found: number[] = []
  for (const byte of bytes) if (byte < 7 || (byte > 13 && byte < 32 && byte !== 27)) found.push(byte)
  return found
}

/** Text may hold a stray NUL, or use a control character or two as separators. Binary data has many, or all sorts. */
function looksBinary(controls: number[], byteCount: number): boolean {
  const share = controls.length / byteCount
  return (controls.length > 1 && share > 0.3) || (new Set(controls).size > 3 && share > 0.01)
}

/** A text that quotes a PDF has the header too, but goes on after the quote and holds no compressed data. */
function isPdfAfterJunk(head: string, bytes: Uint8Array, hasControls: boolean): boolean {
  const start = head.search(/%PDF-\d\.\d/)
  if (start < 0 || !/\d\s{1,4}\d{1,5}\s{1,4}obj\b/.test(head.slice(start, start + FIRST_OBJECT_BYTES))) return false
  return hasControls || latin1(bytes.subarray(-64)).trimEnd().endsWith('%%EOF')
}

function isHtml({ name, contentType = '' }: Source, head: string): boolean {
  // Without its NULs, the markup in UTF-16 reads like that in any other encoding.
  const opening = head.replaceAll('\0', '').replace(/^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*/, '')
  // Many servers call everything text/html, their JSON and plain text included.
  const isData = /^(?:\{\s*"|\[\s*(?:\{\s*)?")/.test(opening)
  const hasMarkup = /<[a-z!/]|&#?\w+;/i.test(opening) || opening === ''
  if (isData || !hasMarkup) return false
  if (HTML_TYPE.test(contentType)) return true
  if (opensAsPage(opening)) return !TEMPLATE_EXTENSION.test(name)
  if (!HTML_EXTENSION.test(name) || MARKDOWN_TYPE.test(contentType)) return false
  // Raw file hosts send HTML as text/plain, and so do some sites the Markdown that we asked for in place of a page.
  return !contentType || opening.startsWith('<') || !/^(?:#{1,6} |```)|\]\(/m.test(opening)
}

function opensAsPage(opening: string): boolean {
  const afterProlog = opening.replace(/^(?:<\?xml[^>]*>\s*|<!--[\s\S]*?-->\s*)*/, '')
  return /^<(?:!doctype\s+html|html)[\s>]/i.test(afterProlog)
}
