import { homedir } from 'node:os'
import { posix } from 'node:path'
import { expect, test } from 'vitest'
import { makeZip } from '../support/make-office.ts'
import { makePdf } from '../support/make-pdf.ts'
import { openStandInChat } from '../support/open-chat.ts'
import { memoryFs } from '../support/plugin-host.ts'

const HOME = homedir().replaceAll('\\', '/').replace(/^\w:/, '')
const ODD_NAME = '账目 #2 100%.txt'
const files = {
  [`docs/${ODD_NAME}`]: 'Apples are red.\r\n\r\nThe harvest weighed 4,120 kilos.',
  'docs/report.pdf': await makePdf(['A cover page.', 'The repair cost 48,750 crowns.']),
  'docs/page.html': '<!doctype html>\n\n\n\n<p>The pier is 615 metres long.',
  'docs/box.zip': makeZip({ 'inner/b.txt': 'The box holds 7,345 nails.' }),
  '../elsewhere/fares.txt': 'Fares\nThe ferry costs 1,275 crowns.',
  [posix.relative('/work', `${HOME}/diary.txt`)]: 'Monday\nTuesday\nWe walked 8,640 steps.',
}
const ANSWER = `The harvest weighed 4,120 kilos. The repair cost 48,750 crowns. The pier is 615 metres long.
The box holds 7,345 nails. The ferry costs 1,275 crowns. We walked 8,640 steps.`

/** As both lines of DSH do it: nothing is normalised, and "~" is a name like any other. */
const fromFolder = (folder, path) => (path.startsWith('/') ? path : `${folder}/${path}`)

/** Asks about all of the files, from the folder `docs`, and gives a way to open each place in the card. */
async function cardOn(options, openFile, docs) {
  const chat = await openStandInChat({ files, ...options })
  await chat.page.exposeFunction('openFile', openFile)
  const named = [`${docs}${ODD_NAME}`, `./${docs}report.pdf#pages=2`, `${docs}page.html`, `${docs}box.zip`]
  const card = await chat.call('squeeze', { files: [...named, '/elsewhere/fares.txt', '~/diary.txt'] }, () => ANSWER)
  await expect.poll(() => card.locator('.squeeze-open').count()).toBe(6)
  return async () => {
    for (const place of await card.locator('.squeeze-open').all()) await place.click()
  }
}

test.skipIf(process.platform === 'win32')('on DSH 0.1, a place has its file opened by the desktop', async () => {
  const started = []
  // Its `openFile` takes a path alone, and hands it to the host's `openPath`. Its cards get no phase.
  const openFile = (path) => void started.push(posix.normalize(fromFolder('/work', path)))
  const openAll = await cardOn({ props: { phase: undefined, cwd: '/work', home: HOME } }, openFile, 'docs/')
  await openAll()
  await expect
    .poll(() => started)
    .toEqual([
      ...[ODD_NAME, 'report.pdf', 'page.html', 'box.zip'].map((name) => `/work/docs/${name}`),
      '/elsewhere/fares.txt',
      `${HOME}/diary.txt`,
    ])
})

test('on DSH 0.2, a place shows its file in the side preview, even after the agent has changed folder', async () => {
  let directory = '/work/docs'
  const fs = memoryFs(files)
  const services = {
    workingDirectory: { ensure: async () => directory },
    fs: { ...fs, resolve: (path, options) => fs.resolve(path.replace(/^~/, HOME), options) },
  }
  // It starts a relative path from the working directory at the click. A file has one tab, which a line only scrolls.
  const tabs = new Map()
  const openFile = (path, options) => {
    const whole = fromFolder(directory, path)
    const content = files[posix.relative('/work', whole)]
    const landed = options?.line === undefined ? 'the top' : String(content).split('\n')[options.line - 1]
    tabs.set(whole.replace(/^\/work\//, ''), content ? landed : 'no such file')
  }
  const openAll = await cardOn({ services, props: { cwd: '/work', home: HOME } }, openFile, '')
  await openAll()
  directory = '/elsewhere'
  await openAll()
  await expect
    .poll(() => Object.fromEntries(tabs))
    .toEqual({
      [`docs/${ODD_NAME}`]: 'The harvest weighed 4,120 kilos.',
      'docs/report.pdf': 'the top',
      'docs/page.html': 'the top',
      'docs/box.zip': 'the top',
      '/elsewhere/fares.txt': 'The ferry costs 1,275 crowns.',
      [`${HOME}/diary.txt`.replace(/^\/work\//, '')]: 'We walked 8,640 steps.',
    })
})
