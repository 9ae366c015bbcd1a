import {
  getDocument,
  type PDFDocumentLoadingTask,
  type PDFDocumentProxy,
  VerbosityLevel,
} from 'pdfjs-dist/legacy/build/pdf.mjs'
import { DocumentFailure } from '../../documents/problems.ts'
import type { Assets } from '../format.ts'
import { isUnreadForm } from './xfa.ts'

export interface OpenPdf {
  pdf: PDFDocumentProxy
  isCutShort: boolean
  /** Whether pdf.js has given up on some content since this was last asked. */
  lostContent(): boolean
}

/** How pdf.js says that it gave up on a page's content. It says so only in its log. */
export const LOST_CONTENT_WARNINGS = [
  'getTextContent - ignoring errors during',
  'getTextContent - ignoring XObject',
  'getOperatorList - ignoring errors during',
  'getOperatorList - ignoring XObject',
  'getContentStream - ignoring sub-stream',
  'Invalid stream: ',
  'Empty "',
]
const END_MARK_BYTES = 4096

export async function withPdf<Result>(
  bytes: Uint8Array,
  assets: Assets,
  work: (open: OpenPdf) => Promise<Result>,
): Promise<Result> {
  const warnings: string[] = []
  const { warn } = console
  console.warn = (message: unknown) => warnings.push(String(message))
  const tasks: PDFDocumentLoadingTask[] = []
  const open = (enableXfa: boolean): Promise<PDFDocumentProxy> => {
    const task = getDocument({
      // pdf.js takes over the buffer that it is given, and refuses Node's own kind.
      data: new Uint8Array(bytes),
      cMapUrl: assets.cMapDirectory,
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
    return await work({
      // pdf.js refuses the whole file if it is asked for a form that it cannot lay out.
      pdf: (await isUnreadForm(plain)) ? await open(true).catch(() => plain) : plain,
      isCutShort: !Buffer.from(bytes.subarray(-END_MARK_BYTES)).includes('%%EOF'),
      lostContent: () =>
        warnings.splice(0).some((warning) => LOST_CONTENT_WARNINGS.some((words) => warning.includes(words))),
    })
  } finally {
    for (const task of tasks) await task.destroy()
    console.warn = warn
  }
}
