import { posix } from 'node:path'
import { unescape as unescapePath } from 'node:querystring'
import { load } from 'cheerio/slim'
import { type Document, documentOf } from '../../documents/document.ts'
import { DocumentFailure } from '../../documents/problems.ts'
import { decodeText } from '../decode.ts'
import { renderFragment } from '../html/fragment.ts'
import type { LinkOptions } from '../links.ts'
import { markdownStructure } from '../text/markdown.ts'
import { child, childrenNamed, descendants, OfficePackage } from './open-xml.ts'

const FORMAT = 'EPUB'

const resolve = (from: string, href = ''): string =>
  posix.resolve('/', posix.dirname(from), unescapePath(href.split('#')[0] as string)).slice(1)

/** A book is a zip of web pages, which are read in the order of its spine. */
export function convertEpub(bytes: Uint8Array, { links }: LinkOptions): Document {
  const parts = new OfficePackage(bytes, FORMAT)
  const listing = descendants(parts.tree('META-INF/container.xml'), 'rootfile')[0]?.attributes['full-path'] ?? ''
  const book = parts.tree(listing)
  if (!book) throw parts.damaged('its list of chapters is missing')
  const paths = new Map(
    childrenNamed(child(book, 'manifest'), 'item').map(({ attributes }) => [
      attributes.id,
      resolve(listing, attributes.href),
    ]),
  )
  const locked = new Set(
    descendants(parts.tree('META-INF/encryption.xml'), 'CipherReference').map(({ attributes }) =>
      resolve('', attributes.URI),
    ),
  )
  const textOf = (name: string, kind: 'html' | 'text'): string | undefined => {
    const content = parts.read(name)
    return content && decodeText({ bytes: content }, kind)
  }

  const chapters = childrenNamed(child(book, 'spine'), 'itemref').map(({ attributes }) => {
    const path = paths.get(attributes.idref) ?? ''
    if (locked.has(path)) throw new DocumentFailure({ code: 'password', format: FORMAT })
    if (/\.(?:png|jpe?g|gif|webp)$/i.test(path)) return ''
    const page = textOf(path, 'html')
    if (page === undefined) return '[a chapter is missing from the file]'
    // Books raise and strike text by classes, whose rules lie in files of their own.
    const $ = load(page.slice(0, Math.max(page.indexOf('<body'), 0)))
    const sheets = $('link[rel~=stylesheet i]')
      .toArray()
      .map(({ attribs }) => `<style>${textOf(resolve(path, attribs.href), 'text')?.replaceAll('<', ' ') ?? ''}</style>`)
    return renderFragment(sheets.join('') + page, { links })
  })
  const body = chapters.filter(Boolean).join('\n\n')
  if (body === '') throw new DocumentFailure({ code: 'empty' })
  const title = descendants(child(book, 'metadata'), 'title')[0]?.text.replace(/\s+/g, ' ').trim()
  const text = `${title ? `# ${title}\n\n` : ''}${body}\n`
  return documentOf(FORMAT, text, markdownStructure(text))
}
