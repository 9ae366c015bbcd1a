import { expect, test } from 'vitest'
import { errorOf, startPlugin, startSite } from '../support/fixtures.ts'
import { makeZip } from '../support/make-office.ts'
import { makePdf } from '../support/make-pdf.ts'
import { makeScreenshot } from '../support/make-scan.ts'
import { respond } from '../support/site.ts'

const WORDS = ['Apples', 'Pears', 'Plums', 'Figs', 'Limes', 'Dates', 'Melons']
const pdf = await makePdf(WORDS.slice(0, 4))
const text = 'Limes\nDates\nMelons\n'
const files = {
  'a.pdf': pdf,
  'dir/说明 1.txt': text,
  'b.txt': text,
  'b.txt#lines=3': 'Apples\nPears\n',
  'a.zip': makeZip({ 'x.pdf': pdf, 'y.txt': text, 'y.txt#lines=1': 'Figs\nPlums\n' }),
}
const sent = (host) => host.requests.at(-1).text
const wordsIn = (shown) => WORDS.filter((word) => shown.includes(word)).join(' ')

test('an ending selects from its source alone', async () => {
  const host = await startPlugin({ files, config: { exactReads: true } })
  for (const [args, words] of [
    [{ file: 'a.pdf#pages=1,4' }, 'Apples Figs'],
    [{ file: 'a.pdf#pages=2-4&lines=1-2' }, 'Pears'],
    [{ file: '@"dir/说明 1.txt#lines=-2"' }, 'Dates Melons'],
    [{ file: 'a.zip/x.pdf#pages=3' }, 'Plums'],
    [{ file: 'a.zip/y.txt#lines=2' }, 'Dates'],
    [{ file: 'b.txt#lines=3' }, 'Apples Pears'],
    [{ file: 'a.zip/y.txt#lines=1' }, 'Plums Figs'],
    [{ file: 'a.pdf#pages=2', pages: '1' }, 'Pears'],
    [{ file: 'b.txt#lines=2', lines: '1' }, 'Dates'],
  ]) {
    await host.squeeze(args)
    expect(wordsIn(sent(host)), args.file).toBe(words)
    expect(wordsIn(await host.call('squeeze_read', args)), args.file).toBe(words)
  }
  await host.squeeze({ files: ['b.txt#lines=1', 'dir/说明 1.txt'], lines: '3' })
  expect(wordsIn(sent(host))).toBe('Limes Melons')
  await host.squeeze({ files: ['dir/说明 1.txt#lines=1', 'dir'] })
  expect(wordsIn(sent(host))).toBe('Limes Dates Melons')
})

test('two selections of one file are two sources, each told to be an extract', async () => {
  const host = await startPlugin({
    files: { 'a.pdf': await makePdf(['Apples', 'Pears', 'Plums cost 4,170']) },
    reply: () => 'They cost 4,170.',
  })
  const { status } = await host.squeeze({ files: ['a.pdf#pages=1', 'a.pdf#pages=3'] })
  expect(wordsIn(sent(host))).toBe('Apples Plums')
  expect(sent(host)).toContain('"a.pdf#pages=1" is only an extract: pages 1.')
  expect(status).toMatch(/CHECKED: .*a\.pdf#pages=3 page 3/)
})

test('an address keeps an ending and loses any other fragment', async () => {
  const site = await startSite({ '/a.pdf': respond(200, { 'content-type': 'application/pdf' }, pdf) })
  const host = await startPlugin()
  const url = `${site.origin}/a.pdf`
  await host.squeeze({ urls: [`${url}#pages=1`, `<${url}#pages=4>`] })
  expect(wordsIn(sent(host))).toBe('Apples Figs')
  await host.squeeze({ url: `${url}#page=2` })
  expect(wordsIn(sent(host))).toBe('Apples Pears Plums Figs')
  await expect(host.squeeze({ url: `${url}#pages=0` })).rejects.toThrow(errorOf('REQUEST PROBLEM', '#pages=0'))
})

test('refuses an ending that cannot be followed', async () => {
  const host = await startPlugin({ files })
  for (const [args, pattern] of [
    [{ files: ['b.txt', 'a.pdf#pages=5-3'] }, 'a.pdf#pages=5-3'],
    [{ file: 'a.zip/y.txt#lines=' }, 'y.txt#lines=.*usable range'],
    [{ file: 'a.pdf#pages=1&pages=2' }, 'usable range'],
    [{ file: 'a.pdf#pages=9' }, 'a.pdf#pages=9 has only 4 pages'],
    [{ file: 'dir#lines=1' }, 'Name each file'],
    [{ file: '*.pdf#pages=1' }, 'Name each file'],
    [{ file: 'a.zip#lines=1' }, 'Name one, such as'],
    [{ files: ['a.pdf', 'b.txt'], lines: '1' }, '#lines=200-400'],
  ])
    await expect(host.squeeze(args)).rejects.toThrow(errorOf('REQUEST PROBLEM', pattern))
  expect(host.requests).toHaveLength(0)
})

test('reads the pictures that a glob names by extension, within the limit and the rules', async () => {
  const key = ['AKIA', 'HTRE', 'MKHT', 'REMK', 'HTRE'].join('')
  const other = await makeScreenshot(['The harbour closes in winter.'])
  const pictures = {
    'png/.gitignore': 'a.png\n',
    'png/a.png': other,
    'png/b.PNG': await makeScreenshot(['The ferry company thanks you for your payment.', `The key is ${key} for now.`]),
    'png/c.png': other,
    'png/note.txt': text,
  }
  const host = await startPlugin({ files: pictures, config: { ocrPages: 1 } })
  const { status } = await host.squeeze({ file: '**/*.{png,jpg}' })
  expect(sent(host)).toContain('The ferry company')
  expect(sent(host)).not.toMatch(new RegExp(`harbour|${key}`))
  expect(status).toContain('masked 1 credential')
  expect(status).toContain('1 scanned and not read by OCR (png/c.png)')
  expect(status).toContain('1 ignored by git')
  for (const file of ['png', 'png/*', 'png/*.*', '**/*.???']) {
    expect((await host.squeeze({ file })).status).toContain('3 pictures that OCR reads only if named')
    expect(sent(host)).not.toContain('ferry')
  }
})
