import { expect, test } from 'vitest'
import { errorOf, startPlugin, startSite } from '../support/fixtures.ts'
import { proseLines } from '../support/material.ts'
import { respond } from '../support/site.ts'

const FIELDS = ['number', 'total']
const invoices = {
  'd/a.txt': 'Invoice number: INV-1041\nTotal: 1,204.50',
  'd/b.txt': 'Invoice number: INV-1042\nTotal: 310.25',
  'd/c.txt': 'Invoice number: INV-1043\nNothing to pay.',
}
const copying = ({ text }) =>
  `- **Number**: ${/INV-\d+/.exec(text)[0]}\n- total: ${/Total: (.*)/.exec(text)?.[1] ?? 'not stated'}`

test('gives a row for each document, and a query can add them up', async () => {
  const host = await startPlugin({ files: invoices, reply: copying })
  const { answer, status } = await host.squeeze({ file: 'd', fields: 'number, total' })
  expect(answer.split('\n').slice(2)).toEqual([
    '| d/a.txt | INV-1041 | 1,204.50 |',
    '| d/b.txt | INV-1042 | 310.25 |',
    '| d/c.txt | INV-1043 | — |',
  ])
  expect(status).toMatch(/^squeeze: ok [\s\S]*\nROWS: 3 of 3 documents got a row\nCHECKED: 5 of 5/)
  const summed = await host.squeeze({ file: 'd', fields: FIELDS, sql: 'SELECT sum(total) s FROM t' })
  expect(summed.answer).toBe('| s |\n|---|\n| 1514.75 |')
})

test('too many documents and a misspelt column are refused before any model is asked', async () => {
  const host = await startPlugin({ files: invoices, config: { maxRows: 2 } })
  await expect(host.squeeze({ file: 'd', fields: FIELDS })).rejects.toThrow(errorOf('TOO BIG', '3 documents'))
  await expect(host.squeeze({ file: 'd/a.txt', fields: FIELDS, sql: 'SELECT "totl" FROM t' })).rejects.toThrow(
    errorOf('REQUEST PROBLEM', '"total"'),
  )
  expect(host.requests).toEqual([])
})

test("a failed document costs its row, and another document's figure is doubted", async () => {
  const reply = ({ text }) =>
    text.includes('1043') ? 'Lovely weather.' : `number: ${/INV-\d+/.exec(text)[0]}\ntotal: 1,204.50`
  const host = await startPlugin({ files: invoices, reply })
  const { status, report } = await host.squeeze({ file: 'd', fields: FIELDS })
  expect(status).toMatch(/^squeeze: PARTIAL READ[\s\S]*\nROWS: 2 of 3 .*failed: d\/c.txt/)
  expect(status).toMatch(/\n(?:UNVERIFIED|CONTRADICTED): .*1,204.50.*d\/b.txt/)
  expect(report.claims.filter(({ verdict }) => verdict !== 'found').map(({ cell }) => cell)).toEqual([
    { row: 2, column: 2 },
  ])
})

const terms = (notice) => proseLines(60_000).toSpliced(300, 0, `The notice period is ${notice} days.`).join('\n')

test('reads only what changed, in the order written, and locates each quote on its side', async () => {
  const site = await startSite({ '/old.txt': respond(200, { 'content-type': 'text/plain' }, terms(30)) })
  const reply = () => 'It was "The notice period is 30 days" and is now "The notice period is 45 days".'
  const host = await startPlugin({ files: { 'new.txt': terms(45) }, reply })
  const { status } = await host.squeeze({ url: `${site.origin}/old.txt`, file: 'new.txt', diff: true })
  expect(host.requests[0].text.length).toBeLessThan(3000)
  expect(status).toMatch(/^squeeze: ok .*\nDIFF: 1 passage changed, 0 added, 0 removed, from \S+old.txt to new.txt\n/)
  expect(status).toMatch(/\nCHECKED: 2 of 2 .*old.txt line 301 .*new.txt line 301/)
})

test('asks no model about equal, unrelated or too many documents', async () => {
  const other = Array.from({ length: 400 }, (_, n) => `第${n}条 船舶应当在港口登记。`).join('\n')
  const host = await startPlugin({
    files: { 'a.txt': terms(30), 'b.txt': terms(30).replaceAll(' the ', '\nthe '), 'c.txt': other },
  })
  const diff = (files, more) => host.squeeze({ files, diff: true, ...more })
  expect(await diff(['a.txt', 'b.txt'])).toMatchObject({
    answer: expect.stringContaining('Nothing differs'),
    status: expect.stringMatching(/^squeeze: ok \| no model/),
  })
  await expect(diff(['a.txt', 'c.txt'])).rejects.toThrow(errorOf('SOURCE PROBLEM', 'share almost no text'))
  await expect(diff(['a.txt', 'gone.txt'])).rejects.toThrow(errorOf('SOURCE PROBLEM', 'gone.txt does not exist'))
  await expect(diff(['a.txt', 'b.txt', 'c.txt'])).rejects.toThrow(errorOf('REQUEST PROBLEM', 'two documents'))
  await expect(diff(['a.txt', 'b.txt'], { sql: 'SELECT 1' })).rejects.toThrow(errorOf('REQUEST PROBLEM', '`sql`'))
  expect(host.requests).toEqual([])
})
