import { createHash } from 'node:crypto'
import * as XLSX from '@e965/xlsx'
import CFB from 'cfb'
import jpeg from 'jpeg-js'
import { expect, test } from 'vitest'
import { rowsOf } from '../../src/documents/cells.ts'
import { unpackDocument } from '../../src/documents/document.ts'
import { OfficePackage } from '../../src/formats/office/open-xml.ts'
import { DocumentCache } from '../../src/loading/document-cache.ts'
import { Fetcher } from '../../src/loading/fetcher.ts'
import { loadingJobs } from '../../src/loading/jobs.ts'
import { ScanReader } from '../../src/loading/scan-reader.ts'
import { assets } from '../support/assets.ts'
import { convert, textOf } from '../support/convert.ts'
import { makeRawDocx, makeXlsx, makeZip, relationships, wordParagraph } from '../support/make-office.ts'
import { makeScreenshot } from '../support/make-scan.ts'
import { makeOdp, makePptx } from '../support/make-slides.ts'

const extent = (inches) => `cx="${inches * 914400}" cy="${inches * 914400}"`
const pic = (id, inches, description = '') =>
  `<p:pic><p:nvPicPr><p:cNvPr descr="${description}"/></p:nvPicPr><p:blipFill><a:blip r:embed="rId${id}"/></p:blipFill><p:spPr><a:xfrm><a:ext ${extent(inches)}/></a:xfrm></p:spPr></p:pic>`
const drawing = (id, inches, description = '') =>
  `<w:p><w:r><w:drawing><wp:inline><wp:extent ${extent(inches)}/><wp:docPr descr="${description}"/>${pic(id, inches)}</wp:inline></w:drawing></w:r></w:p>`
const OBJECT =
  '<w:p><w:r><w:object><v:shape style="width:300pt;height:90pt"><v:imagedata r:id="rId2"/></v:shape><o:OLEObject r:id="rId1"/></w:object></w:r></w:p>'
const docx = (body, parts) =>
  makeRawDocx(body, {
    'word/_rels/document.xml.rels': relationships(Object.keys(parts).map((name) => ['image', name])),
    ...Object.fromEntries(Object.entries(parts).map(([name, bytes]) => [`word/${name}`, bytes])),
  })
function edited(bytes, edit, added = {}) {
  const file = new OfficePackage(bytes, '')
  const parts = file.names.map((name) => [name, edit(Buffer.from(file.read(name)).toString(), name)])
  return makeZip({ ...Object.fromEntries(parts), ...added })
}
const ROWS = [
  ['Порт', 'Fee'],
  ['Oban', 412],
]
const TABLE = '[embedded sheet: Fees]\n\n| Порт | Fee |\n|---|---|\n| Oban | 412 |'

function wrapped(bytes) {
  const container = CFB.utils.cfb_new()
  CFB.utils.cfb_add(container, 'Package', bytes)
  return CFB.write(container, { type: 'buffer' })
}
const xls = () =>
  XLSX.write(XLSX.utils.book_new(XLSX.utils.aoa_to_sheet(ROWS), 'Fees'), { type: 'buffer', bookType: 'xls' })

test.each([
  ['a.xlsx', () => makeXlsx({ Fees: ROWS })],
  ['wrapped.bin', () => wrapped(makeXlsx({ Fees: ROWS }))],
  ['old.bin', xls],
])('reads the embedded sheet %s where it stands', async (name, make) => {
  const body = wordParagraph('Before') + OBJECT + wordParagraph('After')
  const document = await convert(docx(body, { [`embeddings/${name}`]: make(), 'media/a.emf': 'x' }), 'a.docx')
  expect(document.text).toBe(`Before\n\n${TABLE}\n\nAfter\n`)
  expect([...rowsOf(document, document.tables[0])].at(-1).cells[1].value).toBe(412)
  expect(document.pictures).toBeUndefined()
})

test('an object that cannot be read counts as an unread picture', async () => {
  const file = docx(OBJECT, { 'embeddings/a.xlsx': 'PK\x03\x04 cut', 'media/a.emf': 'x' })
  expect(await convert(file, 'a.docx')).toMatchObject({ text: '[image] (not read)\n', pictures: { unread: 1 } })
})

test('an embedded package unpacks under the limit of the one around it', () => {
  const outer = new OfficePackage(makeZip({ a: 'a' }), 'Word')
  const inner = makeZip({ big: createHash('shake256', { outputLength: 2 ** 19 }).digest() })
  // The directory's entry declares 250 MB, which fits once.
  inner.writeUInt32LE(250 * 2 ** 20, inner.lastIndexOf('PK\x01\x02') + 24)
  outer.embedded(inner).read('big')
  expect(() => outer.embedded(inner).read('big')).toThrow(
    expect.objectContaining({ problem: { code: 'inflates-too-far', format: 'Word' } }),
  )
})

test('marks pictures but not icons, and counts the large ones', async () => {
  const body = drawing(1, 0.2) + drawing(1, 1) + drawing(2, 4, 'Карта')
  const { text, pictures } = await convert(docx(body, { 'media/a.png': 'x', 'media/b.png': 'x' }), 'a.docx')
  expect(text).toBe('[image]\n\n[image: Карта] (not read)\n')
  expect(pictures).toEqual({ read: 0, unread: 1 })
})

test('a slide shows its sheet and its picture, but not the logo of every slide', async () => {
  const sheet =
    '<p:graphicFrame><a:graphic><a:graphicData><p:oleObj r:id="rId3"/></a:graphicData></a:graphic></p:graphicFrame>'
  const group = `<p:grpSp><p:grpSpPr><a:xfrm><a:ext ${extent(5)}/><a:chExt ${extent(0.5)}/></a:xfrm></p:grpSpPr>${pic(2, 0.5)}</p:grpSp>`
  const logo = ['image', '../media/logo.png']
  const deck = edited(
    makePptx(['One', 'Two', 'Three']),
    (xml) =>
      xml.replace('</p:spTree>', `${pic(1, 2, 'logo.png')}${xml.includes('Two') ? group + sheet : ''}</p:spTree>`),
    {
      'ppt/slides/_rels/slide1.xml.rels': relationships([logo]),
      'ppt/slides/_rels/slide2.xml.rels': relationships([logo, ['image', '../media/b.png'], ['package', '../a.xlsx']]),
      'ppt/slides/_rels/slide3.xml.rels': relationships([logo]),
      'ppt/a.xlsx': makeXlsx({ Fees: ROWS }),
    },
  )
  expect(await textOf(deck, 'a.pptx')).toBe(
    `[slide 1]\nOne\n\n[slide 2]\nTwo\n\n[image] (not read)\n\n${TABLE}\n\n[slide 3]\nThree\n`,
  )
})

test('an OpenDocument slide shows its sheet and its picture', async () => {
  const rows = ROWS.map(
    (row) => `<table-row>${row.map((cell) => `<table-cell><p>${cell}</p></table-cell>`).join('')}</table-row>`,
  )
  const frames =
    '<draw:frame svg:width="12cm" svg:height="8cm"><draw:image xlink:href="Pictures/a.png"/></draw:frame><draw:frame><draw:object xlink:href="./Object 1"/></draw:frame>'
  const deck = edited(makeOdp(['One']), (xml) => xml.replace('</draw:page>', `${frames}</draw:page>`), {
    'Object 1/content.xml': `<a><body><spreadsheet><table name="Fees">${rows.join('')}</table></spreadsheet></body></a>`,
  })
  expect(await textOf(deck, 'a.odp')).toBe(`[slide 1]\nOne\n\n[image] (not read)\n\n${TABLE}\n`)
})

const jobs = loadingJobs(assets)
const workers = { run: async (name, request) => jobs[name](request) }
const parts = {
  documents: new DocumentCache(workers),
  scans: new ScanReader(workers),
  memory: { shareUntil: () => ({ reserve() {}, adjust() {} }) },
}
async function load(files, ocrPages, isNamed = true) {
  const signal = new AbortController().signal
  const fetcher = new Fetcher(parts, { links: false, settings: { ocrPages }, signal, onProgress() {} })
  const open = (bytes) =>
    fetcher.open([{ label: 'a', maxBytes: 0, fetch: async () => ({ bytes, name: 'a', isNamed }) }])
  const read = await fetcher.readScans(await Promise.all(files.map(open)))
  return read.flat().map(({ document }) => unpackDocument(document))
}

test('OCR reads large pictures in place, with what scans leave of the allowance', { timeout: 120_000 }, async () => {
  const png = await makeScreenshot(['The harbour fee is 412 pounds', 'for each night at the pier'])
  const body = wordParagraph('Before') + drawing(1, 4) + drawing(2, 4) + drawing(3, 4) + wordParagraph('After')
  const file = docx(body, { 'media/a.emf': 'x', 'media/b.png': png, 'media/c.png': 'damaged' })
  const [read, ...others] = await load([file], 5)
  expect(others).toEqual([])
  expect(read.text).toMatch(/^Before\n[\s\S]*by OCR\]\nThe harbour fee is 412 pounds[\s\S]*\nAfter\n$/)
  expect(read.pictures).toEqual({ read: 1, unread: 2 })
  for (const [document] of [await load([file], 0), await load([file], 5, false), await load([file, png], 1)]) {
    expect(document.text).not.toContain('412')
    expect(document.pictures).toEqual({ read: 0, unread: 3 })
  }
})

test('a photo in which OCR finds no text is no loss', { timeout: 120_000 }, async () => {
  const sky = jpeg.encode({ width: 200, height: 200, data: Buffer.alloc(200 * 200 * 4, 200) }).data
  const [{ text, pictures }] = await load([docx(drawing(1, 4), { 'media/a.jpeg': sky })], 5)
  expect(text).toBe('[image] (OCR found no legible text in it)\n')
  expect(pictures).toBeUndefined()
})
