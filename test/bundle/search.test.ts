import { expect, test } from 'vitest'
import { errorOf, startPlugin } from '../support/fixtures.ts'
import { makePdf } from '../support/make-pdf.ts'
import { isForNotes, logLines, proseLines } from '../support/material.ts'

const windows = { quick: { window: 8192 } }
const pageOf = (seed, line = '') => [line, ...proseLines(1500, seed)].join('\n')
const pagesSent = ({ text }) => [...text.matchAll(/^\[page (\d+)\]$/gm)].map(([, page]) => Number(page))
const CRASH =
  '2023-11-14T23:00:00.000Z FATAL pool exhausted\nTraceback (most recent call last):\n  File "db.py", line 9\nTimeoutError: no slot'

test('answers in one request from the whole pages that hold the phrases, in order', async () => {
  const pages = Array.from({ length: 40 }, (_, page) => pageOf(page))
    .with(30, pageOf(30, 'Statement of Cash\nFlows: 4,120 crowns.'))
    .with(5, pageOf(5, 'Dredging cost 900 crowns.'))
    .with(12, pageOf(12, 'Cash is kept where the tide flows.'))
  const host = await startPlugin({ files: { 'r.pdf': await makePdf(pages) }, windows })
  const { status } = await host.squeeze({ file: 'r.pdf', search: '["statements of cash flows", "dredging"]' })
  expect(host.requests.map(pagesSent)).toEqual([[6, 13, 31]])
  expect(host.requests[0].text).toContain(proseLines(1500, 30).at(-1).slice(-12))
  expect(host.requests[0].text).toContain('a selection of its passages')
  expect(status).toMatch(/^squeeze: PARTIAL READ \(.*best match `search`.*\nPARTS: read 1 of \d+; unread/)

  await expect(host.squeeze({ file: 'r.pdf' })).rejects.toThrow(errorOf('TOO BIG', 'You can set `search`.*`split`'))
  expect((await host.squeeze({ file: 'r.pdf', pages: '1-2', search: 'dredging' })).status).toMatch(
    /^squeeze: ok[^\n]*$/,
  )
  expect((await host.squeeze({ file: 'r.pdf', search: ['zeppelin'] })).status).toContain('nothing matched `search`')
})

test.each([
  ['数据库连接', '主库的数据库\n连接在凌晨中断。'],
  ['ข้ามฟาก', 'วันนี้เรือข้ามฟากงดให้บริการ'],
  ['отмена парома', 'Об отмене паромов сообщили утром.'],
  ['max retries', 'const maxRetries = 3'],
])('finds %j among the files of a folder', async (phrase, line) => {
  const files = Object.fromEntries(
    Array.from({ length: 30 }, (_, index) => [`docs/${index}.txt`, pageOf(index, index === 17 ? line : '')]),
  )
  const host = await startPlugin({ files, windows })
  await host.squeeze({ file: 'docs', search: [phrase] })
  expect(host.requests[0].text.match(/name=".*"/g)).toEqual(['name="docs/17.txt"'])
  expect(host.requests[0].text).toContain(files['docs/17.txt'])
})

test('sends the rows of a long table under its heading and header', async () => {
  const rows = Array.from({ length: 2000 }, (_, row) => `| ${row === 1500 ? 'Heron' : `Boat ${row}`} | ${row * 3} |`)
  const host = await startPlugin({
    files: { 'a.md': ['## Fares in 2025', '', '| Boat | Fare |', '|---|---|', ...rows].join('\n') },
    windows,
  })
  await host.squeeze({ file: 'a.md', search: ['heron'] })
  expect(host.requests[0].text).toMatch(/## Fares in 2025\n[\s\S]*\| Boat \| Fare \|\n[\s\S]*\| Heron \| 4500 \|/)
})

test('selects again where the model finds the first selection too long', async () => {
  const reply = ({ text }) =>
    text.length > 9000 ? { failure: { code: 'CONTEXT_WINDOW_EXCEEDED', message: 'long' } } : 'Found.'
  const host = await startPlugin({ files: { 'a.txt': proseLines(40_000).join('\n') }, reply })
  expect((await host.squeeze({ file: 'a.txt', search: ['harbour'] })).answer).toBe('Found.')
})

test.each([{ split: true }, { search: ['went down'] }])(
  'folds a long log, and shows its one crash whole (%j)',
  async (how) => {
    const lines = logLines(2_000_000).with(9000, CRASH)
    const host = await startPlugin({
      files: { 'a.log': lines.join('\n') },
      windows,
      reply: () => 'It says "TimeoutError: no slot".',
    })
    const { status } = await host.squeeze({ file: 'a.log', prompt: 'Why did the service go down?', ...how })
    const [{ text }, ...others] = host.requests
    expect(text).toContain(`[lines 8998-9004]\n${lines.slice(8997, 9001).join('\n')}\n`)
    expect(text).toMatch(/INFO .*\n\[[\d,]{5} like this, the last at line \d+\. .*worker-\d+ \(\d+\).*\]\n\[line/)
    expect(others.filter(isForNotes)).toEqual([])
    expect(status).toMatch(/\nPARTS: .*[\d,]{6} log lines folded.*\nCHECKED: .*line 9004 /)
  },
)

test('finds an id among the lines that are folded', async () => {
  const lines = logLines(500_000)
  const [id] = /(?<=id=)\w+/.exec(lines[3000])
  const host = await startPlugin({ files: { 'a.log': lines.join('\n') }, windows })
  await host.squeeze({ file: 'a.log', search: [id] })
  expect(host.requests[0].text).toContain(`[line 3001]\n${lines[3000]}`)
})

test('spreads the parts evenly for a summary or another language, and gives each question the same parts', async () => {
  const host = await startPlugin({
    files: { 'a.txt': proseLines(400_000).join('\n') },
    windows,
    config: { maxParts: 4 },
  })
  const partsFor = async (prompt) => {
    expect((await host.squeeze({ file: 'a.txt', prompt, split: true })).status).toMatch(
      /^squeeze: PARTIAL READ \([^|]*spread evenly/,
    )
    return host.requests
      .splice(0)
      .filter(isForNotes)
      .map(({ system, text }) => system + text.replace(prompt, ''))
  }
  const parts = await partsFor('Summarise this book.')
  expect(parts[0]).toMatch(/summarise this part in at most \d+ words/)
  const tenths = parts.flatMap((text) =>
    [...text.matchAll(/^\[lines (\d+)/gm)].map(([, line]) => Math.floor(line / 510)),
  )
  expect(new Set(tenths).size).toBeGreaterThanOrEqual(9)
  expect(await partsFor('这里面谁在冬天去了港口，又是为了什么缘故？')).toEqual(parts)
})

test('gives no summary from no notes, and warns where a look-up gave none', async () => {
  const host = await startPlugin({ files: { 'a.txt': proseLines(30_000).join('\n') }, windows, reply: () => 'NOTHING' })
  await expect(host.squeeze({ file: 'a.txt', split: true, prompt: '总结这本书' })).rejects.toThrow(errorOf('NO ANSWER'))
  expect((await host.squeeze({ file: 'a.txt', split: true })).status).toContain('WARNING: the helper found nothing')
})
