import { oneLine } from '../common/text.ts'
import type { PageUnit, Range, Section } from '../documents/document.ts'
import { DocumentFailure } from '../documents/problems.ts'

const MAX_TITLE_CHARS = 120

/** Each heading's section runs to the next heading. */
export const headingSections = (headings: Pick<Section, 'start' | 'title'>[], textLength: number): Section[] =>
  headings.map(({ start, title = '' }, index) => ({
    unit: 'heading',
    start,
    end: headings[index + 1]?.start ?? textLength,
    title: oneLine(title, MAX_TITLE_CHARS),
  }))

/** The numbers of the pages, slides or sheets that `pages` asks for. */
export function* pageNumbers(
  pages: Range[] = [{ first: 1, last: Infinity }],
  pageCount: number,
  unit: PageUnit = 'page',
): Generator<number> {
  if (pages.some(({ first }) => first > pageCount))
    throw new DocumentFailure({ code: 'pages-out-of-range', pageCount, unit })
  for (const { first, last } of pages) for (let page = first; page <= Math.min(last, pageCount); page++) yield page
}
