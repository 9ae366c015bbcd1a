// With its worker loaded here, pdf.js runs in this thread and looks for no file of its own.
import 'pdfjs-dist/legacy/build/pdf.worker.mjs'
import { getDocument, type PDFDocumentProxy, VerbosityLevel } from 'pdfjs-dist/legacy/build/pdf.mjs'
import type { ConversionRequest, ConverterAssets, Document, Pages } from '../../documents/document.ts'
import { DocumentFailure } from '../../documents/problems.ts'
import { layOut } from './layout.ts'
import { piecesOf } from './pieces.ts'
import { isScanned } from './scans.ts'

/** How pdf.js says that it gave up on a page's content. It says so only in its log. */
const LOST_CONTENT = /ignoring errors during|ignoring sub-stream|Invalid stream|Empty \S+ stream|ignoring XObject/i
/** What comes out of a font that does not say which letters it draws. Only OCR can read such a page. */
const UNMAPPED = /(?![\t\n])[\p{Cc}\p{Co}\ufffd]/gu
const END_MARK_BYTES = 4096
const NOTES = { scanned: '(This page is a picture with no text layer.)', damaged: '(This page is damaged.)' }

export async function convertPdf(request: ConversionRequest, assets: ConverterAssets): Promise<Document> {
  const warnings: string[] = []
  const { warn } = console
  console.warn = (message: unknown) => warnings.push(String(message))
  const task = getDocument({
    // pdf.js takes over the buffer that it is given, and refuses Node's own kind.
    data: new Uint8Array(request.bytes),
    cMapUrl: assets.cMapDirectory,
    maxImageSize: 1,
    disableFontFace: true,
    verbosity: VerbosityLevel.WARNINGS,
  })
  try {
    const pdf = await task.promise.catch(({ name }: Error) => {
      throw new DocumentFailure({ code: name === 'PasswordException' ? 'password' : 'damaged', format: 'PDF' })
    })
    return await readPages(pdf, request, () => warnings.splice(0).some((warning) => LOST_CONTENT.test(warning)))
  } finally {
    await task.destroy()
    console.warn = warn
  }
}

async function readPages(
  pdf: PDFDocumentProxy,
  request: ConversionRequest,
  lostContent: () => boolean,
): Promise<Document> {
  const pages: Pages = { count: pdf.numPages, starts: [], scanned: [], damaged: [] }
  const isCutShort = !Buffer.from(request.bytes.subarray(-END_MARK_BYTES)).includes('%%EOF')
  let text = ''
  let hasText = false
  for (const number of pageNumbers(request, pages.count)) {
    lostContent()
    const page = await readPage(pdf, number, request.links).catch(() => undefined)
    const content = page?.content ?? ''
    const damaged =
      !page || lostContent() || (isCutShort && (content === '' || number === pages.count) && !page.scanned)
    const fault = damaged ? 'damaged' : page.scanned && 'scanned'
    if (fault) pages[fault].push(number)
    hasText ||= content !== ''
    pages.starts.push({ page: number, offset: text.length })
    text += `${[`[page ${number}]`, content || (fault && NOTES[fault])].filter(Boolean).join('\n')}\n`
  }
  if (hasText) return { format: 'PDF', text, pages }
  if (pages.scanned.length > 0) throw new DocumentFailure({ code: 'scan' })
  throw new DocumentFailure(pages.damaged.length > 0 ? { code: 'damaged', format: 'PDF' } : { code: 'empty' })
}

function* pageNumbers(
  { pages = [{ first: 1, last: Infinity }] }: ConversionRequest,
  pageCount: number,
): Generator<number> {
  if (pages.some(({ first }) => first > pageCount)) throw new DocumentFailure({ code: 'pages-out-of-range', pageCount })
  for (const { first, last } of pages) for (let page = first; page <= Math.min(last, pageCount); page++) yield page
}

async function readPage(
  pdf: PDFDocumentProxy,
  number: number,
  links: boolean,
): Promise<{ content: string; scanned: boolean }> {
  const page = await pdf.getPage(number)
  try {
    const content = (await piecesOf(page, links)).map(layOut).join('\n')
    if ((content.match(UNMAPPED)?.length ?? 0) > content.length / 2) return { content: '', scanned: true }
    // A line of the document must not pass for one of our page marks.
    return { content: content.replace(/^\[(page \d+)\]$/gm, '[ $1 ]'), scanned: await isScanned(page, content) }
  } finally {
    page.cleanup()
  }
}
