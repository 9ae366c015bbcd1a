import { posix } from 'node:path'
import { unescape as unescapePath } from 'node:querystring'
import { load } from 'cheerio/slim'
import { type Block, note } from '../../documents/blocks.ts'
import { DocumentFailure } from '../../documents/problems.ts'
import type { Contents } from '../../documents/render.ts'
import { decodeText } from '../decode.ts'
import { fragmentBlocks } from '../html/fragment.ts'
import { child, childrenNamed, descendants, OfficePackage } from './open-xml.ts'

const FORMAT = 'EPUB'

const resolve = (from: string, href = ''): string =>
  posix.resolve('/', posix.dirname(from), unescapePath(href.split('#')[0] as string)).slice(1)

/** A book is a zip of web pages, which are read in the order of its spine. */
export function convertEpub(bytes: Uint8Array): Contents {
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

  const chapters = childrenNamed(child(book, 'spine'), 'itemref').flatMap(({ attributes }): Block[] => {
    const path = paths.get(attributes.idref) ?? ''
    if (locked.has(path)) throw new DocumentFailure({ code: 'password', format: FORMAT })
    if (/\.(?:png|jpe?g|gif|webp)$/i.test(path)) return []
    const page = textOf(path, 'html')
    if (page === undefined) return [{ kind: 'text', content: note('a chapter is missing from the file') }]
    // Books raise and strike text by classes, whose rules lie in files of their own.
    const $ = load(page.slice(0, Math.max(page.indexOf('<body'), 0)))
    const sheets = $('link[rel~=stylesheet i]')
      .toArray()
      .map(({ attribs }) => `<style>${textOf(resolve(path, attribs.href), 'text')?.replaceAll('<', ' ') ?? ''}</style>`)
    return fragmentBlocks(sheets.join('') + page)
  })
  if (chapters.every(({ kind }) => kind === 'link')) throw new DocumentFailure({ code: 'empty' })
  const title = descendants(child(book, 'metadata'), 'title')[0]?.text.replace(/\s+/g, ' ').trim()
  return { format: FORMAT, blocks: [{ kind: 'heading', level: 1, content: title ?? '' }, ...chapters] }
}
