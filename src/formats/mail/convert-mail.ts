import { posix } from 'node:path'
import { oneLine } from '../../common/text.ts'
import type { Section } from '../../documents/document.ts'
import { Draft } from '../draft.ts'
import type { Converted, Member, Options } from '../format.ts'
import { renderFragment } from '../html/fragment.ts'
import { headingSections } from '../sections.ts'
import { markdownStructure } from '../text/markdown.ts'
import { bytesOf, decodePart, fileNameOf, headerOf, isCutOff, leavesOf, type Part, parseMime, typeOf } from './parts.ts'
import { convertSavedPage, isSavedPage } from './saved-page.ts'

const SHOWN_HEADERS = ['From', 'Reply-To', 'To', 'Cc', 'Bcc', 'Date', 'Subject']
const MAILBOX_SEPARATOR = /^From [^\s:]{0,300} [ A-Za-z\d,]{8,24}:\d\d[ \w:+()-]{0,40}\r?\n(?=[\w-]{1,100}:)/gm
/** Each forwarded message is parsed anew. Deeper ones become attachments, which the loader's limits bound. */
const MAX_FORWARDINGS = 8
const MAX_NAME_CHARS = 120
const WORD = /\p{Script=Han}|\p{N}+|\p{L}+/gu
const ADDRESS = /(?:https?|mailto|cid):[^\s>)\]]*/g

export async function convertMail(bytes: Buffer, { links }: Options): Promise<Converted> {
  const messages = splitMailbox(bytes)
  const writer = new MailWriter(links)
  const headings: Pick<Section, 'start' | 'title'>[] = []
  for (const [index, message] of messages.entries()) {
    const root = await parseMime(message)
    if (messages.length > 1) {
      headings.push({ start: writer.draft.text.length, title: headerOf(root, 'Subject') })
      writer.draft.mark(`message ${index + 1}`)
    } else if (isSavedPage(root)) return convertSavedPage(root, links, isCutOff(root, message))
    await writer.message(root, 0)
    if (isCutOff(root, message)) writer.draft.mark('the message is cut off here')
  }
  const { draft, members, encoding } = writer
  const sections = headingSections(headings, draft.text.length)
  return { document: draft.finish('mail', { sections, ...encoding }), members }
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
  (/^(?:text\/(?:plain|html)$|multipart\/|message\/delivery-status)/.test(typeOf(part)) || !typeOf(part).includes('/'))

const wordsOf = (text: string): string[] => text.replace(ADDRESS, ' ').toLowerCase().match(WORD) ?? []

function linesMissingFrom(kept: string, other: string): string[] {
  const known = new Set(wordsOf(kept))
  return other.split('\n').filter((line) => wordsOf(line).some((word) => !known.has(word)))
}

class MailWriter {
  readonly draft = new Draft()
  readonly members: Member[] = []
  readonly encoding: { guessedEncoding?: string } = {}
  readonly #names = new Set<string>()
  readonly #links: boolean

  constructor(links: boolean) {
    this.#links = links
  }

  async message(root: Part, depth: number): Promise<void> {
    for (const name of SHOWN_HEADERS) {
      const value = oneLine(headerOf(root, name), Infinity)
      if (value) this.draft.write(`${name}: ${value}`)
    }
    this.draft.write('')
    await this.#part(root, depth)
  }

  async #part(part: Part, depth: number): Promise<void> {
    if (part.contentType.multipart === 'alternative' && part.childNodes.length > 0) {
      this.#alternatives(part.childNodes)
      for (const leaf of leavesOf(part)) if (!isBody(leaf)) await this.#part(leaf, depth)
    } else if (part.childNodes.length > 0) {
      for (const child of part.childNodes) await this.#part(child, depth)
    } else if (typeOf(part) === 'message/rfc822' && depth < MAX_FORWARDINGS) {
      this.draft.mark('forwarded message')
      await this.message(await parseMime(bytesOf(part)), depth + 1)
      this.draft.mark('end of forwarded message')
    } else if (isBody(part)) this.#write(this.#textOf(part))
    else this.#attach(part)
  }

  /** The forms should say the same, but one is often a stub. What only the other says is kept as well. */
  #alternatives(forms: Part[]): void {
    const texts = forms.map((form) =>
      leavesOf(form)
        .filter(isBody)
        .map((leaf) => this.#textOf(leaf))
        .join('\n\n'),
    )
    // The richest form comes last.
    let kept = texts.pop() ?? ''
    const extra: string[] = []
    for (const other of texts) {
      const missing = linesMissingFrom(kept, other)
      if (missing.length > 0 && linesMissingFrom(other, kept).length === 0) kept = other
      else if (missing.length > 0) extra.push(missing.join('\n'))
    }
    this.#write(kept)
    if (extra.length > 0) this.draft.mark('only in the plain form of this message')
    this.#write(extra.join('\n'))
  }

  #textOf(part: Part): string {
    const { text, ...encoding } = decodePart(part)
    Object.assign(this.encoding, encoding)
    return typeOf(part) === 'text/html' ? renderFragment(text, { links: this.#links }) : text
  }

  #write(text: string): void {
    if (text.trim()) this.draft.write(`${text.trimEnd()}\n\n`, markdownStructure(text).tables)
  }

  #attach(part: Part): void {
    const name = this.#freeName(part)
    this.draft.mark(`attachment: ${name}`)
    // Without a charset the type adds nothing to the name and bytes, and mailers often get it wrong.
    const { charset } = part.contentType.parsed.params
    const contentType = charset && !/ascii/i.test(charset) ? part.contentType.value : undefined
    this.members.push({ name, contentType, read: () => bytesOf(part) })
  }

  #freeName(part: Part): string {
    const given = posix.basename(fileNameOf(part).replaceAll('\\', '/'))
    const fallback = `attachment.${/\/(\w{1,20})/.exec(typeOf(part))?.[1] ?? 'bin'}`
    const { name: stem, ext } = posix.parse(/[^.\s]/.test(given) ? given : fallback)
    const safe = oneLine(stem, MAX_NAME_CHARS) + oneLine(ext, MAX_NAME_CHARS)
    // A repeat goes into a numbered folder, so that a name which tells of a secret still does.
    const name = this.#names.has(safe) ? `${this.members.length + 1}/${safe}` : safe
    this.#names.add(name)
    return name
  }
}
