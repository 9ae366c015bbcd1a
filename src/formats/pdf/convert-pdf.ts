import { DocumentFailure } from '../../documents/problems.ts'
import type { Assets, Converted, Input, Options } from '../format.ts'
import { pageNumbers } from '../page-numbers.ts'
import { assemble, emptinessOf } from '../paged/assemble.ts'
import { type Paged, packPages } from '../paged/paged.ts'
import { waitingPictures } from '../paged/pictures.ts'
import { attachmentsOf } from './attachments.ts'
import { withPdf } from './open-pdf.ts'
import { readPages } from './read-pages.ts'

export interface PageRange {
  bytes: Uint8Array
  numbers: number[]
  /** The page before, which is read only for the columns of a table that runs on. */
  leadIn?: number
  links: boolean
}

export const convertPdf = (
  { bytes }: Input,
  { pages: ranges, links, assets, pagesAtOnce = Infinity, ocrMayFollow }: Options,
): Promise<Converted> =>
  withPdf(bytes, assets, async (open) => {
    const { numPages: count, isPureXfa } = open.pdf
    const numbers = [...pageNumbers(ranges, count)]
    const isLong = numbers.length > pagesAtOnce && !isPureXfa
    const pages = isLong ? [] : await readPages(open, numbers, links)
    const members = ranges ? [] : await attachmentsOf(open.pdf)
    const needsOcr = pages.some(({ gap }) => gap === 'picture') || waitingPictures(pages).length > 0
    if (isLong || (ocrMayFollow && needsOcr)) {
      const paged: Paged = { kind: 'PDF', bytes, count, packs: [packPages(pages)], unread: isLong ? numbers : [] }
      return { paged, members }
    }
    const emptiness = emptinessOf('PDF', pages)
    if (emptiness && members.length === 0) throw new DocumentFailure(emptiness)
    return { contents: assemble('PDF', count, pages), members }
  })

export const readRange = (
  { bytes, numbers, leadIn, links }: PageRange,
  assets: Assets,
  onPage: () => void,
): Promise<Uint8Array> =>
  withPdf(bytes, assets, async (open) => {
    const pages = await readPages(
      open,
      leadIn ? [leadIn, ...numbers] : numbers,
      links,
      (number) => number !== leadIn && onPage(),
    )
    return packPages(pages.slice(-numbers.length))
  })
