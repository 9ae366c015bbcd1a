import {
  getDocument,
  type PDFDocumentLoadingTask,
  type PDFDocumentProxy,
  VerbosityLevel,
} from 'pdfjs-dist/legacy/build/pdf.mjs'
import { type Document, documentOf, type Section } from '../../documents/document.ts'
import { DocumentFailure } from '../../documents/problems.ts'
import type { Converted, Input, Options } from '../format.ts'
import { headingSections, pageNumbers } from '../sections.ts'
import { type AttachedFiles, attachmentsOf } from './attachments.ts'
import type { Column } from './cells.ts'
import { HEADING_SIGNS, type Line, layOut } from './layout.ts'
import { type Annotation, piecesOf } from './pieces.ts'
import { isScanned } from './scans.ts'
import { type TextReader, textReaderFor } from './seen-text.ts'
import { tablesIn } from './tables.ts'
import { formLines, isUnreadForm } from './xfa.ts'

/** How pdf.js says that it gave up on a page's content. It says so only in its log. */
const LOST_CONTENT = /ignoring errors during|ignoring sub-stream|Invalid stream|Empty \S+ stream|ignoring XObject/i
/** What comes out of a font that does not say which letters it draws. Only OCR can read such a page. */
const UNMAPPED = /(?![\t\n])[\p{Cc}\p{Co}\ufffd]/gu
const END_MARK_BYTES = 4096
const NOTES = {
  picture: '(This page is a picture with no text layer.)',
  damaged: '(This page is damaged.)',
  unseen: '(Text that is painted over or in a hidden layer is left out.)',
  form: '(This is an XFA form whose fields could not be read. Print it to a new PDF from Adobe Reader.)',
}

export async function convertPdf({ bytes }: Input, options: Options): Promise<Converted> {
  const warnings: string[] = []
  const { warn } = console
  console.warn = (message: unknown) => warnings.push(String(message))
  const tasks: PDFDocumentLoadingTask[] = []
  const open = (enableXfa: boolean): Promise<PDFDocumentProxy> => {
    const task = getDocument({
      // pdf.js takes over the buffer that it is given, and refuses Node's own kind.
      data: new Uint8Array(bytes),
      cMapUrl: options.assets.cMapDirectory,
      maxImageSize: 1,
      disableFontFace: true,
      enableXfa,
      verbosity: VerbosityLevel.WARNINGS,
    })
    tasks.push(task)
    return task.promise
  }
  try {
    const plain = await open(false).catch(({ name }: Error) => {
      throw new DocumentFailure({ code: name === 'PasswordException' ? 'password' : 'damaged', format: 'PDF' })
    })
    // pdf.js refuses the whole file if it is asked for a form that it cannot lay out.
    const pdf = (await isUnreadForm(plain)) ? await open(true).catch(() => plain) : plain
    const lostContent = (): boolean => warnings.splice(0).some((warning) => LOST_CONTENT.test(warning))
    const { document, hasText, pinned } = await readPages(pdf, bytes, options, lostContent)
    const members = options.pages ? [] : await attachmentsOf(pdf, pinned)
    if (hasText || members.length > 0) return { document, members }
    if (document.gaps.some(({ why }) => why === 'picture')) throw new DocumentFailure({ code: 'scan' })
    throw new DocumentFailure(document.gaps.length > 0 ? { code: 'damaged', format: 'PDF' } : { code: 'empty' })
  } finally {
    for (const task of tasks) await task.destroy()
    console.warn = warn
  }
}

async function readPages(
  pdf: PDFDocumentProxy,
  bytes: Uint8Array,
  { pages, links }: Options,
  lostContent: () => boolean,
): Promise<{ document: Document; hasText: boolean; pinned: AttachedFiles }> {
  const count = pdf.numPages
  const document = documentOf('PDF', '', { paging: { unit: 'page', count } })
  const isCutShort = !Buffer.from(bytes.subarray(-END_MARK_BYTES)).includes('%%EOF')
  const headings: Pick<Section, 'start' | 'title'>[] = []
  const pinned: AttachedFiles = new Map()
  const readText = await textReaderFor(pdf)
  const formNotes = (await isUnreadForm(pdf)) ? [NOTES.form] : []
  let hasText = false
  let carried: Column[] = []
  for (const number of pageNumbers(pages, count)) {
    lostContent()
    const page = await readPage(pdf, number, { links, readText, carried }).catch(() => undefined)
    const { lines = [], annotations = [] } = page ?? {}
    const content = textOf(lines)
    carried = lines.findLast(({ columns }) => columns)?.columns ?? []
    const notes = [...(page?.notes ?? []), ...formNotes.splice(0)].map((note) => `${note}\n`).join('')
    for (const { fileId, file } of annotations) if (fileId && file) pinned.set(fileId, file)
    const damaged = !page || lostContent() || (isCutShort && (content === '' || number === count) && !page.scanned)
    const why = damaged ? 'damaged' : page.scanned && 'picture'
    if (why) document.gaps.push({ page: number, why })
    hasText ||= content !== '' || (!why && notes !== '')
    const start = document.text.length
    const mark = `[page ${number}]${why && !content ? `\n${NOTES[why]}` : ''}`
    document.text += `${mark}\n${content && `${content}\n`}${notes}`
    document.marks.push({ start, end: start + mark.length })
    document.sections.push({ unit: 'page', number, start, end: document.text.length })
    let end = start + mark.length + 1
    const placed = lines.map((line) => {
      const lineStart = end
      end += line.text.length + 1
      return { ...line, start: lineStart, end }
    })
    for (const line of placed)
      if (line.isHeading) headings.push({ start: line.start, title: line.text.slice(HEADING_SIGNS.length) })
    for (const table of tablesIn(placed)) document.tables.push(table)
  }
  document.sections = [...document.sections, ...headingSections(headings, document.text.length)].sort(
    (a, b) => a.start - b.start,
  )
  return { document, hasText, pinned }
}

const textOf = (lines: Line[]): string => lines.map(({ text }) => text).join('\n')

/** A line of the document must not pass for one of our page marks. */
const withoutPageMark = (line: Line): Line => ({ ...line, text: line.text.replace(/^\[(page \d+)\]$/gm, '[ $1 ]') })

async function readPage(
  pdf: PDFDocumentProxy,
  number: number,
  { links, readText, carried }: { links: boolean; readText: TextReader; carried: Column[] },
): Promise<{ lines: Line[]; notes?: string[]; scanned: boolean; annotations: Annotation[] }> {
  const page = await pdf.getPage(number)
  try {
    if (pdf.isPureXfa) return { lines: (await formLines(page)).map(withoutPageMark), scanned: false, annotations: [] }
    const annotations: Annotation[] = await page.getAnnotations()
    const { items, stamps, hasUnseenText } = await readText(page, annotations)
    const lines = piecesOf(items, annotations, links)
      .flatMap((pieces) => layOut(pieces, carried))
      .map(withoutPageMark)
    const content = textOf(lines)
    if ((content.match(UNMAPPED)?.length ?? 0) > content.length / 2) return { lines: [], scanned: true, annotations }
    const notes = [...stamps.map((stamp) => `[stamp: ${stamp}]`), ...(hasUnseenText ? [NOTES.unseen] : [])]
    return { lines, notes, scanned: await isScanned(page, content), annotations }
  } finally {
    page.cleanup()
  }
}
