import { symlink, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startInstalled } from '../support/fixtures.ts'
import { helperOn, squeeze } from '../support/real-host.ts'

const namesIn = ({ text }) => [...text.matchAll(/^<source-\w+ name="(.*)">$/gm)].map(([, name]) => name)

test('reads a folder on the disk, where no link is a way round what is left out', async () => {
  const files = {
    'repo/.git/HEAD': 'ref: withheld',
    'repo/.gitignore': 'build/\n*.log\n',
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
    ['knots/plain.txt'],
  ])
  expect(dsh.helperRequests().filter(({ raw }) => raw.includes('withheld'))).toEqual([])
  expect(folder).toMatch(/\nFILES: read 3 files; left out: .*7 linked from outside.*\nCHECKED: .*net\/retry\.ts line 2/)
  expect(folder).toContain('net/broken.ts')
  // DSH refuses to list a folder that holds a link to itself.
  expect(knots).toContain('1 unreadable (knots/tied/)')
  expect(tied).toMatch(/squeeze SOURCE PROBLEM: .*tied\/self/)
})
