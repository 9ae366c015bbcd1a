import type { Span } from '../../documents/document.ts'
import { linesIn } from '../../documents/text-builder.ts'
import type { DocumentView } from '../../documents/view.ts'

/** A line at the head or foot of a page. */
interface EdgeLine extends Span {
  page: number
  /** Its text, and its text with each number in turn taken for the page's. */
  patterns: string[]
}

/** A running header, footer or page number. */
export interface RunningLine extends Span {
  pattern: string
}

const MAX_EDGE_LINES = 3
const MAX_LINE_CHARS = 200
/** Two pages may begin alike by chance, unless they are all there is. */
const MIN_PAGES = 3
/** Front matter puts printed page numbers this far off. A number further off may be an invoice's, and is a figure. */
const MAX_PAGE_OFFSET = 50
const PAGE = '\ue000'
const ONLY_PAGE_NUMBER = /^(?:page|seite|página|стр\.|第)?[-–—]?\ue000\ue100[-–—页頁]?$/
const PAGE_TOTAL = /\ue000(.)(?:of|von|de|sur|из|\/|[页頁][,，/]?共)\d{1,5}/

/** Each line's pattern without the offset of its page number. A line that runs in one text does so in the other. */
export function runningLines(texts: { view: DocumentView; text: string }[]): RunningLine[][] {
  const edges = texts.map(({ view, text }) => pagesOf(view).flatMap((page, index) => edgesOf(text, page, index)))
  const running = new Set(edges.flatMap(recurring))
  const isRunning = (pattern: string): boolean => running.has(pattern) || ONLY_PAGE_NUMBER.test(pattern)
  return edges.map((ofText) =>
    ofText.flatMap((edge) => {
      const lines: RunningLine[] = []
      for (const { start, end, patterns } of edge) {
        const pattern = patterns.find(isRunning)
        if (pattern === undefined) break
        lines.push({ start, end, pattern: pattern.replace(/\ue000[\ue001-\ue200]/, PAGE) })
      }
      return lines
    }),
  )
}

function pagesOf({ document, text }: DocumentView): (Span & { number?: number })[] {
  if (document.paging?.unit === 'page') return document.sections.filter(({ unit }) => unit === 'page')
  const feeds = Array.from(text.matchAll(/\f/g), ({ index }) => index)
  return feeds.length === 0 ? [] : [0, ...feeds].map((start, index) => ({ start, end: feeds[index] ?? text.length }))
}

/** The head and the foot, each from the edge inwards. */
function edgesOf(text: string, { start, end, number }: Span & { number?: number }, index: number): EdgeLine[][] {
  const page = number ?? index + 1
  const own = text.slice(start, end)
  const lines = [...linesIn(own)].filter((line) => own.slice(line.start, line.end).trim() !== '')
  return [lines.slice(0, MAX_EDGE_LINES), lines.slice(-MAX_EDGE_LINES).reverse()].map((edge) =>
    edge.map((line) => ({
      start: start + line.start,
      end: start + line.end,
      page,
      patterns: patternsOf(own.slice(line.start, line.end).trim(), page),
    })),
  )
}

function patternsOf(line: string, page: number): string[] {
  if (line.length > MAX_LINE_CHARS) return []
  const numbered = [...line.matchAll(/\d+/g)].flatMap(({ 0: digits, index }) => {
    const offset = Number(digits) - page
    if (Math.abs(offset) > MAX_PAGE_OFFSET) return []
    return line.slice(0, index) + PAGE + String.fromCharCode(0xe100 + offset) + line.slice(index + digits.length)
  })
  return [line, ...numbered].map((each) => squashed(each).replace(PAGE_TOTAL, `${PAGE}$1`))
}

export const squashed = (line: string): string => line.replace(/\s/g, '').toLowerCase()

/** Patterns that stand on neighbouring or facing pages, as a chapter's header does. */
function recurring(edges: EdgeLine[][]): string[] {
  const pagesWith = new Map<string, Set<number>>()
  for (const { page, patterns } of edges.flat())
    for (const pattern of patterns) pagesWith.set(pattern, (pagesWith.get(pattern) ?? new Set<number>()).add(page))
  const needed = Math.max(2, Math.min(MIN_PAGES, edges.length / 2))
  const inRow = (pages: Set<number>): number =>
    [...pages].filter((page) => [-2, -1, 1, 2].some((step) => pages.has(page + step))).length
  return [...pagesWith].filter(([, pages]) => inRow(pages) >= needed).map(([pattern]) => pattern)
}

/** Running lines that say the same but for a figure, such as a version or an amount. */
export function withOtherFigures(before: RunningLine[], after: RunningLine[]): [Span, Span][] {
  const onlyIn = (lines: RunningLine[], others: RunningLine[]): Map<string, Span> => {
    const known = new Set(others.map(({ pattern }) => pattern))
    const own = lines.filter(({ pattern }) => !known.has(pattern)).reverse()
    return new Map(own.map((line) => [line.pattern.replace(/\d+/g, '0'), line]))
  }
  const later = onlyIn(after, before)
  return [...onlyIn(before, after)].flatMap(([wording, line]): [Span, Span][] => {
    const other = later.get(wording)
    return other ? [[line, other]] : []
  })
}
