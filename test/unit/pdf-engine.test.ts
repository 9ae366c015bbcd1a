import { brotliCompressSync, deflateSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { textOf } from '../support/convert.ts'
import { assemblePdf, makeRawPdf, pdfStream } from '../support/make-pdf.ts'

const FERRY = 'BT /F1 12 Tf 72 700 Td (The ferry leaves at nine.) Tj ET'
const lastLineOf = async (bytes) => (await textOf(bytes, 'a.pdf')).trimEnd().split('\n').at(-1)

test.each([
  ['delimiters alone', 'q BT/F1 12 Tf 72 700 Td(The ferry )Tj[(leaves )]TJ<6174206e696e652e>Tj%note\nET Q'],
  ['null bytes', FERRY.replaceAll(/(?<=BT|Tf|Td|Tj) /g, '\0')],
  ['nothing', 'q1 0 0 1 0 0 cmBT/F1 12 Tf72 700 Td(The ferry leaves at nine.)TjETQ'],
  ['the end of the stream', FERRY.replace(' ET', '')],
  ['an inline picture', `q BI /W 1 /H 1 /BPC 8 /CS /G ID ( EI Q ${FERRY}`],
])('reads operators that are set apart by %s', async (_, content) => {
  expect(await lastLineOf(makeRawPdf([pdfStream(content)]))).toBe('The ferry leaves at nine.')
})

test.each([
  ['Brotli', 'BrotliDecode', brotliCompressSync(FERRY)],
  ['Flate', 'FlateDecode', deflateSync(FERRY)],
  ['Flate, without its checksum', 'FlateDecode', deflateSync(FERRY).subarray(0, -4)],
  ['Flate, with bytes after its end', 'FlateDecode', Buffer.concat([deflateSync(FERRY), Buffer.from('more')])],
])('reads a page packed with %s', async (_, filter, packed) => {
  const font = '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>'
  const pdf = assemblePdf([
    '<< /Type /Catalog /Pages 2 0 R >>',
    '<< /Type /Pages /Count 1 /Kids [3 0 R] >>',
    `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F1 ${font} >> >> /Contents 4 0 R >>`,
    pdfStream(packed.toString('latin1'), `/Filter /${filter}`),
  ])
  expect(await lastLineOf(pdf)).toBe('The ferry leaves at nine.')
})
