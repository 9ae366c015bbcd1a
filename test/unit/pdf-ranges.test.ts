import { expect, test } from 'vitest'
import { unpackText } from '../../src/documents/document.ts'
import '../../src/formats/pdf/engine.ts'
import { withPdf } from '../../src/formats/pdf/open-pdf.ts'
import { loadingJobs } from '../../src/loading/jobs.ts'
import { convertInRanges } from '../../src/loading/page-ranges.ts'
import { assets } from '../support/assets.ts'
import { drawPdf } from '../support/make-pdf.ts'

const bytes = await drawPdf((pdf) => {
  for (let page = 1; page <= 45; page++) pdf.addPage().text(`Leaf ${page}`, { link: 'https://example.com/' })
  pdf.file(Buffer.from('Listed'), { name: 'note.txt' })
  pdf.fileAnnotation(10, 10, 20, 20, { src: Buffer.from('Pinned'), name: 'pinned.txt' })
})

async function open(only, onProgress = () => {}, links = false, file = bytes) {
  const [jobs, names] = [loadingJobs(assets), []]
  let last = Promise.resolve()
  // As in a worker process, one job runs at a time.
  function run(name, input, _signal, known) {
    names.push(name)
    last = last.then(() => jobs[name](input, known?.onStep ?? (() => {})))
    return last
  }
  const request = { inputs: [{ bytes: file, name: 'a.pdf', isNamed: true, only }], links }
  const [entries] = await convertInRanges({ run }, request, new AbortController().signal, onProgress)
  return { names, texts: Object.fromEntries(entries.map(({ path, document }) => [path, unpackText(document.utf8)])) }
}

test('a long PDF with a file pinned to a page is converted once, in ranges', async () => {
  const { names, texts } = await open()
  expect(texts).toEqual({ '': expect.stringContaining('Leaf 45'), 'note.txt': 'Listed', 'pinned.txt': 'Pinned' })
  expect(names.join()).toMatch(/^convert(,readRange)+,assemble$/)
})

test('the pages of a short PDF are read after its large attachment has found room, in one job', async () => {
  const note = 'The ferry leaves at nine.\n'.repeat(200_000)
  const file = await drawPdf((pdf) => {
    for (let page = 1; page <= 3; page++) pdf.addPage().text(`Leaf ${page}`)
    pdf.file(Buffer.from(note), { name: 'note.txt' })
  })
  const { names, texts } = await open(undefined, undefined, false, file)
  expect(names).toEqual(['convert', 'readRange', 'assemble'])
  expect(texts[''].match(/Leaf \d/g)).toEqual(['Leaf 1', 'Leaf 2', 'Leaf 3'])
  expect(texts['note.txt'].trim() === note.trim()).toBe(true)
})

test('a long PDF shows the addresses of its links only when asked', async () => {
  expect((await open()).texts['']).not.toContain('example.com')
  expect((await open(undefined, undefined, true)).texts['']).toContain('[Leaf 45](https://example.com/)')
})

test('counts each page of a long PDF once, as it is read', async () => {
  const told = []
  await open(undefined, (progress) => told.push(progress))
  expect(told).toEqual(Array.from({ length: 45 }, (_, index) => ({ stage: 'pages', done: index + 1, total: 45 })))
})

test('a file pinned to a long PDF is read by its own path, without the pages', async () => {
  expect(await open('pinned.txt')).toEqual({ names: ['convert'], texts: { 'pinned.txt': 'Pinned' } })
})

test("a page's annotations are listed without extracting its text", async () => {
  const [link] = await withPdf(bytes, assets, async ({ pdf }) => (await pdf.getPage(1)).getAnnotations())
  expect(link.url).toBe('https://example.com/')
  expect(link).not.toHaveProperty('overlaidText')
})
