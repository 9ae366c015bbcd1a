import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import index from '../../notices/index.json' with { type: 'json' }
import { buildInto } from '../../scripts/build.js'
import { thirdPartyNotices } from '../../scripts/notices.js'
import { ROOT } from '../../scripts/pack.ts'

async function folderWith(files: Record<string, string> = {}) {
  const folder = await mkdtemp(join(tmpdir(), 'dsh-squeeze-build-'))
  onTestFinished(() => rm(folder, { recursive: true, force: true }))
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true })
    await writeFile(join(folder, path), text)
  }
  return folder
}

const projectWith = (files) =>
  folderWith({
    'notices/index.json': '{}',
    'node_modules/a/package.json': '{"name":"a","version":"1.0.0","license":"MIT"}',
    'node_modules/@b/c/package.json': '{"name":"@b/c","version":"2.0.0","license":"MIT"}',
    ...files,
  })

test('a patch whose file has moved fails the build', async () => {
  const moved = { file: /undici[\\/]moved\.js$/, from: 'a', to: 'b' }
  await expect(buildInto(await folderWith(), [moved])).rejects.toThrow(/No bundled file matches .*moved/)
})

test('the bundle has the notices of the code inside its libraries', { timeout: 120_000 }, async () => {
  const folder = await folderWith()
  await buildInto(folder)
  const notices = await readFile(join(folder, 'THIRD-PARTY-LICENSES.txt'), 'utf8')
  const sections = notices.split(`\n${'-'.repeat(80)}\n\n`)
  for (const [heading, words] of [
    ['In boolbase ', 'Felix Boehm'],
    ['In nzh ', 'Redistributions in binary form'],
    ['In omggif ', 'Dean McNamee'],
    ['In utif2 ', 'Apache License'],
    ['core-js', 'Denis Pushkarev'],
    ['In @hyzyla/pdfium ', 'The PDFium Authors'],
    ['In tesseract.js-core ', 'Copyright (C) 2001 Leptonica'],
    ['In @tesseract.js-data/eng ', 'Apache License'],
    ['In @tesseract.js-data/chi_sim ', 'Apache License'],
    ['lopdf', 'Junfeng Liu'],
  ]) {
    const isIt = (section) => section.split('\n\n')[0].includes(heading) && section.includes(words)
    expect(sections.some(isIt), `${heading}: ${words}`).toBe(true)
  }
  expect(notices.includes('The FreeType Project')).toBe(true)

  const wasm = await readFile(join(folder, 'office.wasm'), 'latin1')
  const paths = wasm.matchAll(/(?:index\.crates\.io-\w+|\/rust\/deps)\/([\w-]+?)-\d+\.\d+\.\d+/g)
  const crates = [...new Set(Array.from(paths, ([, name]) => name))]
  const headings = notices.matchAll(/^In @firecrawl\/anydoc-wasm \S+: ([^.\n]+)/gm)
  const covered = [...headings].flatMap(([, names]) => names.split(', '))
  expect(crates.length).toBeGreaterThan(20)
  expect(crates.filter((crate) => !covered.includes(crate))).toEqual([])
})

test('every text in notices/ is listed, and none is there twice', async () => {
  const files = (await readdir(join(ROOT, 'notices'), { recursive: true }))
    .filter((file) => file.endsWith('.txt'))
    .map((file) => `notices/${file.replaceAll('\\', '/')}`)
  const listed = Object.values(index).flatMap((notices) => notices.map(({ file }) => file))
  expect(new Set(files)).toEqual(new Set(listed.filter((file) => file.startsWith('notices/'))))
  const texts = await Promise.all(files.map((file) => readFile(join(ROOT, file), 'utf8')))
  expect(new Set(texts.map((text) => text.trim().split(/\s+/).join(' '))).size).toBe(files.length)
})

test.each([
  ['a package with no licence file', { 'node_modules/a/license.js': 'code' }, [], 'a has no notice'],
  ['an empty licence file', { 'node_modules/a/LICENSE': '\n' }, [], 'LICENSE is empty'],
  ['an asset with no entry', { 'node_modules/a/LICENSE': 'A' }, ['node_modules/a/a.wasm'], 'a.wasm has no notice'],
  ['an asset from no package', { 'node_modules/a/LICENSE': 'A' }, ['vendor/a.wasm'], 'a.wasm has no notice'],
  ['an entry with no text', { 'notices/index.json': '{"a":[{"file":"notices/gone.txt"}]}' }, [], 'gone.txt'],
])('%s fails the build', async (_name, files, assets, message) => {
  const root = await projectWith(files)
  await expect(thirdPartyNotices(root, ['node_modules/a/index.js'], assets)).rejects.toThrow(message)
})

test("a shared text is printed once, and a subfolder's licence is found", async () => {
  const root = await projectWith({
    'node_modules/a/LICENSE': 'Shared terms',
    'node_modules/a/vendor/COPYING': 'Borrowed terms',
    'node_modules/@b/c/license.md': 'Shared\r\nterms\r\n',
  })
  const inputs = ['index.ts', 'node_modules/a/vendor/x.js', 'node_modules/@b/c/index.js']
  const notices = await thirdPartyNotices(root, inputs, [])
  expect(notices.match(/Shared/g)).toHaveLength(1)
  expect(notices).toContain('@b/c 2.0.0 (MIT)\na 1.0.0 (MIT)\n\nShared')
  expect(notices).toContain('a 1.0.0 (MIT)\n\nBorrowed terms')
})
