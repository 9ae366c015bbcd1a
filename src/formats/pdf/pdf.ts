import { controlsIn, hasBinarySignature } from '../binary.ts'
import { asBuffer, type Format, type Sniffed } from '../format.ts'

const SIGNATURE = /^%PDF-\d\.\d{1,4}[ \t]*(?:[\r\n%]|\d{1,10} \d{1,5} obj|$)/
const FIRST_OBJECT_BYTES = 1100

export const pdf: Format = {
  accepts: async (input) => SIGNATURE.test(input.head) || (isPdfAfterJunk(input) && !(await hasBinarySignature(input))),
  convert: async (input, options) => (await import('./convert-pdf.ts')).convertPdf(input, options),
}

/** A text that quotes a PDF has the header too, but goes on after the quote and holds no compressed data. */
function isPdfAfterJunk(input: Sniffed): boolean {
  const { head, bytes } = input
  const start = head.search(/%PDF-\d\.\d/)
  if (start < 0 || !/\d\s{1,4}\d{1,5}\s{1,4}obj\b/.test(head.slice(start, start + FIRST_OBJECT_BYTES))) return false
  return controlsIn(input).length > 0 || asBuffer(bytes.subarray(-64)).toString('latin1').trimEnd().endsWith('%%EOF')
}
