import { generateKeyPairSync } from 'node:crypto'
import { expect, test } from 'vitest'
import { errorOf, startPlugin } from '../support/fixtures.ts'
import { makeZip } from '../support/make-office.ts'
import { makePasswordPdf, makePdf } from '../support/make-pdf.ts'
import { hostError } from '../support/plugin-host.ts'
import { windowsFs } from '../support/windows-fs.ts'

const KEY = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' })
const files = {
  '.gitignore': 'dist/\n*.log\n!keep.log\n',
  '.env': 'TOKEN=1',
  '.github/ci.yml': 'on: push',
  'README.md': 'About the ferry.',
  'dist/out.js': 'built()',
  'dist/build.log': 'noise',
  'node_modules/a/index.js': 'theirs()',
  'src/.gitignore': 'generated.ts',
  'src/[id]/page.ts': 'page()',
  'src/credentials.ts': "const opening = '-----BEGIN PRIVATE KEY-----'",
  'src/debug.log': 'noise',
  'src/deploy.txt': JSON.stringify({ private_key: KEY }),
  'src/generated.ts': 'made()',
  'src/keep.log': 'kept',
  'src/logo.png': 'not even fetched',
  'src/net/retry.ts': '// Waits between tries.\nexport const MAX_RETRIES = 417\n',
  'src/prod.env': 'TOKEN=2',
  'src/server.pem': 'TOKEN=3',
}
const namesSent = (host) =>
  [...host.requests.at(-1).text.matchAll(/^<source-\w+ name="(.*)">$/gm)].map(([, name]) => name)
const SOURCE_FILES = ['src/[id]/page.ts', 'src/credentials.ts', 'src/keep.log', 'src/net/retry.ts']

test('reads a folder in one request, says what it left out, and names the file and line of evidence', async () => {
  const host = await startPlugin({ files, reply: () => 'See "MAX_RETRIES = 417".' })
  const { status, report } = await host.squeeze({ file: '.' })
  expect(namesSent(host)).toEqual(['README.md', ...SOURCE_FILES])
  expect(status).toMatch(
    /^squeeze: ok.*\nFILES: read 5 files; left out: 4 likely to hold secrets, .*\nCHECKED: .*src\/net\/retry\.ts line 2/,
  )
  expect(Object.fromEntries(report.files.leftOut.map(({ reason, count }) => [reason, count]))).toEqual({
    secret: 4,
    hidden: 3,
    ignored: 3,
    dependencies: 1,
    picture: 1,
  })
})

test.each([
  ['src/', SOURCE_FILES],
  ['@src', SOURCE_FILES],
  ['@"README.md"', ['README.md']],
  ['dist', ['dist/out.js']],
  ['.env', ['.env']],
  ['src/deploy.txt', ['src/deploy.txt']],
  ['.github', ['.github/ci.yml']],
  ['*', ['README.md']],
  ['*.MD', ['README.md']],
  ['**/*.ts', ['src/[id]/page.ts', 'src/credentials.ts', 'src/net/retry.ts']],
  ['@src/*.{ts,log,env}', ['src/credentials.ts', 'src/keep.log']],
  ['src/[id]/*', ['src/[id]/page.ts']],
  ['src/[id]', ['src/[id]/page.ts']],
  ['/work/s?c/net/*', ['/work/src/net/retry.ts']],
  ['.*/*.yml', ['.github/ci.yml']],
  ['**/.env', ['.env']],
])('%s stands for %j', async (file, names) => {
  const host = await startPlugin({ files })
  await host.squeeze({ file })
  expect(namesSent(host)).toEqual(names)
})

test("takes paths in Windows' form, and names files in a form that leads back to them", async () => {
  const fs = windowsFs({
    'D:\\docs\\A.TXT': 'A',
    'D:\\docs\\old\\all.zip': makeZip({ 'in/b.txt': 'B', 'c.txt': 'C' }),
    '\\\\nas\\team\\d.txt': 'D',
  })
  const host = await startPlugin({ services: { fs, workingDirectory: { ensure: async () => 'D:\\docs' } } })
  for (const [file, names] of [
    ['D:\\docs\\*.txt', ['D:/docs/A.TXT']],
    ['.\\', ['A.TXT', 'old/all.zip/in/b.txt', 'old/all.zip/c.txt']],
    ['D:\\docs\\old\\all.zip\\in\\b.txt', ['D:/docs/old/all.zip/in/b.txt']],
    ['D:/docs/old/all.zip/in/b.txt', ['D:/docs/old/all.zip/in/b.txt']],
    ['\\\\nas\\team\\', ['//nas/team/d.txt']],
  ]) {
    await host.squeeze({ file })
    expect(namesSent(host).sort()).toEqual(names.sort())
  }
})

test('counts a folder as one source, and sends a file once however often it is reached', async () => {
  const host = await startPlugin({ files, config: { maxUrls: 3 } })
  await host.squeeze({ files: ['src', 'src/net/retry.ts', '**/*.{ts,md}'] })
  expect(namesSent(host).sort()).toEqual(['README.md', ...SOURCE_FILES])
})

test('counts files with no match, and names those that are denied or locked', async () => {
  const others = { 'src/locked.pdf': await makePasswordPdf(), 'src/private.ts': hostError('FS_SANDBOX_DENIED') }
  const host = await startPlugin({ files: { ...files, ...others } })
  const { answer, status } = await host.squeeze({ file: 'src', find: 'retries' })
  expect(answer).toBe('The answer.')
  expect(namesSent(host)).toEqual(['src/net/retry.ts'])
  for (const part of [
    'read 1 file;',
    '3 with no match',
    '1 denied (src/private.ts)',
    '1 password-protected (src/locked.pdf)',
  ])
    expect(status).toContain(part)
  expect(host.requests[0].text).toMatch(/missing from the material: .*locked\.pdf/)
})

test('says why a folder or a glob gives nothing', async () => {
  const host = await startPlugin({ files })
  for (const [args, kind, pattern] of [
    [{ file: '**/*.rs' }, 'SOURCE PROBLEM', 'matches no file'],
    [{ file: 'src/*.pem' }, 'SOURCE PROBLEM', '1 likely to hold secrets'],
    [{ file: 'src/none.ts' }, 'SOURCE PROBLEM', 'does not exist'],
    [{ file: 'README.md/more' }, 'SOURCE PROBLEM', 'does not exist'],
    [{ file: 'src', find: 'zeppelin' }, 'SOURCE PROBLEM', 'src has no match'],
    [{ file: 'src', lines: '1-2' }, 'REQUEST PROBLEM', 'single source'],
  ])
    await expect(host.squeeze(args)).rejects.toThrow(errorOf(kind, pattern))
  expect(host.requests).toEqual([])
})

test('takes 5,000 files, and refuses one more', async () => {
  const many = Object.fromEntries(Array.from({ length: 5000 }, (_, index) => [`a/${index}.txt`, `File ${index}.`]))
  const host = await startPlugin({ files: many })
  expect((await host.squeeze({ file: 'a', find: 'File 4999.' })).status).toContain(
    'read 1 file; left out: 4,999 with no match',
  )
  host.files['a/more.txt'] = 'More.'
  await expect(host.squeeze({ file: 'a' })).rejects.toThrow(errorOf('TOO BIG', '5,000 files'))
})

test("with `pages`, reads a folder's one PDF, and does not call its other files unreadable", async () => {
  const host = await startPlugin({ files: { 'docs/a.pdf': await makePdf(['One', 'Two']), 'docs/b.txt': 'Text' } })
  const { status } = await host.squeeze({ file: 'docs', pages: 2 })
  expect(status).toContain('FILES: read 1 file; left out: 1 without those pages')
})
