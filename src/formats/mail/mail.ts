import { decodeText } from '../decode.ts'
import { asBuffer, type Format, type Sniffed } from '../format.ts'

const MAIL_NAME = /\.(?:emlx?|mbox|mht|mhtml)$/i
const MAIL_TYPE = /^(?:message\/rfc822|application\/mbox)/i
const FIELD = /^([!-9;-~]{1,100}):/
/** Git writes a patch as a mail of this date. Its reader wants it line for line. */
const GIT_PATCH = /^From [\da-f]{40,64} Mon Sep 17 00:00:00 2001/
const WRITTEN_BY_MAILERS = ['mime-version', 'message-id', 'received', 'return-path', 'content-transfer-encoding']
const MAX_HEADER_BYTES = 256 * 1024

/** Mail, mailboxes and MHTML, which all are MIME. */
export const mail: Format = {
  accepts: (input) =>
    /^(?:From |\d{1,12} {0,12}[\r\n]{1,2}[!-9;-~]{1,100}:|[!-9;-~]{1,100}:)/.test(
      input.head.replace(/^[\xef\xbb\xbf\xfe\xff\s]{1,20}|\0/g, ''),
    ),
  async convert(input, options) {
    const bytes = withoutAppleFrame(withLineFeeds(withoutLead(input)))
    if (!isMime(bytes.toString('latin1', 0, MAX_HEADER_BYTES), input)) return undefined
    return (await import('./convert-mail.ts')).convertMail(bytes, options)
  },
}

/** An editor may have put a byte order mark or empty lines before the header. */
function withoutLead(input: Sniffed): Buffer {
  if (/^(?:\xff\xfe|\xfe\xff)/.test(input.head)) return Buffer.from(decodeText(input, 'text').trimStart())
  return asBuffer(input.bytes).subarray(/^(?:\xef\xbb\xbf)?\s*/.exec(input.head)?.[0].length)
}

/** Apple's `.emlx` has a line with the message's length before it, and a property list of flags after it. */
function withoutAppleFrame(bytes: Buffer): Buffer {
  const [line, length] = /^(\d{1,12}) {0,12}\r?\n/.exec(bytes.toString('latin1', 0, 32)) ?? []
  if (!line) return bytes
  const message = bytes.subarray(line.length)
  // The length is off once the line ends have been converted, so the list is found by its text.
  const list = message.lastIndexOf('<?xml')
  const hasList = list >= 0 && message.length > Number(length) && message.includes('<plist', list)
  return hasList ? message.subarray(0, list) : message
}

/** The parser knows no lines that end in a carriage return alone. */
const withLineFeeds = (bytes: Buffer): Buffer =>
  bytes.includes('\n') ? bytes : Buffer.from(bytes.toString('latin1').replaceAll('\r', '\n'), 'latin1')

function isMime(opening: string, { name, contentType = '' }: Sniffed): boolean {
  if (GIT_PATCH.test(opening)) return false
  const [header = ''] = opening.split(/\n\r?\n/, 1)
  const lines = header.split('\n').slice(Number(header.startsWith('From ')))
  const fields = new Set(lines.map((line) => FIELD.exec(line)?.[1]?.toLowerCase()))
  const isLetter = fields.has('from') || fields.has('subject')
  const isMultipart = /^content-type:\s{0,20}multipart\//im.test(header)
  if (MAIL_NAME.test(name) || MAIL_TYPE.test(contentType)) return isLetter || fields.has('content-type')
  if (!lines.every((line) => FIELD.test(line) || /^(?:\s|$)/.test(line))) return false
  if (isMultipart && fields.has('mime-version')) return true
  return isLetter && (isMultipart || header.startsWith('From ') || WRITTEN_BY_MAILERS.some((key) => fields.has(key)))
}
