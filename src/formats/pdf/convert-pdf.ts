import { DocumentFailure } from '../../documents/problems.ts'
import type { Assets, Converted, Input, Options } from '../format.ts'
import { pageNumbers } from '../page-numbers.ts'
import { assemble, emptinessOf } from '../paged/assemble.ts'
import { type Paged, type PageText, packPages } from '../paged/paged.ts'
import { waitingPictures } from '../paged/pictures.ts'
import { attachmentsOf } from './attachments.ts'
import { type OpenPdf, withPdf } from './open-pdf.ts'
import { readPages } from './read-pages.ts'

export interface PageRange {
  bytes: Uint8Array
  numbers: number[]
  /** The page before, which is read only for the columns of a table that runs on. */
  leadIn?: number
  links: boolean
}

/** A job that runs out of room for attachments starts again, so beside this much of them it reads no pages. */
const LARGE_ATTACHMENTS_BYTES = 2 ** 20

export const convertPdf = (
  { bytes }: Input,
  { pages: ranges, links, assets, pagesAtOnce = Infinity, ocrMayFollow }: Options,
): Promise<Converted> =>
  withPdf(bytes, assets, async (open) => {
    const { numPages: count, isPureXfa } = open.pdf
    const numbers = [...pageNumbers(ranges, count)]
    const { members, size } = ranges ? { members: [], size: 0 } : await attachmentsOf(open.pdf)
    const mayStartAgain = size > LARGE_ATTACHMENTS_BYTES && pagesAtOnce < Infinity
    const isPutOff = (numbers.length > pagesAtOnce || mayStartAgain) && !isPureXfa
    const read = (from: OpenPdf): Promise<PageText[]> => readPages(from, numbers, links)
    // pdf.js may tell of damage only once, and it must do so while the damaged page is read.
    const pages = isPutOff ? [] : await (open.lostContent() ? withPdf(bytes, assets, read) : read(open))
    const needsOcr = pages.some(({ gap }) => gap === 'picture') || waitingPictures(pages).length > 0
    if (isPutOff || (ocrMayFollow && needsOcr)) {
      const paged: Paged = { kind: 'PDF', bytes, count, packs: [packPages(pages)], unread: isPutOff ? numbers : [] }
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
