import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { rowsOf } from '../../src/documents/cells.ts'
import { render } from '../../src/documents/render.ts'
import { layOut } from '../../src/formats/pdf/layout.ts'
import { LOST_CONTENT_WARNINGS } from '../../src/formats/pdf/open-pdf.ts'
import { convert, problemOf, textOf } from '../support/convert.ts'
import { addScannedPage, drawPdf, makePdf, makeRawPdf, pdfStream } from '../support/make-pdf.ts'

const draw = (place, page = {}) =>
  drawPdf((pdf) => {
    pdf.addPage(page).fontSize(10)
    place((text, x, y) => pdf.text(text, x, y, { lineBreak: false }), pdf)
  })
const linesOf = async (bytes, options) => (await textOf(await bytes, 'a.pdf', options)).trimEnd().split('\n').slice(1)
const laidOut = (pieces) => render({ format: 'PDF', blocks: layOut(pieces) }, { links: false }).text.trimEnd()
const column = (name) => Array.from({ length: 8 }, (_, index) => `the ${name} column goes on with line ${index} and`)
const TABLE = [
  ['Town', 'Boats', 'Cars', 'Buses'],
  ['North', '1,200', '', '7'],
  ['South', '', '35', '8'],
  ['West', '3', '4', '9'],
]

test.each(['by column', 'by row'])('reads columns in order when the page draws them %s', async (order) => {
  const cells = ['left', 'right'].flatMap((name, side) =>
    column(name).map((text, row) => [text, 72 + side * 200, 120 + row * 12]),
  )
  const pdf = draw((put) => {
    put('A title that runs across both of the columns on this page, from side to side', 72, 80)
    for (const cell of order === 'by row' ? cells.toSorted((a, b) => a[2] - b[2]) : cells) put(...cell)
  })
  expect((await linesOf(pdf)).slice(1)).toEqual([...column('left'), ...column('right')])
})

test.each(['by column', 'by row', 'rotated'])(
  "keeps a table's rows on one line, empty cells included, when drawn %s",
  async (order) => {
    const cells = TABLE.flatMap((row, y) => row.map((text, x) => [text, 72 + x * 80, 120 + y * 14]))
    const pdf = draw((put, document) => {
      if (order === 'rotated') document.rotate(-90, { origin: [300, 300] })
      for (const cell of order === 'by column' ? cells.toSorted((a, b) => a[1] - b[1]) : cells) put(...cell)
    })
    expect(await linesOf(pdf)).toEqual(TABLE.map((row) => row.join('\t')))
  },
)

test('puts a wrapped cell back in its row, and keeps a power apart from its base', async () => {
  const pdf = draw((put, document) => {
    put('Profit after one-off', 72, 100)
    put('items and tax', 72, 112)
    put('4,100', 250, 106)
    put('About 10', 72, 200)
    const end = 72 + document.widthOfString('About 10')
    document.fontSize(6)
    put('6', end, 198)
  })
  expect(await linesOf(pdf)).toEqual(['Profit after one-off items and tax\t4,100', 'About 10^6'])
})

test('reads filled-in form values beside their labels, and link addresses when asked', async () => {
  const pdf = await draw((put, document) => {
    document.font('Helvetica').initForm()
    put('Name', 72, 104)
    document.formText('name', 150, 100, 120, 16, { value: 'Ferry Company' })
    put('Our site', 72, 140)
    document.link(72, 138, 40, 12, 'https://example.com/')
  })
  expect(await linesOf(pdf)).toEqual(['Name\tFerry Company', 'Our site'])
  expect((await linesOf(pdf, { links: true }))[1]).toBe('[Our site](https://example.com/)')
})

test('links only the words in the area of a link, and keeps a link that lies on none', async () => {
  const pdf = await draw((put, document) => {
    put('See the fare list for more.', 72, 100)
    document.link(
      72 + document.widthOfString('See the '),
      98,
      document.widthOfString('fare list'),
      12,
      'https://a.test/',
    )
    document.link(72, 200, 20, 12, 'https://b.test/')
  })
  expect(await convert(pdf, 'a.pdf')).toMatchObject({
    text: '[page 1]\nSee the fare list for more.\n',
    links: [{ href: 'https://a.test/', text: 'fare list' }, { href: 'https://b.test/' }],
  })
  expect(await linesOf(pdf, { links: true })).toEqual([
    'See the [fare list](https://a.test/) for more.',
    '[link](https://b.test/)',
  ])
})

test("our labels and notes are no evidence, while a stamp's and a note's own words are", async () => {
  const pdf = await drawPdf((document) => {
    document
      .addPage()
      .fontSize(10)
      .text('The rent for the harbour office is due on the first day of each month.', 72, 120)
    document.note(72, 300, 20, 20, 'Ask Ann')
    document.fontSize(40).fillColor('#ccc').text('PAID', 90, 105)
    addScannedPage(document)
  })
  const { text, marks } = await convert(pdf, 'a.pdf')
  expect(text).toContain('[note: Ask Ann]\n[stamp: PAID]')
  expect(marks.map(({ start, end }) => text.slice(start, end)).join('')).toBe(
    '[page 1][note: ][stamp: ][page 2](This page is a picture with no text layer.)',
  )
})

/** Each page is a list of lines, with a bar between cells. A cell's text after "~" stands 45 points further right. */
async function tablesOn(...pages) {
  const pdf = await drawPdf((document) => {
    for (const lines of pages) {
      document.addPage().fontSize(10)
      for (const [y, line] of lines.entries())
        for (const [x, cell] of line.split('|').entries())
          for (const [at, text] of cell.split('~').entries())
            document.text(text, 72 + x * 100 + at * 45, 80 + y * 14, { lineBreak: false })
    }
  })
  const document = await convert(pdf, 'a.pdf')
  return document.tables.map((table) => ({
    header: document.text.slice(table.header.start, table.header.end),
    rows: Array.from(rowsOf(document, table), ({ cells }) => cells.map(({ text }) => text).join('|')),
    continues: table.continues ?? false,
  }))
}

test.each([
  [
    'currency signs stand apart',
    ['|~2024|~2023', 'Sales|$~1,200|$~900', 'Costs|~35|~(8)'],
    ['|2024|2023', 'Sales|$1,200|$900', 'Costs|35|(8)'],
  ],
  [
    'a sign stands nearer to the figure before',
    ['|~2024|~2023', 'Sales|$~1,200 $|~900'],
    ['|2024|2023', 'Sales|$1,200|$900'],
  ],
  ['signs follow their figures', ['Ware|Netto|Brutto', 'Tau|12,50 €|14,88 €'], undefined],
  ['labels have no heading and no row is full', ['|Out|In|Left', 'Rent|4.00||5.00', 'Pay||7.00|12.00'], undefined],
  [
    'labels part the header from the rows',
    ['|2024|2023', 'Assets', 'Current', 'Liquid', 'Cash|5|6', 'Gold||7'],
    undefined,
  ],
  ['a total has no label', ['Item|Sum', 'Rope|4', '|4', 'Tar|5'], undefined],
])('cells stand under the name of their column where %s', async (_, lines, rows = lines) => {
  expect(await tablesOn(lines)).toMatchObject([{ rows, header: `${rows[0].replaceAll('|', '\t')}\n` }])
})

const [NAMES, ROPE, TAR] = ['Item|Net|Tax', 'Rope|18.00|3.60', 'Tar|5.00|1.00']
const FOOT = ['', '', '', '', '', 'Ferry Company|||Page 1']

test.each([
  ['under no header', true, '', [TAR, ROPE]],
  ['in one row', true, '', [TAR]],
  ['under the same header', true, 'Item\tNet\tTax\n', [NAMES, TAR]],
  ['under a title that says so', true, 'Costs (continued)\nItem\tNet\tTax\n', ['Costs (continued)', NAMES, TAR]],
  ['under another title', false, 'Refunds\nItem\tNet\tTax\n', ['Refunds', NAMES, TAR]],
  ['under another header', false, 'Item\tOut\tIn\n', ['Item|Out|In', TAR]],
  ['with words where figures were', false, '', ['Part B|Summer|Fares', 'Final|Buses|Oban']],
  ['after a sentence', false, '', ['Other matters follow.', TAR, ROPE]],
  ['in other columns', false, '', ['Tar|||5.00|1.00', 'Oil|||2.00|0.40']],
])('rows on the next page %s continue a table: %s', async (_, continues, header, lines) => {
  expect(await tablesOn(['Costs', NAMES, ROPE, TAR, ...FOOT], lines)).toMatchObject([
    { header: 'Costs\nItem\tNet\tTax\n', rows: [NAMES, ROPE, TAR], continues: false },
    { header, continues },
  ])
})

test("a page's running foot does not go on in the next page's head", async () => {
  const tables = await tablesOn(
    ['Form 7|Manual|Part A', 'Draft|Ferries|Oban'],
    ['Fares|Summer|Part B', 'Final|Buses|Uig'],
  )
  expect(tables.map(({ continues }) => continues)).toEqual([false, false])
})

test("a line with the page's number is no row of the table under it", async () => {
  expect(await tablesOn([NAMES, ROPE, TAR], ['page 2|2.3|7', TAR, ROPE])).toMatchObject([
    {},
    { rows: [TAR, ROPE], continues: true },
  ])
})

test('a row of words that opens two pages is their header', async () => {
  const [names, header] = ['Name|Port|Role', 'Name\tPort\tRole\n']
  expect(await tablesOn([names, 'Ann|Oban|Pilot'], [names, 'Bo|Uig|Cook'])).toMatchObject([
    { header, continues: false },
    { header, continues: true },
  ])
})

test.each([...LOST_CONTENT_WARNINGS])('pdf.js still warns with the words %s', (words) => {
  const worker = readFileSync(createRequire(import.meta.url).resolve('pdfjs-dist/legacy/build/pdf.worker.mjs'), 'utf8')
  expect(worker.includes(`warn(\`${words}`)).toBe(true)
})

test('reads Chinese through a CMap that the file only names', async () => {
  const descendant =
    '/Type /Font /Subtype /CIDFontType0 /BaseFont /STSong-Light /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 4 >> /FontDescriptor << /Type /FontDescriptor /FontName /STSong-Light /Flags 6 >>'
  const font = `<< /Type /Font /Subtype /Type0 /BaseFont /STSong-Light /Encoding /GBK-EUC-H /DescendantFonts [<< ${descendant} >>] >>`
  expect(await linesOf(makeRawPdf([pdfStream('BT /F1 12 Tf 72 700 Td <D6D0CEC4> Tj ET')], { font }))).toEqual(['中文'])
})

test('opens a file that has only an owner password, and converts only the pages asked for', async () => {
  const pdf = await makePdf(['One', 'Two', '[page 9]', 'Four'], { ownerPassword: 'secret' })
  const { text, paging, sections } = await convert(pdf, 'a.pdf', {
    pages: [
      { first: 1, last: 1 },
      { first: 3, last: 99 },
    ],
  })
  expect(text).toBe('[page 1]\nOne\n[page 3]\n(page 9)\n[page 4]\nFour\n')
  expect(paging).toEqual({ unit: 'page', count: 4 })
  expect(sections).toMatchObject([{ number: 1, start: 0 }, { number: 3, start: 13 }, { number: 4 }])
})

test("tells a scan with a scanner's stamp from a blank page", async () => {
  const pdf = await drawPdf((document) => {
    addScannedPage(document)
    document.text('Scanned by a phone')
    document.addPage()
  })
  expect((await convert(pdf, 'a.pdf')).gaps).toEqual([{ page: 1, why: 'picture' }])
  expect(await problemOf(convert(pdf, 'a.pdf', { pages: [{ first: 2, last: 2 }] }))).toEqual({ code: 'empty' })
})

test('names a page whose content is damaged', async () => {
  const pdf = makeRawPdf([
    pdfStream('BT /F1 12 Tf 72 700 Td (Sound) Tj ET'),
    pdfStream('not deflated at all', '/Filter /FlateDecode'),
  ])
  expect((await convert(pdf, 'a.pdf')).gaps).toEqual([{ page: 2, why: 'damaged' }])
})

test('never passes a truncated file off as whole', async () => {
  const texts = ['Alpha', 'Bravo', 'Charlie', 'Delta']
  const pdf = makeRawPdf(texts.map((text) => pdfStream(`BT /F1 12 Tf 72 700 Td (${text}) Tj ET`)))
  for (let length = 20; length < pdf.length - 10; length += 53) {
    const outcome = await convert(pdf.subarray(0, length), 'a.pdf').catch((error) => error)
    const isHonest =
      outcome.problem?.code === 'damaged' ||
      outcome.gaps.some(({ why }) => why === 'damaged') ||
      texts.every((text) => outcome.text.includes(text))
    expect(isHonest, `cut at ${length}`).toBe(true)
  }
})

const piece = (text, left, baseline, order, size = 10, width = text.length * size * 0.5) => ({
  text,
  content: text,
  left,
  right: left + width,
  baseline,
  size,
  order,
})

test('keeps every piece of text exactly once, wherever it lies', async () => {
  const placement = fc.tuple(fc.nat(12), fc.nat(120), fc.integer({ min: 4, max: 24 }), fc.nat(200))
  await fc.assert(
    fc.property(fc.array(placement, { minLength: 1, maxLength: 80, size: 'max' }), (placements) => {
      const pieces = placements.map(([x, y, size, width], index) =>
        piece(`w${index}w`, x * 45, y * 3, index, size, width),
      )
      expect(laidOut(pieces).match(/w\d+w/g).sort()).toEqual(pieces.map(({ text }) => text).sort())
    }),
    { seed: 4, numRuns: 500 },
  )
})

test('builds the same rows of figures in whatever order they are drawn', async () => {
  const grid = Array.from({ length: 6 }, (_, row) => Array.from({ length: 4 }, (_, at) => `${row + 1}${at}.5`))
  const cells = grid.flatMap((row, y) => row.map((text, x) => [text, 72 + x * 60, 100 + y * 13]))
  await fc.assert(
    fc.property(fc.shuffledSubarray(cells, { minLength: cells.length }), (drawn) => {
      expect(laidOut(drawn.map((cell, order) => piece(...cell, order)))).toBe(
        grid.map((row) => row.join('\t')).join('\n'),
      )
    }),
    { seed: 4, numRuns: 300 },
  )
})
