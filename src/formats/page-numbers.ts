import type { PageUnit, Range } from '../documents/document.ts'
import { DocumentFailure } from '../documents/problems.ts'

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
