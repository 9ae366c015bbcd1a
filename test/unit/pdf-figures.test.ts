import { expect, test } from 'vitest'
import { textOf } from '../support/convert.ts'
import { assemblePdf, pdfStream } from '../support/make-pdf.ts'

const OPENING = 'An opening line that is long enough for the page not to be taken for a scan.'
const put = (text, x, y) => `BT /F1 10 Tf ${x} ${y} Td (${text}) Tj ET `
const line = (x, y, toX, toY) => `${x} ${y} m ${toX} ${toY} l S `
const at = (x, y, figure) => `q 1 0 0 1 ${x} ${y} cm ${figure} Q `
const TICK = '0 4 m 3 0 l 9 9 l S'
const CROSS = line(0, 0, 8, 8) + line(0, 8, 8, 0)

async function read(content) {
  const resources = `/Font << /F1 << /Subtype /Type1 /BaseFont /Courier >> >> /XObject << /Tick 5 0 R /Photo 6 0 R >>
    /ColorSpace << /Spot [/Separation /Blue /DeviceGray << /FunctionType 2 /Domain [0 1] /C0 [1] /C1 [0] /N 1 >>] >>`
  const pdf = assemblePdf([
    '<< /Type /Catalog /Pages 2 0 R >>',
    '<< /Type /Pages /Count 1 /Kids [3 0 R] >>',
    `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << ${resources} >> /Contents 4 0 R >>`,
    pdfStream(put(OPENING, 72, 770) + content),
    pdfStream(TICK, '/Subtype /Form /BBox [0 0 10 10]'),
    pdfStream('0', '/Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8'),
  ])
  const lines = (await textOf(pdf, 'a.pdf')).trimEnd().split('\n')
  return lines.filter((each) => each !== OPENING && !each.startsWith('[page'))
}

const WORD = put('Approved', 100, 500)
const BAND = '90 490 200 30 re f'

test.each([
  ['white on paper', `1 g ${WORD}`],
  ['nearly white on a white page', `1 g 0 0 612 760 re f 0.99 0.99 0.99 rg ${WORD}`],
  ['white in a frame', `90 490 200 30 re S 0 0 0 0 k ${WORD}`],
  ['white beside a band', `90 400 200 30 re f 1 g ${WORD}`],
  ['blue on a blue band', `0 0 0.6 rg ${BAND} ${WORD}`],
  ['white on a white panel over a band', `${BAND} 1 g ${BAND} ${WORD}`],
])('leaves out text that is %s, and says so', async (_, content) => {
  const text = (await read(content)).join('\n')
  expect(text).not.toContain('Approved')
  expect(text).toContain('is left out')
})

test.each([
  ['white on a band', `${BAND} 1 g ${WORD}`],
  ['white on a rounded shape', `90 505 m 90 540 200 540 200 505 c 200 470 90 470 90 505 c f 1 g ${WORD}`],
  ['white on a thick line', `20 w ${line(90, 503, 300, 503)} 1 g ${WORD}`],
  ['white on a picture', `q 200 0 0 30 90 490 cm /Photo Do Q 1 g ${WORD}`],
  ['white on a gradient', `q 90 490 200 30 re W n /Fade sh Q 1 g ${WORD}`],
  ['white on a band of a turned page', `0 1 -1 0 612 0 cm ${BAND} 1 g ${WORD}`],
  ['white with an outline', `1 g 2 Tr ${WORD}`],
  ['in a spot colour', `/Spot cs 1 scn ${WORD}`],
  ['pale grey', `0.85 g ${WORD}`],
])('keeps text that is %s', async (_, content) => {
  expect(await read(content)).toContain('Approved')
})

const PLANS = put('Feature', 72, 520) + put('Basic', 200, 520) + put('Pro', 300, 520) + put('Backup', 72, 500)

test.each([
  ['one stroke', TICK],
  ['two strokes', line(0, 4, 3, 0) + line(3, 0, 9, 9)],
  ['an outline', '0 4 m 3.5 0 l 10 8 l 8.6 9.3 l 3.5 2.8 l 1.3 5.3 l f'],
  ['a form', '/Tick Do'],
  [
    'a hole in a disc',
    '-3 5 m -3 16 13 16 13 5 c 13 -6 -3 -6 -3 5 c 0 4 m 3.5 0 l 10 8 l 8.6 9.3 l 3.5 2.8 l 1.3 5.3 l f*',
  ],
])('reads a tick drawn as %s in its column', async (_, tick) => {
  const content = PLANS + at(205, 499, CROSS) + at(305, 499, tick) + put('Phone', 72, 480) + at(305, 479, tick)
  expect((await read(content)).slice(1)).toEqual(['Backup\t✗\t✓', 'Phone\t\t✓'])
})

test('tells a chosen radio button from the others', async () => {
  const disc = (from, to) => {
    const [middle, bulge] = [(from + to) / 2, (to - from) / 6]
    const [high, low] = [to + bulge, from - bulge]
    return `${from} ${middle} m ${from} ${high} ${to} ${high} ${to} ${middle} c ${to} ${low} ${from} ${low} ${from} ${middle} c`
  }
  const choice = (label, y, dot) => at(72, y - 1, `${disc(0, 10)} S ${dot}`) + put(label, 87, y)
  expect(await read(choice('Yes', 500, '') + choice('No', 480, `${disc(2, 8)} f`))).toEqual(['[ ] Yes', '◉ No'])
})

test('tells marked boxes from empty ones', async () => {
  const choice = (label, y, mark) => at(72, y - 1, `0 0 10 10 re S ${mark}`) + put(label, 87, y)
  const content = choice('Fire', 500, TICK) + choice('Flood', 480, '') + choice('Theft', 460, at(1, 1, CROSS))
  expect(await read(content + choice('Hail', 440, `1 G ${TICK}`))).toEqual([
    '☑ Fire',
    '[ ] Flood',
    '[x] Theft',
    '[ ] Hail',
  ])
})

test.each([
  ['an arrowhead', '0 8 m 4 0 l 8 8 l S'],
  ['an outlined letter', '-3 0 2 8 re f 0 0 m 1 0 l 8 8 l 7 8 l 0 8 m 1 8 l 8 0 l 7 0 l f'],
  ['a square', '0 0 8 8 re f'],
  ['a triangle', '0 4 m 3 0 l 9 9 l f'],
  ['a plus', line(0, 4, 8, 4) + line(4, 0, 4, 8)],
  ['the points of a chart', [0, 40, 70, 100].map((y) => at(y, -y, CROSS)).join('')],
])('takes %s for no mark', async (_, figure) => {
  expect(await read(WORD + at(200, 499, figure))).toEqual(['Approved'])
})

const GRID =
  [72, 172, 272, 372].map((x) => line(x, 435, x, 535)).join('') +
  [535, 515, 455, 435].map((y) => line(72, y, 372, y)).join('') +
  [495, 475].map((y) => line(172, y, 372, y)).join('')
const ROWS = [
  ['Depot', 'Van', 'Load'],
  ['', 'Small', '12'],
  ['', 'Medium', '30'],
  ['', 'Large', '55'],
  ['Hull', 'Small', '14'],
]
  .flatMap((cells, row) => cells.map((cell, column) => put(cell, 76 + column * 100, 521 - row * 20)))
  .join('')

test.each([
  ['at its top', put('Leeds East', 76, 501)],
  ['in its middle', put('Leeds East', 76, 481)],
  ['wrapped', put('Leeds', 76, 488) + put('East', 76, 476)],
])('gives a merged cell with its text %s to each of its rows', async (_, label) => {
  expect((await read(GRID + label + ROWS)).slice(1)).toEqual([
    'Leeds East\tSmall\t12',
    'Leeds East\tMedium\t30',
    'Leeds East\tLarge\t55',
    'Hull\tSmall\t14',
  ])
})

test('leaves entries that merely have no rule between them in their own rows', async () => {
  const labels = put('Leeds', 76, 501) + put('York', 76, 481) + put('Bath', 76, 461)
  expect((await read(GRID + labels + ROWS)).slice(1, 4)).toEqual([
    'Leeds\tSmall\t12',
    'York\tMedium\t30',
    'Bath\tLarge\t55',
  ])
})
