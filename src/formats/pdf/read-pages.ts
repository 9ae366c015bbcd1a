import type { PDFDocumentProxy } from 'pdfjs-dist'
import type { PageText } from '../paged/paged.ts'
import type { Column } from './cells.ts'
import { type Line, layOut } from './layout.ts'
import type { OpenPdf } from './open-pdf.ts'
import { type Annotation, piecesOf } from './pieces.ts'
import { isScanned } from './scans.ts'
import { type TextReader, textReaderFor } from './seen-text.ts'
import { formLines, isUnreadForm } from './xfa.ts'

/** What comes out of a font that does not say which letters it draws. Only OCR can read such a page. */
const UNMAPPED = /(?![\t\n])[\p{Cc}\p{Co}\ufffd]/gu
const NOTES = {
  unseen: '(Text that is painted over or in a hidden layer is left out.)',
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
  const formNotes = (await isUnreadForm(pdf)) ? [NOTES.form] : []
  let carried: Column[] = []
  for (const number of numbers) {
    lostContent()
    const page = await readPage(pdf, number, { links, readText, carried }).catch(() => undefined)
    const { lines = [], notes = [] } = page ?? {}
    carried = lines.findLast(({ columns }) => columns)?.columns ?? []
    const mayBeCut = isCutShort && (lines.length === 0 || number === pdf.numPages)
    const isDamaged = !page || lostContent() || (mayBeCut && !page.scanned)
    const gap = isDamaged ? 'damaged' : page.scanned ? 'picture' : undefined
    pages.push({ number, lines, notes: [...notes, ...formNotes.splice(0)], gap })
    onRead?.(number)
  }
  return pages
}

async function readPage(
  pdf: PDFDocumentProxy,
  number: number,
  { links, readText, carried }: { links: boolean; readText: TextReader; carried: Column[] },
): Promise<{ lines: Line[]; notes?: string[]; scanned: boolean }> {
  const page = await pdf.getPage(number)
  try {
    if (pdf.isPureXfa) return { lines: await formLines(page), scanned: false }
    const annotations: Annotation[] = await page.getAnnotations()
    const { items, stamps, hasUnseenText } = await readText(page, annotations)
    const lines = piecesOf(items, annotations, links).flatMap((pieces) => layOut(pieces, carried))

    const content = lines.map(({ text }) => text).join('\n')
    if ((content.match(UNMAPPED)?.length ?? 0) > content.length / 2) return { lines: [], scanned: true }
    const notes = [...stamps.map((stamp) => `[stamp: ${stamp}]`), ...(hasUnseenText ? [NOTES.unseen] : [])]
    return { lines, notes, scanned: await isScanned(page, content) }
  } finally {
    page.cleanup()
  }
}
