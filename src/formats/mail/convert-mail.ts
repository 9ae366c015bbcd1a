import { posix } from 'node:path'
import { oneLine } from '../../common/text.ts'
import { type Block, flatten, note, plainText } from '../../documents/blocks.ts'
import { DocumentFailure } from '../../documents/problems.ts'
import type { Converted, Member, Options } from '../format.ts'
import { fragmentBlocks } from '../html/fragment.ts'
import { blocksWithTables } from '../text/markdown.ts'
import { spaced } from '../text/verbatim.ts'
import { addDoubts, believedCharset, type Doubts, decodeDeclared, isJis } from './charsets.ts'
import { bytesOf, decodePart, fileNameOf, headerOf, isCutOff, leavesOf, type Part, parseMime, typeOf } from './parts.ts'
import { convertSavedPage, isSavedPage } from './saved-page.ts'

const SHOWN_HEADERS = ['From', 'Reply-To', 'To', 'Cc', 'Bcc', 'Date', 'Subject']
const MAILBOX_SEPARATOR = /^From [^\s:]{0,300} [ A-Za-z\d,]{8,24}:\d\d[ \w:+()-]{0,40}\r?\n(?=[\w-]{1,100}:)/gm
/** Each forwarded message is parsed anew. Deeper ones become attachments, which the loader's limits bound. */
const MAX_FORWARDINGS = 8
const MAX_NAME_CHARS = 120
const ENVELOPE = /^application\/(?:x-)?pkcs7-mime$/
const SIGNATURE = /^application\/(?:x-)?(?:pkcs7|pgp)-signature$/
const SIGNED = 'signed; the signature was not checked'
const WORD = /\p{Script=Han}|\p{N}+|\p{L}+/gu
const ADDRESS = /(?:https?|mailto|cid):[^\s>)\]]*/g

export async function convertMail(bytes: Buffer, options: Options): Promise<Converted> {
  const messages = splitMailbox(bytes)
  const reader = new MailReader(options)
  for (const [index, message] of messages.entries()) {
    const root = await parseMime(message)
    if (messages.length > 1) {
      // The number tells a message from a heading in its body.
      const opens = { unit: 'heading', level: 1, title: headerOf(root, 'Subject'), number: index + 1 } as const
      reader.note(`message ${index + 1}`, { isTight: false, opens })
    } else if (isSavedPage(root)) return convertSavedPage(root, options.links, isCutOff(root, message))
    await reader.message(root, 0)
    if (isCutOff(root, message)) reader.note('the message is cut off here')
  }
  return reader.converted()
}

export async function convertMessage(root: Part, options: Options): Promise<Converted> {
  const reader = new MailReader(options)
  await reader.message(root, 0)
  return reader.converted()
}

function splitMailbox(bytes: Buffer): Buffer[] {
  if (bytes.toString('latin1', 0, 5) !== 'From ') return [bytes]
  const [first = '', ...others] = bytes.toString('latin1').split(MAILBOX_SEPARATOR)
  // A mailbox escapes the lines of a body that would look like its separator.
  return (first ? [first, ...others] : others).map((text) => Buffer.from(text.replace(/^>(>*From )/gm, '$1'), 'latin1'))
}

const isBody = (part: Part): boolean =>
  part.contentDisposition.parsed.value !== 'attachment' &&
  !fileNameOf(part) &&
  // A multipart whose boundary never comes, or a type with no subtype, holds plain text.
  (/^(?:text\/(?:plain|html|rtf)$|multipart\/|message\/delivery-status)/.test(typeOf(part)) ||
    !typeOf(part).includes('/'))

/** By PGP, or by Microsoft's rights management. S/MIME tells only inside its envelope. */
const isEncrypted = (part: Part): boolean =>
  typeOf(part) === 'multipart/encrypted' || /\.rpmsg$/i.test(fileNameOf(part))

/** A `.p7m` of another name is a signed file that was attached. */
const isEnvelope = (part: Part): boolean =>
  /^smime\.p7m$/i.test(fileNameOf(part)) || (ENVELOPE.test(typeOf(part)) && !fileNameOf(part))

/** Apple Mail keeps the attachments of a `.partial.emlx` in another folder. */
const isAbsent = (part: Part): boolean =>
  part.isAbsent ?? (headerOf(part, 'X-Apple-Content-Length') !== '' && bytesOf(part).toString('latin1').trim() === '')

const wordsOf = (text: string): string[] => text.replace(ADDRESS, ' ').toLowerCase().match(WORD) ?? []

/** Our notes are left out, since they are no words of the message. */
const sourceText = (blocks: Block[]): string =>
  plainText(flatten(blocks).map((each) => (typeof each !== 'string' && each.isOurs ? ' ' : each)))

function linesMissingFrom(kept: Block[], other: Block[]): string[] {
  const known = new Set(wordsOf(sourceText(kept)))
  return sourceText(other)
    .split('\n')
    .filter((line) => wordsOf(line).some((word) => !known.has(word)))
}

class MailReader {
  readonly blocks: Block[] = []
  readonly members: Member[] = []
  readonly encoding: Doubts = {}
  readonly #options: Options
  readonly #names = new Set<string>()
  /** What follows a note of ours stands directly under it. */
  #followsNote = false

  constructor(options: Options) {
    this.#options = options
  }

  converted(): Converted {
    return { contents: { format: 'mail', blocks: this.blocks, ...this.encoding }, members: this.members }
  }

  note(label: string, placing?: Pick<Block, 'isTight' | 'opens'>): void {
    this.blocks.push({ kind: 'text', content: note(label), isTight: this.#followsNote, ...placing })
    this.#followsNote = true
  }

  async message(root: Part, depth: number): Promise<void> {
    const lines = SHOWN_HEADERS.flatMap((name) => {
      const value = oneLine(headerOf(root, name), Infinity)
      return value ? `${name}: ${value}` : []
    })
    this.#add([{ kind: 'text', content: lines.join('\n') }])
    addDoubts(this.encoding, root.doubts ?? {})
    await this.#part(root, depth)
  }

  async #part(part: Part, depth: number): Promise<void> {
    if (isEncrypted(part)) this.#encrypted(part)
    else if (isAbsent(part)) this.note(`attachment that is not stored in this file: ${this.#freeName(part)}`)
    else if (isEnvelope(part) && depth < MAX_FORWARDINGS) await this.#envelope(part, depth)
    else if (typeOf(part) === 'multipart/signed' && part.childNodes.length > 0) {
      this.note(SIGNED)
      for (const child of part.childNodes) if (!SIGNATURE.test(typeOf(child))) await this.#part(child, depth)
    } else if (part.contentType.multipart === 'alternative' && part.childNodes.length > 0) {
      await this.#alternatives(part.childNodes)
      for (const leaf of leavesOf(part)) if (!isBody(leaf)) await this.#part(leaf, depth)
    } else if (part.childNodes.length > 0) {
      for (const child of part.childNodes) await this.#part(child, depth)
    } else if (part.message || (typeOf(part) === 'message/rfc822' && depth < MAX_FORWARDINGS)) {
      this.note('forwarded message')
      await this.message(part.message ?? (await parseMime(bytesOf(part))), depth + 1)
      this.note('end of forwarded message')
    } else if (isBody(part)) this.#add(await this.#blocksOf(part))
    else this.#attach(part)
  }

  async #envelope(part: Part, depth: number): Promise<void> {
    const { openEnvelope } = await import('./sealed.ts')
    try {
      const content = openEnvelope(bytesOf(part))
      if (content === 'encrypted') return this.#encrypted(part)
      if (!content) return this.#attach(part)
      this.note(SIGNED)
      await this.#part(await parseMime(content), depth + 1)
    } catch (error) {
      if (!(error instanceof DocumentFailure)) throw error
      this.#unreadable(part, 'damaged', error)
    }
  }

  #encrypted(part: Part): void {
    this.#unreadable(part, 'encrypted', new DocumentFailure({ code: 'password', format: 'mail' }))
  }

  /** The header and a mailbox's other messages are still read. A member that fails puts the loss in the status. */
  #unreadable(part: Part, why: string, failure: DocumentFailure): void {
    this.note(`the body of this message is ${why} and was not read`)
    this.members.push({ name: this.#freeName(part, `${why} body`), read: () => Promise.reject(failure) })
  }

  /** The forms should say the same, but one is often a stub. What only the other says is kept as well. */
  async #alternatives(parts: Part[]): Promise<void> {
    const bodiesOf = (part: Part): Promise<Block[]>[] =>
      leavesOf(part)
        .filter(isBody)
        .map((leaf) => this.#blocksOf(leaf))
    const forms = await Promise.all(parts.map(async (part) => (await Promise.all(bodiesOf(part))).flat()))
    // The richest form comes last.
    let kept = forms.pop() ?? []
    const extra: string[] = []
    for (const other of forms) {
      const missing = linesMissingFrom(kept, other)
      if (missing.length > 0 && linesMissingFrom(other, kept).length === 0) kept = other
      else if (missing.length > 0) extra.push(missing.join('\n'))
    }
    this.#add(kept)
    if (extra.length === 0) return
    this.note('only in the plain form of this message')
    this.#add(await blocksWithTables(extra.join('\n')))
  }

  async #blocksOf(part: Part): Promise<Block[]> {
    if (typeOf(part) === 'text/rtf') {
      const { convertOffice } = await import('../office/convert-office.ts')
      const converted = await convertOffice({ bytes: bytesOf(part), name: 'body.rtf' }, this.#options)
      return spaced([...(converted?.contents?.blocks ?? [])], false)
    }
    const { text, ...encoding } = decodePart(part)
    addDoubts(this.encoding, encoding)
    return spaced(typeOf(part) === 'text/html' ? fragmentBlocks(text) : await blocksWithTables(text.trimEnd()), false)
  }

  #add(blocks: Block[]): void {
    for (const block of spaced(blocks, this.#followsNote)) this.blocks.push(block)
    this.#followsNote = false
  }

  #attach(part: Part): void {
    const name = this.#freeName(part)
    this.note(`attachment: ${name}`)
    // Without a charset the type adds nothing to the name and bytes, and mailers often get it wrong.
    const { charset: declared } = part.contentType.parsed.params
    const bytes = bytesOf(part)
    if (typeOf(part).startsWith('text/') && isJis(bytes)) {
      const read = (): Buffer => Buffer.from(decodeDeclared(bytes).text)
      this.members.push({ name, contentType: `${typeOf(part)}; charset=utf-8`, read })
      return
    }
    const charset = declared && believedCharset(bytes, declared)
    this.members.push({ name, contentType: charset && `${typeOf(part)}; charset=${charset}`, read: () => bytes })
  }

  #freeName(part: Part, name = fileNameOf(part)): string {
    const given = posix.basename(name.replaceAll('\\', '/'))
    const fallback = `attachment.${/\/(\w{1,20})/.exec(typeOf(part))?.[1] ?? 'bin'}`
    const { name: stem, ext } = posix.parse(/[^.\s]/.test(given) ? given : fallback)
    const safe = oneLine(stem, MAX_NAME_CHARS) + oneLine(ext, MAX_NAME_CHARS)
    // A repeat goes into a numbered folder, so that a name which tells of a secret still does.
    const free = this.#names.has(safe) ? `${this.#names.size + 1}/${safe}` : safe
    this.#names.add(free)
    return free
  }
}
