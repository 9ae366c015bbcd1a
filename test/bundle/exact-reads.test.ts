import { expect, test } from 'vitest'
import { errorOf, startPlugin, startSite } from '../support/fixtures.ts'
import { makeXlsx } from '../support/make-office.ts'
import { addScannedPage, addTextPage, drawPdf } from '../support/make-pdf.ts'
import { proseLines } from '../support/material.ts'
import { hostError } from '../support/plugin-host.ts'

const config = { exactReads: true }
const rowsOf = (page) => page.split('\n').filter((row) => /^\d+: /.test(row))

async function readToEnd(host, args) {
  const pages = []
  for (let next = args; next; next = JSON.parse(/Continue with: (\{.*\})$/.exec(pages.at(-1))?.[1] ?? 'null')) {
    pages.push(await host.call('squeeze_read', next))
    expect(Buffer.byteLength(pages.at(-1))).toBeLessThanOrEqual(30_000)
    expect(pages.at(-1).split('\n').length).toBeLessThanOrEqual(2000)
  }
  return pages
}

test('comes and goes with its switch', async () => {
  const host = await startPlugin()
  await host.configure(config)
  expect([...host.tools.keys()]).toEqual(['squeeze', 'squeeze_read'])
  await host.configure({ exactReads: false })
  expect([...host.tools.keys()]).toEqual(['squeeze'])
})

test.each([
  ['many short lines', 'x\n\n'.repeat(3000).concat('end')],
  ['Windows line ends', proseLines(70_000).join('\r\n')],
  ['lines too long to show', `start\n${'汉字😀'.repeat(12_000)}\n\n${'a'.repeat(61_000)}\n12: end`],
])('following the continuation through %s yields every character once', async (_name, text) => {
  const host = await startPlugin({ config, files: { 'a.txt': text } })
  const pages = await readToEnd(host, { file: 'a.txt' })
  const lines = []
  for (const row of pages.flatMap(rowsOf)) {
    const index = Number.parseInt(row, 10) - 1
    lines[index] = (lines[index] ?? '') + row.slice(row.indexOf(': ') + 2)
  }
  expect(pages.length).toBeGreaterThan(2)
  expect(pages.every((page) => page.isWellFormed())).toBe(true)
  expect(lines.join('\n')).toBe(text)
  expect(host.requests).toEqual([])
})

test('shows every mention of a name once, across continuations', async () => {
  const lines = proseLines(400_000).map((line, index) => (index % 7 === 0 ? `${line} Heron` : line))
  const host = await startPlugin({ config, files: { 'a.txt': lines.join('\n') } })
  const numbers = (await readToEnd(host, { file: 'a.txt', find: 'heron', lines: '1-2100' }))
    .flatMap(rowsOf)
    .map((row) => Number.parseInt(row, 10))
  expect(numbers).toEqual(
    [...lines.keys()].filter((index) => index < 2096 && [5, 6, 0, 1, 2].includes(index % 7)).map((index) => index + 1),
  )
})

test('shows the page that CHECKED names, under a header with the scanned pages', async () => {
  const pdf = await drawPdf((each) => {
    addTextPage(each, 'Nothing here')
    addScannedPage(each)
    addTextPage(each, 'The fare is 42 crowns')
  })
  const host = await startPlugin({ config, files: { 'r.pdf': pdf }, reply: () => 'The fare is 42.' })
  expect((await host.squeeze({ file: 'r.pdf' })).status).toContain('page 3 (42 in "The fare is 42 crowns")')
  expect(await host.call('squeeze_read', { file: 'r.pdf', pages: 3 })).toBe(
    'squeeze_read: r.pdf | PDF | 3 pages | 2 lines on the pages asked for | showing page 3\n\n1: [page 3]\n2: The fare is 42 crowns\n\n(End.)',
  )
  expect(await host.call('squeeze_read', { file: 'r.pdf' })).toMatch(/^squeeze_read: .*not shown: page 2 \(a picture/)
})

test('outlines headings, sheets and top-level definitions', async () => {
  const files = {
    'a.md': '# Title\ntext\n```\n# comment\n```\nPart\n----\n### Last',
    'a.py': '# comment\nimport os\nclass Boat:\n    def row(self): pass\nasync def main():',
    'a.ts': 'import x from "x"\nexport const a = 1\n  const b = 2\nexport default async function run() {}',
    'a.c': '#include <a.h>\nstatic int add(int a, int b) {\n  return a;\n}\nint other(void);',
    'a.xlsx': makeXlsx({ Fares: [['a', 1]], Routes: [['b', 2]] }),
  }
  const host = await startPlugin({ config, files })
  const outline = async (file) => rowsOf(await host.call('squeeze_read', { file, outline: 'true' }))
  expect(await outline('a.md')).toEqual(['1: # Title', '6: Part', '8: ### Last'])
  expect(await outline('a.py')).toEqual(['3: class Boat:', '5: async def main():'])
  expect(await outline('a.ts')).toEqual(['2: export const a = 1', '4: export default async function run() {}'])
  expect(await outline('a.c')).toEqual(['2: static int add(int a, int b) {'])
  expect(await outline('a.xlsx')).toEqual(['1: ## Fares', '6: ## Routes'])
})

test('keeps to the same file and address rules', async () => {
  const site = await startSite({ '/docs/a': '<p>See <a href="../x">this</a>.</p>' })
  const host = await startPlugin({ config, files: { 'secret.txt': hostError('FS_SANDBOX_DENIED') } })
  const url = `${site.origin}/docs/a`
  expect(await host.call('squeeze_read', { url, links: true })).toContain(`1: See [this](${site.origin}/x).`)
  await expect(host.call('squeeze_read', { file: 'secret.txt' })).rejects.toThrow(errorOf('ACCESS DENIED'))
  await expect(host.call('squeeze_read', { url, prompt: 'x' })).rejects.toThrow(errorOf('REQUEST PROBLEM', 'outline'))
  await host.configure({ privateAddresses: 'refuse' })
  await expect(host.call('squeeze_read', { url })).rejects.toThrow(errorOf('ACCESS DENIED'))
})

test("lists a folder's files, and shows each line of them once across continuations", async () => {
  const files = Object.fromEntries([1, 2, 3].map((seed) => [`docs/${seed}.txt`, proseLines(25_000, seed).join('\n')]))
  const host = await startPlugin({ config, files: { ...files, 'docs/.env': 'TOKEN=1', 'docs/4.txt': 'Zeppelin' } })
  expect(await host.call('squeeze_read', { file: 'docs', outline: true })).toMatch(
    /^squeeze_read: docs \| read 4 files; left out: 1 likely.*\n\ndocs\/1\.txt \| text \| 25,\d+ chars\n(?:docs.*\n){3}\n\(End/,
  )
  const rows = (await readToEnd(host, { file: 'docs' })).flatMap(rowsOf)
  expect(rows.map((row) => row.replace(/^\d+: /, '')).join('\n')).toBe([...Object.values(files), 'Zeppelin'].join('\n'))
  expect(await host.call('squeeze_read', { file: 'docs/*', find: 'zeppelin' })).toMatch(
    /3 with no match.*\n\n==> docs\/4\.txt <==\n1: Zeppelin\n/,
  )
})
