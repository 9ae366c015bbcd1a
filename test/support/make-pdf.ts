import { buffer } from 'node:stream/consumers'
import { constants, deflateRawSync, deflateSync } from 'node:zlib'
import PDFDocument from 'pdfkit'

/** Whatever `draw` puts on pages that it adds itself. `options` go to pdfkit. */
export function drawPdf(draw, options = {}): Promise<Buffer> {
  const pdf = new PDFDocument({ autoFirstPage: false, info: { CreationDate: new Date(0) }, ...options })
  draw(pdf)
  pdf.end()
  return buffer(pdf)
}

/** One page for each string, made as tall as its text needs. Latin letters only. */
export function makePdf(pages: string[], options = {}): Promise<Buffer> {
  return drawPdf((pdf) => {
    for (const text of pages) addTextPage(pdf, text)
  }, options)
}

export function addTextPage(pdf, text: string) {
  const height = Math.max(792, pdf.heightOfString(text, { width: 468, height: Infinity }) + 200)
  pdf.addPage({ size: [612, height] }).text(text)
}

/** A page that is one picture, as a scanner makes it. */
export function addScannedPage(pdf) {
  const picture = pdf.ref({
    Type: 'XObject',
    Subtype: 'Image',
    Width: 200,
    Height: 260,
    ColorSpace: 'DeviceGray',
    BitsPerComponent: 8,
  })
  picture.end(Buffer.alloc(200 * 260, 200))
  pdf.addPage().page.xobjects.Scan = picture
  pdf.addContent('q 612 0 0 792 0 0 cm /Scan Do Q')
}

export const makeScannedPdf = () => drawPdf(addScannedPage)

export const makePasswordPdf = (pages = ['Locked away']) => makePdf(pages, { userPassword: 'secret' })

/** A PDF written by hand, for what pdfkit cannot make. Objects are numbered from 1, and the first is the catalog. */
export function assemblePdf(objects: string[]): Buffer {
  let file = '%PDF-1.7\n'
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`
    file += `${index + 1} 0 obj\n${object}\nendobj\n`
  }
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`
  return Buffer.from(file + table + trailer, 'latin1')
}

export const pdfStream = (content: string, entries = '') =>
  `<< /Length ${content.length} ${entries} >>\nstream\n${content}\nendstream`

const HELVETICA = '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>'

/** One page for each content stream. `font` is /F1, and the `extras` are objects 3, 4 and so on. */
export function makeRawPdf(streams: string[], { font = HELVETICA, pageEntries = '', extras = [] } = {}): Buffer {
  const pageNumber = (index) => 3 + extras.length + 2 * index
  const shared = `/Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F1 ${font} >> >>`
  const kids = streams.map((_, index) => `${pageNumber(index)} 0 R`)
  return assemblePdf([
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${streams.length} /Kids [${kids.join(' ')}] >>`,
    ...extras,
    ...streams.flatMap((stream, index) => [
      `<< ${shared} ${pageEntries} /Contents ${pageNumber(index) + 1} 0 R >>`,
      stream,
    ]),
  ])
}

/** Raw deflate data for that many MiB of spaces. Flushed blocks stand alone, so one is made and repeated. */
export function deflatedSpaces(mebibytes: number): Buffer {
  const block = deflateRawSync(Buffer.alloc(2 ** 20, ' '), { finishFlush: constants.Z_FULL_FLUSH })
  return Buffer.concat([...Array(mebibytes).fill(block), deflateRawSync('')])
}

/** A few KB, deflated twice, whose page inflates to gigabytes. */
export function makePdfBomb(mebibytes = 4096): Buffer {
  const zlibHeader = Buffer.from([0x78, 0x9c])
  const twice = deflateSync(Buffer.concat([zlibHeader, deflatedSpaces(mebibytes)]))
  return makeRawPdf([pdfStream(twice.toString('latin1'), '/Filter [/FlateDecode /FlateDecode]')])
}
