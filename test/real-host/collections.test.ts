import { symlink, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { startInstalled } from '../support/fixtures.ts'
import { makeXlsx, makeZip } from '../support/make-office.ts'
import { makePptx } from '../support/make-slides.ts'
import { helperOn, squeeze } from '../support/real-host.ts'

const namesIn = ({ text }) => [...text.matchAll(/^<source-\w+ name="(.*)">$/gm)].map(([, name]) => name)

test('reads a folder on the disk, where no link is a way round what is left out', async () => {
  const files = {
    'repo/.git/HEAD': 'ref: withheld',
    'repo/.gitignore': 'build/\n*.log\n',
    'repo/.git/info/exclude': 'mine.md',
    'repo/app/mine.md': 'withheld',
    'repo/beside.txt': 'withheld',
    'repo/app/.env': 'TOKEN=withheld',
    'repo/app/build/out.js': 'withheld()',
    'repo/app/debug.log': 'withheld',
    'repo/app/main.ts': 'start()',
    'repo/app/net/retry.ts': '// Waits between tries.\nexport const MAX_RETRIES = 417\n',
    'repo/app/private/.gitignore': 'local/',
    'repo/app/private/local/notes.ts': 'withheld()',
    'repo/app/说明.md': '渡轮九点开。',
    'knots/plain.txt': 'Plain.',
    'knots/tied/other.txt': 'Other.',
  }
  const helper = () => ({ text: 'See "MAX_RETRIES = 417".' })
  const dsh = await startInstalled({ models: [helperOn('one')] }, { files, helper })
  await writeFile(join(dsh.host.home, 'outside.txt'), 'withheld')
  for (const [path, target] of Object.entries({
    'repo/app/net/circle': '..',
    'repo/app/net/again.ts': '../main.ts',
    'repo/app/net/broken.ts': 'gone.ts',
    'repo/app/home': dsh.host.home,
    'repo/app/outside.txt': join(dsh.host.home, 'outside.txt'),
    'repo/app/beside.txt': '../beside.txt',
    'repo/app/settings.txt': '.env',
    'repo/app/output': 'build',
    'repo/app/output.js': 'build/out.js',
    'repo/app/linked.ts': 'private/local/notes.ts',
    'knots/tied/self': 'self',
  }))
    await symlink(target, join(dsh.host.workspace, path))

  const sources = ['repo/app', '@repo/app/net/retry.ts', '@repo/app', 'repo/app/**/*.ts', 'repo/app/*.ts', 'knots']
  const results = await dsh.turn(...[...sources, 'knots/tied'].map((file) => squeeze({ file })))
  const [folder, , , , , knots, tied] = results
  const [main, retry, chinese] = ['main.ts', 'net/retry.ts', '说明.md'].map((name) => `repo/app/${name}`)

  expect(dsh.helperRequests().map(namesIn)).toEqual([
    [main, retry, chinese],
    [retry],
    [main, retry, chinese],
    [main, retry],
    [main],
    ['knots/plain.txt', 'knots/tied/other.txt'],
    ['knots/tied/other.txt'],
  ])
  expect(dsh.helperRequests().filter(({ raw }) => raw.includes('withheld'))).toEqual([])
  expect(folder).toMatch(/\nFILES: read 3 files; left out: .*7 links not followed.*\nCHECKED: .*net\/retry\.ts line 2/)
  expect(folder).toContain('net/broken.ts')
  for (const result of [knots, tied]) expect(result).toContain('1 unreadable (knots/tied/self)')
})

test('reads archives, mail, notebooks and subtitles as text, and chosen slides and sheets', async () => {
  const fare = 'The fare is 417 crowns.'
  const picture = { output_type: 'display_data', data: { 'image/png': 'withheld'.repeat(1000) }, metadata: {} }
  const outputs = [picture, { output_type: 'stream', name: 'stdout', text: [fare] }]
  const cells = [{ cell_type: 'code', source: ['plot()'], metadata: {}, execution_count: 1, outputs }]
  const headers = 'From: ann@example.org\r\nSubject: Fares\r\nMIME-Version: 1.0\r\nContent-Transfer-Encoding: base64'
  const files = {
    'a.zip': makeZip({ '票价.txt': fare, 'other.txt': 'Other.', '.env': 'withheld' }),
    'a.log.gz': gzipSync(fare),
    'a.eml': `${headers}\r\n\r\n${btoa(fare)}\r\n`,
    'a.ipynb': JSON.stringify({ nbformat: 4, nbformat_minor: 5, metadata: {}, cells }),
    'a.srt': '1\n00:00:01,000 --> 00:00:02,000\nThe fare is\n\n2\n00:00:02,000 --> 00:00:03,000\n417 crowns.\n',
    'a.pptx': makePptx(['withheld', fare]),
    'a.xlsx': makeXlsx({ Costs: [['withheld']], Fares: [[fare]] }),
  }
  const dsh = await startInstalled({ models: [helperOn('one')] }, { files, helper: () => ({ text: `"${fare}"` }) })
  const pages = { 'a.pptx': '2', 'a.xlsx': '2' }
  const results = await dsh.turn(...Object.keys(files).map((file) => squeeze({ file, pages: pages[file] })))

  expect(results).toEqual(Object.keys(files).map(() => expect.stringMatching(/squeeze: ok[\s\S]*\nCHECKED: 1 of 1/)))
  expect(results[0]).toMatch(/FILES: read 2 files; left out: 1 likely to hold secrets\n.*a\.zip\/票价\.txt line 1/)
  expect(results[5]).toMatch(/CHECKED: .*slide 2/)
  expect(dsh.helperRequests().filter(({ raw }) => raw.includes('withheld'))).toEqual([])
})

test('searches a folder of over 5,000 files', async () => {
  const files = Object.fromEntries(Array.from({ length: 5050 }, (_, n) => [`repo/${n % 50}/${n}.ts`, `run(${n})`]))
  files['repo/net.ts'] = 'const retryDelay = 417'
  const helper = () => ({ text: 'See "retryDelay = 417".' })
  const dsh = await startInstalled({ models: [helperOn('one')] }, { files, helper })
  const [result] = await dsh.turn(squeeze({ file: 'repo', search: ['retry delays'] }))

  expect(result).toContain('FILES: read 1 file; left out: 5,050 with no match')
  expect(dsh.helperRequests().map(namesIn)).toEqual([['repo/net.ts']])
})
