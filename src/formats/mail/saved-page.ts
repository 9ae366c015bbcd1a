import { oneLine } from '../../common/text.ts'
import { type Block, type Content, inlinesIn, note } from '../../documents/blocks.ts'
import { DocumentFailure } from '../../documents/problems.ts'
import { absoluteAddress } from '../../documents/spell.ts'
import type { Converted } from '../format.ts'
import { convertHtml } from '../html/convert-html.ts'
import { spaced } from '../text/verbatim.ts'
import { addDoubts, type Doubts } from './charsets.ts'
import { bytesOf, decodePart, headerOf, leavesOf, type Part, typeOf } from './parts.ts'

const isHtml = (part: Part): boolean => ['text/html', 'application/xhtml+xml'].includes(typeOf(part))

/** A mail with pictures is `multipart/related` too, but it passes between people. */
export const isSavedPage = (root: Part): boolean =>
  !headerOf(root, 'To') &&
  !headerOf(root, 'From').includes('@') &&
  (typeOf(root) === 'multipart/related' || headerOf(root, 'Content-Location') !== '') &&
  leavesOf(root).some(isHtml)

export function convertSavedPage(root: Part, links: boolean, isCutOff: boolean): Converted {
  const pages = leavesOf(root).filter(isHtml)
  const [only] = pages
  if (only && pages.length === 1 && !isCutOff) {
    const contentType = only.contentType.value
    return { wrapped: { name: 'page.html', contentType, baseUrl: addressOf(only), read: () => bytesOf(only) } }
  }
  // Frames and a workbook's sheets are parts of their own.
  const parts: Block[][] = []
  const encoding: Doubts = {}
  for (const [index, page] of pages.entries()) {
    const { text: html, ...guess } = decodePart(page)
    addDoubts(encoding, guess)
    const blocks = pageBlocks(html, links, addressOf(page))
    if (blocks.every(({ kind }) => kind === 'link')) continue
    const name = oneLine(headerOf(page, 'Content-Location').split('/').at(-1) ?? '', 80)
    parts.push([{ kind: 'text', content: note(`part ${index + 1}${name && `: ${name}`}`) }], spaced(blocks, true))
  }
  if (isCutOff) parts.push([{ kind: 'text', content: note('the file is cut off here') }])
  return { contents: { format: 'HTML', blocks: parts.flat(), ...encoding } }
}

function addressOf(page: Part): string | undefined {
  const address = URL.parse(headerOf(page, 'Content-Location'))
  return address?.protocol.startsWith('http') ? address.href : undefined
}

function pageBlocks(html: string, links: boolean, baseUrl: string | undefined): Block[] {
  try {
    const { blocks, baseHref = '' } = convertHtml(html, { links, baseUrl })
    const base = URL.parse(baseHref, baseUrl)?.href
    return Array.from(blocks, (block) => withAbsoluteLinks(block, base))
  } catch (error) {
    if (error instanceof DocumentFailure && error.problem.code === 'needs-scripts') return []
    throw error
  }
}

/** Each part has an address of its own, and a document has only one base for its links. */
function withAbsoluteLinks(block: Block, base: string | undefined): Block {
  const resolve = (href: string): string => absoluteAddress(href, base) ?? href
  const resolved = (content: Content): Content =>
    inlinesIn(content).map((run) => (typeof run !== 'string' && run.href ? { ...run, href: resolve(run.href) } : run))
  if (block.kind === 'link') return { ...block, href: resolve(block.href) }
  if (block.kind !== 'table') return 'content' in block ? { ...block, content: resolved(block.content) } : block
  const rows = Array.from(block.rows, (row) => ({
    ...row,
    cells: row.cells.map((cell) => (typeof cell === 'string' ? cell : { ...cell, content: resolved(cell.content) })),
  }))
  return { ...block, rows }
}
