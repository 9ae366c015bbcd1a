import { expect, test } from 'vitest'
import { packDocument, unpackText } from '../../src/documents/document.ts'
import { changeJobs } from '../../src/reading/changes/jobs.ts'
import { convert } from '../support/convert.ts'
import { makeDocx } from '../support/make-office.ts'
import { makePdf } from '../support/make-pdf.ts'
import { proseLines } from '../support/material.ts'
import { seededRandom } from '../support/random.ts'

const NONE = { changed: 0, added: 0, removed: 0, moved: 0 }
const prose = proseLines(6000)

async function compare(old, later, names = ['a.txt'], filter = {}) {
  const [before, after] = await Promise.all(
    [old, later].map(async (content, side) => {
      const label = names[side] ?? names[0]
      return { label, document: packDocument(await convert(content, label)), filter }
    }),
  )
  const { document, seen, ...counts } = await changeJobs.changes({ before, after })
  const seenOf = (source, side) =>
    seen?.[side].map(({ start, end }) => unpackText(source.document.utf8).slice(start, end)).join('\n')
  return { counts, text: document && unpackText(document.utf8), seen: [before, after].map(seenOf) }
}

const paged = (lines, perPage, header = 'Harbour rules') =>
  makePdf(
    Array.from({ length: Math.ceil(lines.length / perPage) }, (_, page) =>
      [header, '', ...lines.slice(page * perPage, (page + 1) * perPage), '', `Page ${page + 1}`].join('\n'),
    ),
  )

test.each([
  ['an international well-known rule', 'an inter-\nnational well-\nknown\nrule'],
  ['pre- and post-war “rules”', 'pre-\nand post-war "rules"'],
  ['one - two', 'one\n- two'],
  ['甲方应当付款。', '甲方应\n当付款。'],
])('takes %j and %j for the same', async (old, later) => {
  expect((await compare(old, later)).counts).toEqual(NONE)
})

test.each([
  ['It is 5 degrees.', 'It is -5 degrees.'],
  ['Pay 1.50 now.', 'Pay 150 now.'],
  ['They may sell.', 'They may not sell.'],
  ['They re-sign.', 'They resign.'],
  ['dose\n> 5 mg', 'dose\n5 mg'],
  ['Area 10² m', 'Area 102 m'],
  ['# debug = true\nport = 1', 'debug = true\nport = 1'],
  ['甲方应当付款。', '甲方不应当付款。'],
])('finds the change from %j to %j', async (old, later) => {
  const { counts, seen } = await compare(old, later)
  expect(counts.changed + counts.added + counts.removed).toBe(1)
  expect(seen).toEqual([old, later])
})

test('sees no change in pages, running lines or the format', async () => {
  const pdf = await paged(prose, 12)
  expect((await compare(pdf, await paged(prose, 17), ['a.pdf'])).counts).toEqual(NONE)
  expect((await compare(pdf, makeDocx(['Harbour rules', ...prose]), ['a.pdf', 'b.docx'])).counts).toEqual(NONE)
  const markdown = '# Rules\n\n* **Pay** the [fee](https://example.org/fee)\n* Keep `left`\n'
  const html = '<h2>Rules</h2><ul><li>Pay the fee<li>Keep left</ul>'
  expect((await compare(markdown, html, ['a.md', 'b.html'])).counts).toEqual(NONE)
})

test('tells once of a figure that changed in a running header', async () => {
  const { counts, text } = await compare(await paged(prose, 12, 'Fee 400'), await paged(prose, 12, 'Fee 450'), [
    'a.pdf',
  ])
  expect(counts).toEqual({ ...NONE, changed: 1 })
  expect(text).toContain('Fee 450')
})

test('gives the heading and the place on both sides', async () => {
  const { text } = await compare('# Fees\n\nPay 30 euros.\n', '\n\n# Fees\n\nPay 45 euros.\n', ['a.md'])
  expect(text).toContain('Before, line 3, under: Fees')
  expect(text).toContain('After, line 5, under: Fees')
  expect(text).toContain('Was: 30 → is: 45')
})

test('shows a moved section briefly, and the edit inside it', async () => {
  const section = prose.slice(5, 20)
  const later = [...prose.slice(0, 5), ...prose.slice(20), ...section.with(7, section[7].replace(' ', ' not '))]
  const { counts, text } = await compare(prose.join('\n'), later.join('\n'))
  expect(counts).toEqual({ ...NONE, moved: 1, added: 1 })
  expect(text).toContain('Added: not')
  expect(text.length).toBeLessThan(section.join('\n').length)
})

test('says once that clauses were renumbered', async () => {
  const numbered = (lines) => lines.map((line, index) => `${index + 1}. ${line}`).join('\n')
  const clauses = prose.slice(0, 40)
  const { counts, text } = await compare(numbered(clauses), numbered(clauses.toSpliced(2, 0, 'Dogs ride free.')))
  expect(counts).toEqual({ ...NONE, added: 1, changed: 1 })
  expect(text).toContain('Added: 3. Dogs ride free.')
  expect(text).toContain('3 to 40 → 4 to 41')
})

test('shows a changed row with its header, and finds a value that changed column', async () => {
  const rows = ['item,debit,credit', ...Array.from({ length: 200 }, (_, row) => `part${row},${row * 3},`)]
  for (const row of ['part90,271,', 'part90,,270']) {
    const { counts, seen } = await compare(rows.join('\n'), rows.with(91, row).join('\n'), ['a.csv'])
    expect(counts.changed + counts.added).toBe(1)
    expect(seen[1]).toBe(`item,debit,credit\n\n${row}\n`)
  }
})

test('compares only the lines asked for', async () => {
  const filter = { lines: [{ first: 1, last: 2 }], find: 'absent' }
  const { counts, text } = await compare('a\nb\nold', 'a\nc\nnew', ['a.txt'], filter)
  expect(counts).toEqual({ ...NONE, changed: 1 })
  expect(text).not.toContain('new')
})

test('refuses unrelated texts, and ends on text with no unique run', async () => {
  expect((await compare(prose.join('\n'), proseLines(6000, 99).join('\n'))).counts).toEqual({ unrelated: true })
  const random = seededRandom(1)
  const noise = () => Array.from({ length: 30_000 }, () => random.pick(['yes', 'no'])).join(' ')
  expect((await compare(noise(), noise())).counts.changed).toBeGreaterThan(0)
})

test('loses no new figure among random edits and moves', async () => {
  const random = seededRandom(7)
  for (let round = 0; round < 40; round++) {
    const lines = [...prose]
    lines.splice(random.below(40), 0, ...lines.splice(random.below(50), 1 + random.below(10)))
    const figures = [71_001, 71_002, 71_003, 71_004]
    for (const figure of figures) {
      const at = random.below(lines.length)
      lines[at] = lines[at].split(' ').toSpliced(random.below(8), 0, figure).join(' ')
    }
    const { text } = await compare(prose.join('\n'), lines.join('\n'))
    for (const figure of figures) expect(text).toContain(String(figure))
  }
})
