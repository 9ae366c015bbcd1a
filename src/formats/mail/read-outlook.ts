import { decompressRTF } from '@kenjiuno/decompressrtf'

import library, { type FieldsData } from '@kenjiuno/msgreader'
import CFB from 'cfb'
import iconv from 'iconv-lite'
import { deEncapsulateSync } from 'rtf-stream-parser'
import { messageOf } from '../../common/text.ts'
import { DocumentFailure } from '../../documents/problems.ts'
import { asBuffer, type Input } from '../format.ts'
import { addDoubts, type Doubts, decodeDeclared } from './charsets.ts'
import { headerOf, makePart, type Part, parseMime } from './parts.ts'

/** The library is CommonJS, whose default export Node leaves wrapped and the test runner unwraps. */
const MsgReader = (library as unknown as { default?: typeof library }).default ?? library
const STREAM = 2
const ANSI_STRING = 0x1e
/** By Windows' number: the charset, and the Windows code page for the same script. */
const CODE_PAGES: Record<number, [charset: string, windows?: string]> = {
  20127: ['us-ascii'],
  20866: ['koi8-r', 'cp1251'],
  21866: ['koi8-u', 'cp1251'],
  28591: ['iso-8859-1', 'windows-1252'],
  28592: ['iso-8859-2', 'cp1250'],
  28595: ['iso-8859-5', 'cp1251'],
  28597: ['iso-8859-7', 'cp1253'],
  28599: ['iso-8859-9', 'cp1254'],
  28605: ['iso-8859-15', 'windows-1252'],
  50220: ['shift_jis', 'shift_jis'],
  50221: ['shift_jis', 'shift_jis'],
  50222: ['shift_jis', 'shift_jis'],
  51932: ['euc-jp', 'shift_jis'],
  51949: ['euc-kr', 'euc-kr'],
  54936: ['gb18030', 'gbk'],
  65001: ['utf-8'],
}
/** What an appointment or a contact has beside its body. */
const DETAILS = {
  Start: 'apptStartWhole',
  End: 'apptEndWhole',
  Location: 'apptLocation',
  Company: 'companyName',
  Title: 'title',
  Email: 'email1EmailAddress',
  Phone: 'businessTelephoneNumber',
  Mobile: 'mobileTelephoneNumber',
  'Home phone': 'homeTelephoneNumber',
  Address: 'postalAddress',
} as const

const charsetsOf = (page = 0): [charset?: string, windows?: string] =>
  page ? (CODE_PAGES[page] ?? [`windows-${page}`, `windows-${page}`]) : []

/** The message as the tree that its MIME would have. Undefined for another file, which may have a message inside. */
export async function readOutlook({ bytes, name }: Input): Promise<Part | undefined> {
  let isMessage = /\.msg$/i.test(name)
  try {
    const { FullPaths, FileIndex } = CFB.read(asBuffer(bytes), { type: 'buffer' })
    isMessage = FullPaths.some((path) => path.split('/')[1]?.startsWith('__substg1.0_'))
    if (!isMessage) return undefined
    const isCut = FileIndex.some(({ type, size, content }) => type === STREAM && size > (content?.length ?? 0))
    if (isCut) throw new Error('it is cut off')
    return await new OutlookFile(bytes).read()
  } catch (error) {
    if (!isMessage) return undefined
    if (error instanceof DocumentFailure) throw error
    throw new DocumentFailure({ code: 'damaged', format: 'mail', detail: messageOf(error) })
  }
}

class OutlookFile {
  readonly #reader: InstanceType<typeof MsgReader>
  /** The strings that are stored in a code page. They are read a byte to a character, as each message has its own. */
  readonly #ansi = new Set<string>()

  constructor(bytes: Uint8Array) {
    this.#reader = new MsgReader(new Uint8Array(bytes).buffer)
    this.#reader.parserConfig = {
      ansiEncoding: 'latin1',
      propertyObserver: (_, tag, raw) => {
        if (raw && (tag & 0xffff) === ANSI_STRING) this.#ansi.add(asBuffer(raw).toString('latin1').split('\0')[0] ?? '')
      },
    }
  }

  read(): Promise<Part> {
    const fields = this.#reader.getFileData()
    if (fields.error) throw new Error(fields.error)
    return this.#message(fields)
  }

  async #message(fields: FieldsData, outerCharset?: string): Promise<Part> {
    const doubts: Doubts = {}
    const sample = [fields.subject, fields.body].filter((value) => value && this.#ansi.has(value)).join('\n')
    const declared = charsetsOf(fields.messageCodepage)[0] ?? charsetsOf(fields.internetCodepage)[1] ?? outerCharset
    // A name is too short for a guess of its own.
    const { guessedEncoding } = decodeDeclared(Buffer.from(sample, 'latin1'), declared)
    addDoubts(doubts, { guessedEncoding })
    const charset = guessedEncoding ?? declared
    const text = (value = ''): string => {
      if (!this.#ansi.has(value)) return value
      const decoded = decodeDeclared(Buffer.from(value, 'latin1'), charset)
      addDoubts(doubts, decoded)
      return decoded.text
    }

    const forms = [fields.body?.trim() ? textPart('plain', text(fields.body)) : [], richBody(fields, text) ?? []].flat()
    const childNodes = forms.length > 0 ? [makePart('multipart/alternative', { childNodes: forms })] : []
    const isSealed = /\.SMIME/i.test(fields.messageClass ?? '')
    for (const attachment of fields.attachments ?? []) {
      const { innerMsgContentFields: inner, attachMimeTag = '', dataId } = attachment
      const filename = text(attachment.fileName || attachment.fileNameShort || attachment.name)
      if (inner) childNodes.push(makePart('message/rfc822', { message: await this.#message(inner, charset) }))
      else if (dataId === undefined) childNodes.push(makePart('application/octet-stream', { filename, isAbsent: true }))
      else {
        const content = asBuffer(this.#reader.getAttachment(attachment).content)
        // Outlook keeps a clear-signed message as its MIME, header and all.
        if (isSealed && /^multipart\/signed/i.test(attachMimeTag)) childNodes.push(await parseMime(content))
        else {
          const type = isSealed ? 'application/pkcs7-mime' : attachMimeTag.toLowerCase() || 'application/octet-stream'
          childNodes.push(makePart(type, { filename, content }))
        }
      }
    }
    const headers = await headersOf(fields, text)
    const details = Object.entries(DETAILS).flatMap(([name, key]) =>
      fields[key] ? `${name}: ${text(fields[key])}` : [],
    )
    if (details.length > 0) childNodes.unshift(textPart('plain', details.join('\n')))
    return { ...makePart('multipart/mixed', { childNodes }), headers, doubts }
  }
}

const textPart = (subtype: string, text: string): Part =>
  makePart(`text/${subtype}`, { content: Buffer.from(text), charset: 'utf-8' })

function richBody(fields: FieldsData, text: (value: string) => string): Part | undefined {
  const { html, bodyHtml, compressedRtf, internetCodepage } = fields
  if (html?.length) return makePart('text/html', { content: asBuffer(html), charset: charsetsOf(internetCodepage)[0] })
  if (bodyHtml) return textPart('html', text(bodyHtml))
  if (!compressedRtf?.length) return undefined
  const packed = asBuffer(compressedRtf)
  // The library trusts the stated length, and would go on past the end.
  if (packed.readUInt32LE(0) > packed.length + 16) throw new Error('its body is cut off')
  const rtf = Buffer.from(decompressRTF(packed as unknown as number[]))
  // Outlook wraps a body that came as HTML or plain text in RTF.
  if (!/\\from(?:html|text)/.test(rtf.toString('latin1', 0, 200))) return makePart('text/rtf', { content: rtf })
  const { mode, text: body } = deEncapsulateSync(rtf, { decode: iconv.decode, warn: () => {} })
  return textPart(mode === 'html' ? 'html' : 'plain', body.toString())
}

async function headersOf(fields: FieldsData, text: (value?: string) => string): Promise<Part['headers']> {
  // Only a message that came over the internet has these.
  const received = await parseMime(Buffer.from(`${text(fields.headers).trim()}\n\n`))
  const person = (name = '', ...addresses: (string | undefined)[]): string => {
    // Exchange's own addresses are directory paths, which tell a reader nothing.
    const address = text(addresses.find((each) => each?.includes('@')))
    return address && name && text(name) !== address ? `${text(name)} <${address}>` : address || text(name)
  }
  const recipients = (kind: string): string =>
    (fields.recipients ?? [])
      .filter(({ recipType = 'to' }) => recipType === kind)
      .map(({ name, smtpAddress, email }) => person(name, smtpAddress, email))
      .join(', ')
  const values = {
    from: person(fields.senderName, fields.senderSmtpAddress, fields.senderEmail) || headerOf(received, 'From'),
    'reply-to': headerOf(received, 'Reply-To'),
    to: recipients('to') || headerOf(received, 'To'),
    cc: recipients('cc') || headerOf(received, 'Cc'),
    bcc: recipients('bcc'),
    date: headerOf(received, 'Date') || (fields.clientSubmitTime ?? fields.messageDeliveryTime ?? ''),
    subject: text(fields.subject),
  }
  return Object.entries(values).map(([key, value]) => ({ key, value }))
}
