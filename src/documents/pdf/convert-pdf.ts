import 'pdfjs-dist/legacy/build/pdf.worker.mjs'
import { getDocument } from 'pdfjs-dist/legacy/build/pdf.mjs'
import type { ConversionRequest, ConverterAssets, Document, Pages } from '../document.ts'
import { DocumentFailure } from '../problems.ts'

export async function convertPdf(request: ConversionRequest, assets: ConverterAssets): Promise<Document> {
  const task = getDocument({ data: new Uint8Array(request.bytes), cMapUrl: assets.cMapDirectory, verbosity: 0 })
  try {
    const pdf = await task.promise.catch((error: Error) => {
      throw new DocumentFailure({ code: error.name === 'PasswordException' ? 'password' : 'damaged', format: 'PDF' })
    })
    const pages: Pages = { count: pdf.numPages, starts: [], scanned: [], damaged: [] }
    let text = ''
    for (const { first, last } of request.pages ?? [{ first: 1, last: Infinity }]) {
      if (first > pages.count) throw new DocumentFailure({ code: 'pages-out-of-range', pageCount: pages.count })
      for (let page = first; page <= Math.min(last, pages.count); page++) {
        const { items } = await (await pdf.getPage(page)).getTextContent()
        if (items.length === 0) pages.scanned.push(page)
        pages.starts.push({ page, offset: text.length })
        text += `[page ${page}]\n${items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join('')}\n`
      }
    }
    if (pages.scanned.length === pages.starts.length) throw new DocumentFailure({ code: 'scan' })
    return { format: 'PDF', text, pages }
  } finally {
    await task.destroy()
  }
}
