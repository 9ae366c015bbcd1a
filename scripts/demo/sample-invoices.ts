import { buffer } from 'node:stream/consumers'
import PDFDocument from 'pdfkit'

export const INVOICES_NAME = 'invoices'
export const INVOICES_QUESTION = 'List the invoices.'
export const INVOICE_FIELDS = ['supplier', 'total', 'due']

function pdfOf(lines: string[]): Promise<Buffer> {
  const pdf = new PDFDocument({ info: { CreationDate: new Date(0) } })
  for (const line of lines) pdf.text(line).moveDown()
  pdf.end()
  return buffer(pdf)
}

/** Bills to the ferry company by file name, each in another format. The last has no due date. */
export async function makeSampleInvoices(): Promise<Record<string, Buffer | string>> {
  return {
    'fuel.pdf': await pdfOf(['Invoice 2041', 'Supplier: Quay Fuels', 'Total: £4,310.00', 'Due: 30 April 2025']),
    'paint.html':
      '<!doctype html><meta charset="utf-8"><h1>Invoice 77</h1><p>Supplier: Åland Paint<p>Total: £862.40<p>Due: 12 May 2025',
    'winch.eml':
      'From: billing@example.com\r\nSubject: Invoice 513\r\nContent-Type: text/plain; charset=utf-8\r\n\r\nSupplier: 港湾机械\r\nTotal: £12,950.00\r\n',
  }
}
