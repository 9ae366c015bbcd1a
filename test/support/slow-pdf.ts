import { deflateSync } from 'node:zlib'
import { makeRawPdf, pdfStream } from './make-pdf.ts'

/** Takes pdf.js many minutes and little memory: one page plays the same long drawing thousands of times. */
export function makeSlowPdf(variant = 0): Buffer {
  const drawing = deflateSync(`BT /F1 9 Tf (${variant}) Tj ET ${'0 0 m '.repeat(200_000)}`).toString('latin1')
  const form = pdfStream(drawing, '/Subtype /Form /BBox [0 0 9 9] /Filter /FlateDecode')
  const font = '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> /XObject << /X 3 0 R'
  return makeRawPdf([pdfStream('/X Do '.repeat(50_000))], { font, extras: [form] })
}
