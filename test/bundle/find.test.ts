import { expect, test } from 'vitest'
import { startPlugin } from '../support/fixtures.ts'

const start = (files) => startPlugin({ config: { exactReads: true }, files })
const numbersOf = (page) => [...page.matchAll(/^(\d+): /gm)].map((match) => Number(match[1]))
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index + 1))
const sent = (host) => JSON.stringify(host.requests.at(-1))

test('a list matches any item, and each matching line counts once, in a file or a folder', async () => {
  const host = await start({ 'd/a.txt': 'heron and Crane\nnone\ncrane crane\n', 'd/b.txt': 'heron\n', 'd/c.txt': 'x' })
  const find = ['heron', 'crane', '', null]
  expect(await host.call('squeeze_read', { file: 'd/a.txt', find })).toContain('FOUND: 2 matching lines')
  expect(await host.call('squeeze_read', { file: 'd', find })).toContain('FOUND: 3 matching lines')
  await expect(host.squeeze({ file: 'd', find: ['emu', 'kiwi'] })).rejects.toThrow('no match for "emu" or "kiwi"')
  await expect(host.squeeze({ file: 'd', find: [{}] })).rejects.toThrow('REQUEST PROBLEM')
  for (const unused of [null, '', []])
    expect(await host.call('squeeze_read', { file: 'd/a.txt', find: unused })).not.toContain('FOUND')
})

test.each([
  ['["a","b"]', 'x = ["a","b"]'],
  ['[]', 'x = []'],
  [' a ', 'just a word'],
  ['ÉCOLE', '{"n":"\\u00e9cole"}'],
  ['привет', '{"n":"\\u041F\\u0440\\u0438\\u0432\\u0435\\u0442"}'],
  ['好😀', '{"n":"\\u597d\\uD83D\\ude00"}'],
  ['\\u00e9', '{"n":"\\u00e9"}'],
  ['error: disk', '\x1b[1;31merror\x1b[0m: disk'],
  ['error: disk', '{"log":"\\u001b[31merror\\u001b[0m: disk"}'],
])('%j finds only %j', async (find, line) => {
  for (const file of ['a.txt', 'a.js']) {
    const host = await start({ [file]: `a\nb\n${line}\nab\n` })
    expect(await host.call('squeeze_read', { file, find })).toContain('FOUND: 1 matching line\n')
  }
})

test('colour codes are dropped, and the lines keep their numbers', async () => {
  const host = await start({ 'out.txt': '\x1b[32mok\x1b[0m\n\x1b[0m\nend\n\x1b[0m' })
  expect(await host.call('squeeze_read', { file: 'out.txt' })).toContain('4 lines\n\n1: ok\n2: \n3: end\n4: \n')
})

const frames = (make) => times(12, make)
const python = ['Traceback (most recent call last):', ...frames((n) => `  File "a.py", line ${n}, in f`)]
const java = frames((n) => `\tat a.B.c(B.java:${n})`)
const go = frames((n) => [`main.f${n}()`, `\t/a/b.go:${n} +0x1d`]).flat()
const chain = 'During handling of the above exception, another exception occurred:'

test.each([
  ['Python', [...python, 'KeyError: needle', '', chain, '', ...python, 'OSError: full']],
  ['Java', ['a.b.BadException: x', ...java, 'Caused by: a.b.Worse: needle', ...java, '\t... 3 more']],
  ['Go', ['panic: needle', '', 'goroutine 1 [running]:', ...go, 'exit status 2']],
])('a match brings a whole %s trace, in a log or in prose', async (_name, trace) => {
  for (const make of [(n) => `2025-01-02 10:00:00 INFO step ${n}`, (n) => `INFO step ${n}`, (n) => `Words ${n}.`]) {
    const host = await start({ 'a.txt': [...times(400, make), ...trace, ...times(400, make)].join('\r\n') })
    const numbers = numbersOf(await host.call('squeeze_read', { file: 'a.txt', find: 'needle' }))
    expect(numbers).toEqual(expect.arrayContaining(times(trace.length, (n) => 400 + n)))
    expect(numbers.length).toBeLessThan(trace.length + 5)
  }
})

test('indented code is no record', async () => {
  const host = await start({ 'a.py': ['def needle():', ...times(30, (n) => `    x = ${n}`)].join('\n') })
  expect(numbersOf(await host.call('squeeze_read', { file: 'a.py', find: 'needle' }))).toEqual([1, 2, 3])
})

test('a negative `lines` is the end of a file', async () => {
  const host = await start({ 'a.txt': `${times(5000, (n) => `row ${n}`).join('\n')}\n`, 'b.txt': 'one\ntwo' })
  const read = (args) => host.call('squeeze_read', { file: 'a.txt', ...args })
  for (const lines of ['-2', -2]) expect(numbersOf(await read({ lines }))).toEqual([4999, 5000])
  expect(numbersOf(await read({ file: 'b.txt', lines: '-200' }))).toEqual([1, 2])
  const first = await read({ lines: '-3000', find: ['row', 'x'] })
  const next = JSON.parse(/Continue with: (.*)$/.exec(first)[1])
  expect(next).toMatchObject({ lines: '-3000', find: ['row', 'x'] })
  expect(numbersOf(first + (await read(next)))).toEqual(times(3000, (n) => 2000 + n))
  await host.squeeze({ file: 'a.txt', lines: -200 })
  expect(sent(host)).toContain('the last 200 lines')
  expect(sent(host)).toContain('row 4801')
  expect(sent(host)).not.toContain('row 4800')
  for (const args of [{ pages: '-2' }, { lines: '-0' }, { lines: '1-3,-2' }])
    await expect(read(args)).rejects.toThrow('REQUEST PROBLEM')
})
