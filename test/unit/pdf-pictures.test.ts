import { expect, test } from 'vitest'
import { unpackDocument } from '../../src/documents/document.ts'
import { drawPage } from '../../src/formats/ocr/draw-page.ts'
import { assemble } from '../../src/formats/paged/assemble.ts'
import { packPages } from '../../src/formats/paged/paged.ts'
import { convertPdf } from '../../src/formats/pdf/convert-pdf.ts'
import { loadingJobs } from '../../src/loading/jobs.ts'
import { ScanReader } from '../../src/loading/scan-reader.ts'
import { assets } from '../support/assets.ts'
import { drawPdf } from '../support/make-pdf.ts'
import { addPicturePage, makeScreenshot } from '../support/make-scan.ts'

const jobs = loadingJobs(assets)
const reader = new ScanReader({ run: (name, request) => jobs[name](request) })
const letter = await makeScreenshot(['The harbour closes in winter.', 'The fare is 1,250 crowns.'])
const blank = await makeScreenshot([])
const STAMP = 'Case 4:21-cv-00417 Document 12 Filed 03/04/21 Page 1 of 9 Received by the clerk'
const PROSE = 'The ferry sails twice a day and carries post to the islands. '.repeat(14)

/** The documents of one call that may have `limit` pages read by OCR. */
async function read(limit, ...drawings) {
  const opened = []
  for (const draw of drawings) {
    const bytes = await drawPdf(draw)
    const { paged, contents } = await convertPdf({ bytes }, { assets, links: false, ocrMayFollow: true })
    const assembly = paged && { kind: 'PDF', count: paged.count, packs: paged.packs, isNamed: true }
    opened.push(paged ? { bytes, hash: String(draw), assembly, ...(await jobs.assemble(assembly)) } : { contents })
  }
  const allowance = { limit, total: 0, done: 0 }
  return Promise.all(
    opened.map(async (scan) => {
      if (scan.contents) return { ...scan.contents, needsNoOcr: true }
      const outcome = await reader.read(scan, allowance, new AbortController().signal, () => {})
      return unpackDocument((outcome ?? scan.outcome).document)
    }),
  )
}

const stamped = (pdf) => addPicturePage(pdf, letter).fontSize(8).text(STAMP, 40, 10)
const illustrated = (picture) => (pdf) => {
  pdf.addPage().text('Fares are shown below.', 72, 100).image(picture, 72, 130, { width: 400 })
  pdf.text('They are reviewed every spring by the board of the harbour trust.', 72, 560)
}

test('a scan with a long typed stamp is a scan, and keeps its stamp once', async () => {
  expect((await read(0, stamped))[0].gaps).toEqual([{ page: 1, why: 'picture' }])
  const [{ text, gaps, recognised }] = await read(1, stamped)
  expect(text).toContain('The fare is 1,250 crowns.')
  expect(text.split(STAMP)).toHaveLength(2)
  expect({ gaps, recognised }).toEqual({ gaps: [], recognised: [1] })
}, 60_000)

test('a searchable scan, a background, a logo and a rule need no OCR and leave no mark', async () => {
  const documents = await read(
    5,
    (pdf) => addPicturePage(pdf, letter).addContent('3 Tr').text(PROSE.slice(0, 120), 50, 100),
    (pdf) => addPicturePage(pdf, blank).text(PROSE, 70, 100, { width: 360 }),
    (pdf) =>
      pdf
        .addPage()
        .image(blank, 72, 10, { width: 75 })
        .image(blank, 72, 200, { width: 400, height: 4 })
        .text(PROSE, 72, 300),
  )
  for (const document of documents) {
    expect(document).toMatchObject({ needsNoOcr: true, gaps: [] })
    expect(JSON.stringify(document)).toContain('The ferry sails')
    expect(JSON.stringify(document)).not.toContain('picture')
  }
})

test('a large picture is read where it stands', async () => {
  const [{ text, pictures, recognised }] = await read(1, illustrated(letter))
  expect(text).toMatch(
    /below\.\n\[picture, read by OCR:\]\n.*The fare is 1,250 crowns\..*\[end of picture\]\nThey are/s,
  )
  expect({ pictures, recognised }).toEqual({ pictures: { read: 1, unread: 0 }, recognised: [1] })
  expect(text.split('Fares are shown')).toHaveLength(2)
}, 60_000)

test('scanned pages of a later source go first, and the picture left over is marked and counted', async () => {
  const [first, second] = await read(1, illustrated(letter), stamped)
  expect(first.text).toContain('below.\n[picture, not read]\nThey are')
  expect(first.pictures).toEqual({ read: 0, unread: 1 })
  expect(second.recognised).toEqual([1])
}, 60_000)

test('a picture is cut out of its page without the text that lies on it', async () => {
  const bytes = await drawPdf((pdf) =>
    pdf
      .addPage({ size: [720, 720] })
      .text('Typed', 100, 100)
      .text('Far', 500, 500),
  )
  const cut = (typed) => drawPage(bytes, 1, assets, { box: [0, 0, 0.5, 0.25], typed })
  const { width, height, data } = await cut([[0.1, 0.1, 0.3, 0.2]])
  expect([width, height, data.some((shade) => shade < 255)]).toEqual([1500, 750, false])
  expect((await cut([])).data.some((shade) => shade < 50)).toBe(true)
})

test('a photo is no loss once OCR has looked, but words that it could not read are', () => {
  const countOf = (seen) => {
    const pictures = [{ before: 0, area: { box: [0, 0, 1, 1], typed: [] }, seen: { blocks: [], ...seen } }]
    return assemble('PDF', 1, [{ number: 1, blocks: [], notes: [], pictures }]).pictures
  }
  expect(countOf({ gap: 'illegible' })).toBeUndefined()
  expect(countOf({ gap: 'illegible', hasWords: true })).toEqual({ read: 0, unread: 1 })
  expect(countOf({ gap: 'other-script' })).toEqual({ read: 0, unread: 1 })
})

test('of more pictures than a call may read, only the first few are tried', async () => {
  const triedOf = async (count) => {
    const pictures = Array.from({ length: count }, (_, at) => ({ number: at + 1, index: 0 }))
    const run = async (name) => (name === 'assemble' ? { outcome: {} } : packPages([]))
    const allowance = { limit: 10, total: 0, done: 0 }
    const scan = { hash: '', scanned: [], pictures, assembly: { packs: [] } }
    await new ScanReader({ run }).read(scan, allowance, new AbortController().signal, () => {})
    return allowance.done
  }
  expect([await triedOf(10), await triedOf(11)]).toEqual([10, 4])
})
