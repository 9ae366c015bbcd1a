import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { errorOf, startPlugin } from '../support/fixtures.ts'
import { addScannedPage, addTextPage, drawPdf, makePdf } from '../support/make-pdf.ts'
import { addPicturePage, makeScreenshot } from '../support/make-scan.ts'

const RECEIPT = [
  'The ferry company thanks you for your payment.',
  'Route\tFare\tSeats',
  'North\t1,250\t48',
  'South\t3,410\t96',
]

test.each([0, 90, 180])('reads a screenshot turned by %i degrees, with each row on one line', async (degrees) => {
  const files = { 'a.png': await makeScreenshot(RECEIPT, degrees) }
  const host = await startPlugin({ files, reply: () => 'The North fare is 1,250.' })
  const { status } = await host.squeeze({ file: 'a.png' })
  expect(host.requests[0].text).toContain('\nNorth\t1,250\t48\n')
  expect(host.requests[0].text).toContain('Read by OCR')
  expect(status).toMatch(/\nOCR: read page 1,.*\nCHECKED: 1 of 1/)
})

test('reads the scanned pages of a mixed PDF up to the limit, and names the rest', async () => {
  const [receipt, notice] = [await makeScreenshot(RECEIPT), await makeScreenshot(['The harbour closes in winter.'])]
  const pdf = await drawPdf((each) => {
    addTextPage(each, 'A typed cover.')
    addPicturePage(each, receipt)
    addScannedPage(each)
    addPicturePage(each, notice)
  })
  const host = await startPlugin({ files: { 'a.pdf': pdf, 'b.png': notice }, config: { ocrPages: 2 } })
  const { status } = await host.squeeze({ file: 'a.pdf' })
  expect(status).toMatch(
    /\nOCR: read page 2,.*`pages`\nWARNING: .*page 4 \(scanned.*page 3 \(a picture that OCR could not read/,
  )
  expect(host.requests[0].text).toMatch(/A typed cover\.\n\[page 2\]\nThe ferry/)
  expect(host.requests[0].text).not.toContain('harbour')

  await host.squeeze({ file: 'a.pdf', pages: '4', find: 'harbour' })
  expect(host.requests[1].text).toContain('The harbour closes in winter.')
  await host.configure({ ocrPages: 0 })
  await expect(host.squeeze({ file: 'b.png' })).rejects.toThrow(errorOf('SOURCE PROBLEM', 'OCR'))
})

test.each([
  ['fax.tif', '1,250.40\n[page 2]\nThe ferry leaves on Friday'],
  ['deflate.tif', '1,250.40'],
  ['animated.gif', '1,250.40'],
  ['one-bit.bmp', '1,250.40'],
])('the bundle decodes %s', async (file, text) => {
  const host = await startPlugin({
    files: { [file]: readFileSync(new URL(`../fixtures/pictures/${file}`, import.meta.url)) },
  })
  await host.squeeze({ file })
  expect(host.requests[0].text).toContain(text)
})

test('a table in another script is not read, however clear its figures are', async () => {
  const rows = ['Выручка', 'Прибыль', 'Издержки', 'Платежи'].map((label) => `${label}\t1,250,480\t3,410,965\t7,628,314`)
  const host = await startPlugin({ files: { 'a.png': await makeScreenshot(rows) } })
  await expect(host.squeeze({ file: 'a.png' })).rejects.toThrow(errorOf('SOURCE PROBLEM', 'a script other than'))
})

test('a figure with a broken digit is passed on, but not vouched for', async () => {
  const files = { 'a.png': await makeScreenshot(RECEIPT.with(-1, 'South\t3,41Ø\t96')) }
  const host = await startPlugin({ files, reply: () => 'North is 1,250 and South is 3,410.' })
  const { status } = await host.squeeze({ file: 'a.png' })
  expect(host.requests[0].text).toContain('\nSouth\t3,410\t96')
  expect(status).toContain('CHECKED: 1 of 2')
  expect(status).toMatch(/\nUNVERIFIED: .*3,410/)
})

test('cancels during OCR, and leaves no process at work', async () => {
  const page = await makeScreenshot(Array(15).fill(RECEIPT[0]))
  const pdf = await drawPdf((each) => {
    for (let count = 0; count < 20; count++) addPicturePage(each, page)
  })
  const routes = new Map()
  const connection = { fetch: { register: (route) => routes.set(route.path, route) } }
  const host = await startPlugin({ files: { 'a.pdf': pdf }, services: { connection } })
  async function hasReadAPage() {
    const body = JSON.stringify({ rpcId: '1', payload: { callId: 'call' } })
    const reply = await routes
      .get('/api/dsh-squeeze/progress')
      .fetch(new Request('http://page/', { method: 'POST', body }))
    const progress = (await reply.json()).result.value.result
    return progress?.stage === 'scans' && progress.done > 0
  }
  const controller = new AbortController()
  const call = host.squeeze({ file: 'a.pdf' }, controller.signal)
  await expect.poll(hasReadAPage, { timeout: 90_000 }).toBe(true)
  const started = host.workers.length
  controller.abort()
  await expect(call).rejects.toThrow(errorOf('CANCELLED'))
  await expect.poll(() => host.liveWorkers().length).toBe(0)
  expect(host.workers).toHaveLength(started)
})

test('refuses a picture of absurd size from its header, and a damaged one', async () => {
  const cut = (await makeScreenshot(['Cut'])).subarray(0, 100)
  const huge = Buffer.from(cut)
  huge.writeUInt32BE(900_000, 16)
  const host = await startPlugin({ files: { 'huge.png': huge, 'cut.png': cut } })
  await expect(host.squeeze({ file: 'huge.png' })).rejects.toThrow(errorOf('TOO BIG', '900,000'))
  await expect(host.squeeze({ file: 'cut.png' })).rejects.toThrow(errorOf('SOURCE PROBLEM', 'damaged'))
})

test('reads a long PDF in ranges, with every page once and in order', async () => {
  const pages = Array.from({ length: 171 }, (_, index) => `Leaf ${index + 1} of the log.`)
  const host = await startPlugin({ files: { 'a.pdf': await makePdf(pages) } })
  await host.squeeze({ file: 'a.pdf' })
  expect(host.requests[0].text).toContain(pages.map((text, index) => `[page ${index + 1}]\n${text}`).join('\n'))
})
