import { type Document, documentOf, type Gap, type Section, type Span } from '../../documents/document.ts'
import type { DocumentProblem } from '../../documents/problems.ts'
import { HEADING_SIGNS } from '../pdf/layout.ts'
import { tablesIn } from '../pdf/tables.ts'
import { headingSections } from '../sections.ts'
import type { PagedKind, PageText } from './paged.ts'

const GAP_NOTES: Record<Gap['why'], string> = {
  picture: '(This page is a picture with no text layer.)',
  illegible: '(This page is a picture that OCR could not read.)',
  'ocr-stopped': '(This page is a picture on which OCR ran out of time or memory.)',
  damaged: '(This page is damaged.)',
}

export function assemble(kind: PagedKind, count: number, pages: PageText[]): Document {
  const document = documentOf(kind, '', { paging: { unit: 'page', count } })
  const headings: Pick<Section, 'start' | 'title'>[] = []
  const recognised = pages.filter(({ doubted }) => doubted).map(({ number }) => number)
  if (recognised.length > 0) document.recognised = recognised
  for (const { number, lines, notes, gap, doubted = [] } of pages) {
    if (gap) document.gaps.push({ page: number, why: gap })
    const start = document.text.length
    const mark = `[page ${number}]${gap && lines.length === 0 ? `\n${GAP_NOTES[gap]}` : ''}`
    // A line of the document must not pass for one of our page marks.
    const texts = lines.map(({ text }) => text.replace(/^\[(page \d+)\]$/gm, '[ $1 ]'))
    document.text += `${[mark, ...texts, ...notes].join('\n')}\n`
    document.marks.push({ start, end: start + mark.length })
    document.sections.push({ unit: 'page', number, start, end: document.text.length })
    let end = start + mark.length + 1
    const placed = lines.map((line, index) => {
      const [text = '', lineStart] = [texts[index], end]
      end += text.length + 1
      return { ...line, text, start: lineStart, end }
    })
    for (const line of placed) {
      if (line.isHeading) headings.push({ start: line.start, title: line.text.slice(HEADING_SIGNS.length) })
      if (doubted.length > 0) document.marks.push(...doubtedIn(line, doubted))
    }
    for (const table of tablesIn(placed)) document.tables.push(table)
  }
  document.sections = [...document.sections, ...headingSections(headings, document.text.length)].sort(
    (a, b) => a.start - b.start,
  )
  return document
}

/** The layout keeps no trace of single words, so a figure is doubted wherever it stands on its page. */
function doubtedIn({ text, start }: { text: string; start: number }, doubted: string[]): Span[] {
  const figures = new Set(doubted.flatMap((word) => figuresIn(word).map(([figure]) => figure)))
  return figuresIn(text)
    .filter(([figure]) => figures.has(figure))
    .map(({ index, 0: figure }) => ({ start: start + index, end: start + index + figure.length }))
}

const figuresIn = (text: string): RegExpExecArray[] => [...text.matchAll(/\d(?:[.,]?\d)*/g)]

/** Why there is nothing to read in these pages, if so. */
export function emptinessOf(kind: PagedKind, pages: PageText[]): DocumentProblem | undefined {
  if (pages.some(({ lines, notes, gap }) => lines.length > 0 || (!gap && notes.length > 0))) return undefined
  const has = (why: Gap['why']): boolean => pages.some(({ gap }) => gap === why)
  if (has('ocr-stopped')) return { code: 'scan', unread: 'ocr-stopped' }
  if (has('illegible')) return { code: 'scan', unread: 'illegible' }
  if (has('picture')) return { code: 'scan' }
  return has('damaged') ? { code: 'damaged', format: kind } : { code: 'empty' }
}
