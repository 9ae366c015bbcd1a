import { makePdf } from '../../test/support/make-pdf.ts'

export { makeDocx, makeXlsx } from '../../test/support/make-office.ts'

/** An article amid a site's usual menu and footer. */
export const page = (title, body) => `<!doctype html>
<html><head><meta charset="utf-8"><title>${title}</title></head><body>
<nav><a href="/">Home</a> <a href="/news">News</a> <a href="/contact">Contact</a></nav>
<main><article><h1>${title}</h1>${body}</article></main>
<footer><a href="/privacy">Privacy</a> <a href="/terms">Terms</a></footer>
</body></html>`

export const pdf = (...pages) => makePdf(pages)

/** Rows written as "a,b,1 a,c,2", with numbers as numbers. */
export const rows = (text) =>
  text.split(/\s+/).map((row) => row.split(',').map((cell) => (/^\d+$/.test(cell) ? Number(cell) : cell)))

export const csv = (table) => table.map((row) => `${row.join(',')}\n`).join('')
