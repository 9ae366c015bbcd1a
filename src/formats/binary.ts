import { DocumentFailure } from '../documents/problems.ts'
import { declaredCharset, unmarkedUtf16 } from './decode.ts'
import type { Format, Sniffed } from './format.ts'

/** Leaves out what terminals use: bell, backspace, white space and escape. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const CONTROL = /[\0-\x06\x0e-\x1a\x1c-\x1f]/g
const MAX_CONTROL_SHARE = 0.3
const MAX_CONTROL_KINDS = 3
const MAX_STRAY_SHARE = 0.01

/** Refuses, by name where it has one, whatever is no text and was not claimed by an earlier format. */
export const binary: Format = {
  accepts: async (input) => (await hasBinarySignature(input)) || (looksBinary(input) && !holdsUtf16Text(input)),
  async convert({ bytes }) {
    const mediaType = await mediaTypeOf(bytes)
    throw new DocumentFailure(mediaType ? { code: 'binary', mediaType } : { code: 'binary' })
  },
}

export const controlsIn = ({ head, contentType }: Sniffed): string[] =>
  isUtf16(head, contentType) ? [] : (head.match(CONTROL) ?? [])

/** Some signatures are as short as "BM" or "MZ", so one counts only beside bytes that no text has. */
export async function hasBinarySignature(input: Sniffed): Promise<boolean> {
  const mediaType = controlsIn(input).length > 1 ? await mediaTypeOf(input.bytes) : undefined
  return mediaType !== undefined && !/pdf|[/+]xml|text\//.test(mediaType)
}

/** Text may hold a stray NUL, or use a control character or two as separators. Binary data has many, or all sorts. */
function looksBinary(input: Sniffed): boolean {
  const controls = controlsIn(input)
  const share = controls.length / input.head.length
  return (
    (controls.length > 1 && share > MAX_CONTROL_SHARE) ||
    (new Set(controls).size > MAX_CONTROL_KINDS && share > MAX_STRAY_SHARE)
  )
}

/** All of it, or a part, as in a log that two programs wrote. Binary files hold such strings too, but amid padding. */
const holdsUtf16Text = ({ head, bytes }: Sniffed): boolean =>
  !head.includes('\0\0\0') && (/(?:[ -~]\0){8}/.test(head) || unmarkedUtf16(bytes) !== undefined)

async function mediaTypeOf(bytes: Uint8Array): Promise<string | undefined> {
  const { fileTypeFromBuffer } = await import('file-type')
  // A cut-off archive makes file-type throw, and then simply has no name.
  return (await fileTypeFromBuffer(bytes).catch(() => undefined))?.mime
}

function isUtf16(head: string, contentType: string | undefined): boolean {
  if (head.startsWith('\xff\xfe\0\0')) return false
  return /^(?:\xff\xfe|\xfe\xff)/.test(head) || /^utf-16/i.test(declaredCharset(contentType) ?? '')
}
