import { expect, test } from 'vitest'
import { convert, textOf } from '../support/convert.ts'
import { assemblePdf, pdfStream } from '../support/make-pdf.ts'

// Each letter is 6 points wide.
const put = (text, x, y) => `BT /F1 10 Tf ${x} ${y} Td (${text}) Tj ET `
const stack = (lines, x, y) => lines.map((text, at) => put(text, x, y - at * 12)).join('')
const grid = (xs, ys) =>
  xs.map((x) => `${x} ${ys[0]} m ${x} ${ys.at(-1)} l S `).join('') +
  ys.map((y) => `${xs[0]} ${y} m ${xs.at(-1)} ${y} l S `).join('')

const pdfOf = (content) =>
  assemblePdf([
    '<< /Type /Catalog /Pages 2 0 R >>',
    '<< /Type /Pages /Count 1 /Kids [3 0 R] >>',
    `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R
      /Resources << /Font << /F1 << /Subtype /Type1 /BaseFont /Courier >> >> >> >>`,
    pdfStream(content.join('')),
  ])
const read = async (...content) => (await textOf(pdfOf(content), 'a.pdf')).trimEnd().split('\n').slice(1)

test('makes a row of each ruled band, although the page draws column by column', async () => {
  const lines = await read(
    grid([70, 170, 270, 400], [700, 680, 640, 620]),
    put('Port', 75, 686) + stack(['North', 'Quay'], 75, 666),
    put('Berths', 175, 686) + put('4', 175, 654),
    put('Remarks', 275, 686) + stack(['Closed when the', 'wind is above', 'force eight'], 275, 668),
    put('None', 275, 626),
  )
  expect(lines).toEqual([
    'Port\tBerths\tRemarks',
    'North Quay\t4\tClosed when the wind is above force eight',
    '\t\tNone',
  ])
})

test.each([
  ['figures', ['12', '34']],
  ['amounts with units', ['12 kg', '34 kg']],
  ['names', ['Anna', 'Ben', 'Cleo']],
])('keeps apart rows of %s that no rule divides', async (_, values) => {
  const labels = ['North', 'South', 'West'].slice(0, values.length)
  const lines = await read(
    grid([70, 170, 270], [700, 680, 630]),
    put('Port', 75, 686) + put('Entry', 175, 686),
    ...labels.map((label, at) => put(label, 75, 666 - at * 12) + put(values[at], 175, 666 - at * 12)),
  )
  expect(lines).toEqual(['Port\tEntry', ...labels.map((label, at) => `${label}\t${values[at]}`)])
})

test('reads the spread words of a justified line as prose', async () => {
  const full = 'the ferry sails on all days'
  const spread = put('except', 72, 688) + put('during', 135, 688) + put('storms', 198, 688)
  expect(await read(put(full, 72, 700), spread, put(full, 72, 676))).toEqual([full, 'except during storms', full])
})

test.each([
  ['a chart', ['', '', '17', ''], ['40', '30', '20', '17', '10']],
  ['a table', ['9', '4', '17', '6'], ['40\t9', '30\t4', '20\t17', '10\t6']],
])('tells whether evenly falling figures are the side of %s', async (_, beside, expected) => {
  const rows = beside.map((text, at) => put(40 - at * 10, 72, 700 - at * 20) + put(text, 200, 700 - at * 20))
  expect(await read(...rows)).toEqual(expected)
})

test('joins a label that runs on under its row, and leaves the next label alone', async () => {
  const row = (label, y) => put(label, 72, y) + put('12', 250, y) + put('34', 320, y)
  const lines = await read(row('Fares paid on', 700), put('board', 72, 688), put('Freight', 72, 676), row('Cars', 664))
  expect(lines).toEqual(['Fares paid on board\t12\t34', 'Freight', 'Cars\t12\t34'])
})

test.each([
  ['letters of many widths', (at) => 3 + (at % 7) / 2, [{ page: 1, why: 'picture' }]],
  ["a chart's marks", () => 5, []],
])('tells whether a page of a few words and %s is unread', async (_, widthOf, gaps) => {
  const shapes = Array.from({ length: 300 }, (_, at) => {
    const place = `${widthOf(at) / 4} 0 0 1 ${72 + (at % 50) * 8} ${600 - Math.floor(at / 50) * 14} cm`
    return `q ${place} 0 0 m 4 0 l 4 1 l 1 1 l 1 3 l 3 3 l 3 4 l 1 4 l 1 7 l 0 7 l h f Q `
  })
  const document = await convert(pdfOf([put('Harbour report', 72, 700), ...shapes]), 'a.pdf')
  expect(document.gaps ?? []).toMatchObject(gaps)
})
