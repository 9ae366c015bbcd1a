import type { PDFDocumentProxy } from 'pdfjs-dist'
import { plainText } from '../../documents/blocks.ts'
import { joinContent, mapText } from './join-content.ts'
import { isTable, type PageBlock } from './layout.ts'
import { isUnspaced } from './rows.ts'

interface Bookmark {
  title: string
  dest: string | unknown[] | null
  items: Bookmark[]
}

type Line = Exclude<PageBlock, { kind: 'table' }>
export type HeadingMarker = (blocks: PageBlock[], page: number) => Promise<PageBlock[]>

const MAX_LINES = 3
const MAX_LINE_CHARS = 150
/** A title that so many bookmarks share is not worth looking up for each page. */
const MAX_NAMESAKES = 50

/** Its letters alone, since a bookmark often lacks the section's number. */
const keyOf = (text: string): string => text.normalize('NFKC').toLowerCase().replace(/\P{L}/gu, '')

/** Makes a heading of the lines that a bookmark to their page names. Only such bookmarks are looked up. */
export async function headingMarkerFor(pdf: PDFDocumentProxy): Promise<HeadingMarker> {
  const byTitle = new Map<string, { dest: Bookmark['dest']; level: number; page?: number }[]>()
  let bookmarks: Bookmark[] = (await pdf.getOutline().catch(() => null)) ?? []
  for (let level = 2; bookmarks.length > 0; level++) {
    for (const { title, dest } of bookmarks) {
      const key = keyOf(title)
      if (key.length > 1 && !byTitle.get(key)?.push({ dest, level })) byTitle.set(key, [{ dest, level }])
    }
    bookmarks = bookmarks.flatMap(({ items }) => items)
  }

  async function pageOf(dest: Bookmark['dest']): Promise<number> {
    const [target] = (typeof dest === 'string' ? await pdf.getDestination(dest) : dest) ?? []
    return (typeof target === 'number' ? target : await pdf.getPageIndex(target)) + 1
  }

  async function levelOf(key: string, page: number): Promise<number | undefined> {
    for (const bookmark of byTitle.get(key)?.slice(0, MAX_NAMESAKES) ?? []) {
      bookmark.page ??= await pageOf(bookmark.dest).catch(() => 0)
      if (bookmark.page === page) return bookmark.level
    }
    return undefined
  }

  return async (given, page) => {
    if (byTitle.size === 0) return given
    const texts = given.map((block) => (isTable(block) ? '' : plainText(block.content)))
    const keys = texts.map((text) => (text.length > MAX_LINE_CHARS ? '' : keyOf(text)))
    // A running head or a sentence's last word may repeat a title that the page has as a heading.
    const taken = new Set(keys.filter((_, index) => given[index]?.kind === 'heading'))
    const blocks: PageBlock[] = []
    for (let start = 0; start < given.length; start++) {
      let block = given[start] as PageBlock
      let key = ''
      for (let end = start; end < start + MAX_LINES && keys[end]; end++) {
        key += keys[end]
        const isHeading = end === start && block.kind === 'heading'
        if (!byTitle.has(key) || (!isHeading && (taken.has(key) || /^\p{Ll}/u.test(texts[start] ?? '')))) continue
        const level = await levelOf(key, page)
        if (!level) continue
        block = headingOf(given.slice(start, end + 1) as Line[], level)
        taken.add(key)
        start = end
        break
      }
      blocks.push(block)
    }
    return blocks
  }
}

function headingOf(lines: Line[], level: number): PageBlock {
  const content = lines
    .map((line) => mapText(line.content, (text) => text.replaceAll('\t', ' ')))
    .reduce((all, line) => joinContent(all, isUnspaced(plainText(all), plainText(line)) ? '' : ' ', line))
  return { kind: 'heading', level, content, isTight: true }
}
