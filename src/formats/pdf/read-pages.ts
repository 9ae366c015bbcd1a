import type { PDFDocumentProxy } from 'pdfjs-dist'
import { note, ours } from '../../documents/blocks.ts'
import type { PageText } from '../paged/paged.ts'
import { type HeadingMarker, headingMarkerFor } from './bookmarks.ts'
import type { Column } from './cells.ts'
import { isTable, layOut, textIn } from './layout.ts'
import { LinkAreas } from './link-areas.ts'
import type { OpenPdf } from './open-pdf.ts'
import { picturesOf } from './pictures.ts'
import { type Annotation, piecesOf } from './pieces.ts'
import { isMostlyOutlines, isScanned } from './scans.ts'
import { type TextReader, textReaderFor } from './seen-text.ts'
import { formBlocks, isUnreadForm } from './xfa.ts'

/** What comes out of a font that does not say which letters it draws. Only OCR can read such a page. */
const UNMAPPED = /(?![\t\n])[\p{Cc}\p{Co}\ufffd]/gu
const NOTES = {
  unseen: '(Text that is painted over, in the colour of its background or in a hidden layer is left out.)',
  form: '(This is an XFA form whose fields could not be read. Print it to a new PDF from Adobe Reader.)',
}

/** The text layers of these pages. */
export async function readPages(
  { pdf, isCutShort, lostContent }: OpenPdf,
  numbers: number[],
  links: boolean,
  onRead?: (number: number) => void,
): Promise<PageText[]> {
  const pages: PageText[] = []
  const readText = await textReaderFor(pdf)
  const markHeadings = await headingMarkerFor(pdf)
  const formNotes = (await isUnreadForm(pdf)) ? [[ours(NOTES.form)]] : []
  let carried: Column[] = []
  for (const number of numbers) {
    lostContent()
    const page = await readPage(pdf, number, { links, readText, markHeadings, carried }).catch(() => undefined)
    const { blocks = [], notes = [], textlessLinks, pictures } = page ?? {}
    carried = blocks.findLast(isTable)?.columns ?? []
    const mayBeCut = isCutShort && (blocks.length === 0 || number === pdf.numPages)
    const isDamaged = !page || lostContent() || (mayBeCut && !page.scanned)
    const gap = isDamaged ? 'damaged' : page.scanned ? 'picture' : undefined
    pages.push({
      number,
      blocks,
      notes: [...notes, ...formNotes.splice(0)],
      gap,
      textlessLinks,
      pictures,
      showsLinks: links,
    })
    onRead?.(number)
  }
  return pages
}

async function readPage(
  pdf: PDFDocumentProxy,
  number: number,
  {
    links,
    readText,
    markHeadings,
    carried,
  }: { links: boolean; readText: TextReader; markHeadings: HeadingMarker; carried: Column[] },
): Promise<Partial<PageText> & { scanned: boolean }> {
  const page = await pdf.getPage(number)
  try {
    if (pdf.isPureXfa) return { blocks: await formBlocks(page), scanned: false }
    const annotations: Annotation[] = await page.getAnnotations()
    const linkAreas = new LinkAreas(annotations)
    const { items, rules, figures, stamps, hasUnseenText } = await readText(page, annotations, linkAreas)
    // A link that lies on no text needs a word of ours to show its address.
    const shown = annotations.filter((each) => each.subtype !== 'Link' || (links && linkAreas.textless.has(each)))
    const textlessLinks = links ? [] : [...linkAreas.textless].flatMap(({ url }) => url ?? [])
    const laidOut = piecesOf(items, shown, rules).flatMap((pieces) => layOut(pieces, carried))
    const blocks = await markHeadings(laidOut, number)

    const text = textIn(blocks)
    if ((text.match(UNMAPPED)?.length ?? 0) > text.length / 2) return { scanned: true }
    const notes = [...stamps.map((stamp) => note('stamp', stamp)), ...(hasUnseenText ? [[ours(NOTES.unseen)]] : [])]
    const found = picturesOf(items, blocks, page.getViewport({ scale: 1 }))
    const pictures = found === 'scan' ? [] : found
    const scanned =
      found === 'scan' ||
      isMostlyOutlines(figures, text) ||
      (!pictures.some(({ area }) => area) && (await isScanned(page, text)))
    return { blocks, notes, textlessLinks, scanned, ...(!scanned && pictures.length > 0 && { pictures }) }
  } finally {
    page.cleanup()
  }
}
