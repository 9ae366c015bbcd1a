import { expect, test } from 'vitest'
import { errorOf, startPlugin, startSite } from '../support/fixtures.ts'
import { makePdf } from '../support/make-pdf.ts'
import { model } from '../support/plugin-host.ts'
import { pageSaying } from '../support/site.ts'

const files = { 'a.txt': 'Apples are red.', 'b.txt': 'Bananas are yellow.', '[c].txt': 'Cherries are dark.' }

test('takes arguments as models really send them', async () => {
  const host = await startPlugin({ files })
  for (const [args, shown] of [
    [{ file_path: 'a.txt' }, ['Apples']],
    [{ path: 'a.txt' }, ['Apples']],
    [{ filePath: ' a.txt ' }, ['Apples']],
    [
      { file: 'a.txt', url: null, urls: [], files: '', pages: '', lines: null, find: '', model: '', links: 'false' },
      ['Apples'],
    ],
    [{ files: '["a.txt", "b.txt"]' }, ['Apples', 'Bananas']],
    [{ files: "['a.txt', 'b.txt']", urls: '[]' }, ['Apples', 'Bananas']],
    [{ files: 'b.txt', file: 'a.txt', split: 'true' }, ['Apples', 'Bananas']],
    [{ files: ['a.txt', './a.txt', '/work/a.txt', null], lines: 1 }, ['Apples']],
    [{ files: '[c].txt', model: 'QUICK' }, ['Cherries']],
  ]) {
    await host.squeeze(args)
    expect(host.requests.at(-1).text.match(/Apples|Bananas|Cherries/g), JSON.stringify(args)).toEqual(shown)
  }
})

test('takes an address with no scheme, spaces or other letters, and reads it once', async () => {
  const site = await startSite({ '/über uns': pageSaying('We mend boats.') })
  const host = await startPlugin()
  const { status } = await host.squeeze({
    url: `127.0.0.1:${site.port}/über uns`,
    urls: [`${site.origin}/%C3%BCber%20uns#team`],
  })
  expect(status).toMatch(/^squeeze: ok/)
  expect(site.requests).toHaveLength(1)
})

test('takes a number for pages, and counts lines in the text that pages leaves', async () => {
  const host = await startPlugin({ files: { 'r.pdf': await makePdf(['One', 'Two\nTwo and a half', 'Three']) } })
  await host.squeeze({ file: 'r.pdf', pages: 2 })
  expect(host.requests[0].text).toContain('>\n[page 2]\nTwo\nTwo and a half\n\n</source')
  await host.squeeze({ file: 'r.pdf', pages: '2-', lines: '3' })
  expect(host.requests[1].text).toContain('>\n[page 2]\nTwo and a half\n\n</source')
})

test('says what is wrong with a request, and asks no model', async () => {
  const host = await startPlugin({ files: { ...files, 'r.pdf': await makePdf(['One']) }, config: { maxUrls: 2 } })
  for (const [args, pattern] of [
    [{ file: 'a.txt', prompt: '  ' }, '`prompt` is missing'],
    [{ file: 'a.txt', prompt: { text: 'x' } }, '`prompt` must be text'],
    [{}, 'nothing to read'],
    [
      { file: 'a.txt', query: 'x' },
      '"query".*prompt, url, urls, file, files, search, pages, lines, find, links, sql, fields, diff.* and split',
    ],
    [{ file: 'a.txt', model: 'slow' }, 'Use quick'],
    [{ file: 'a.txt', links: 'perhaps' }, 'true or false'],
    [{ file: 'r.pdf', pages: '3-1' }, '`pages` must be'],
    [{ file: 'r.pdf', pages: '2' }, 'only 1 page'],
    [{ file: 'a.txt', pages: '1' }, 'only a PDF'],
    [{ file: 'a.txt', lines: '5-9' }, 'only 1 line'],
    [{ files: ['a.txt', 'b.txt'], lines: '1' }, 'single source'],
    [{ files: Object.keys(files) }, '3 sources are over the limit of 2'],
    [{ url: 'file:///etc/hosts' }, 'not an http or https'],
    [{ url: 'not an address' }, 'not a web address'],
    [{ url: 'http://me:secret@127.0.0.1/' }, '"http://…@127.0.0.1/" holds a user name'],
  ]) {
    await expect(host.squeeze(args)).rejects.toThrow(errorOf('REQUEST PROBLEM', pattern))
  }
  await expect(host.call('squeeze', '{"prompt": ')).rejects.toThrow(errorOf('REQUEST PROBLEM', 'JSON object'))
  expect(host.requests).toEqual([])
})

test('ignores a thinking level from the agent, with a note', async () => {
  const host = await startPlugin({ files, config: { models: [model('quick', { reasoningEffort: 'low' })] } })
  const { status } = await host.squeeze({ file: 'a.txt', effort: 'high', thinking: true, reasoning_effort: null })
  expect(status).toMatch(/ \| thinking low\nNote: ignored effort and thinking: only the user/)
  expect(host.requests[0].reasoningEffort).toBe('low')
})
