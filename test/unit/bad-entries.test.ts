import { mkdtemp, realpath, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { walk } from '../../src/sources/walk.ts'
import { resolverOn, startRealFs, writeTree } from '../support/disk.ts'

const { signal } = new AbortController()
const fs = await startRealFs()
const KNOTTED = { 'a.txt': 'A', 'sub/b.txt': 'B', 'sub/me': { link: 'me' } }

async function walkOver(files, changes = {}) {
  const top = await realpath(await mkdtemp(join(tmpdir(), 'squeeze-walk-')))
  onTestFinished(() => rm(top, { recursive: true }))
  await writeTree(top, files)
  const resolve = resolverOn({ ...fs, ...changes }, top)
  const found = await walk(await resolve('.', signal), resolve, signal)
  return {
    ...found,
    read: found.files.map(({ path }) => path),
    left: Object.fromEntries(found.skipped.map(({ path, problem }) => [path, problem.why ?? problem.code])),
  }
}

test('a link that cannot be followed costs only itself, at the top and in a subfolder', async () => {
  const { read, left } = await walkOver({
    ...KNOTTED,
    me: { link: 'me' },
    'sub/.gitignore': '*.log',
    'sub/c.log': 'C',
    'sub/环/ping': { link: 'pong' },
    'sub/环/pong': { link: 'ping' },
    'sub/环/d.txt': 'D',
    'through/file': { link: '../a.txt/more' },
    'through/e.txt': 'E',
  })
  expect(read).toEqual(['a.txt', 'sub/b.txt', 'sub/环/d.txt', 'through/e.txt'])
  expect(left).toEqual({
    me: 'file-unreadable',
    'sub/me': 'file-unreadable',
    'sub/环/ping': 'file-unreadable',
    'sub/环/pong': 'file-unreadable',
    'through/file': 'file-unreadable',
    'sub/.gitignore': 'hidden',
    'sub/c.log': 'ignored',
  })
})

test("the files beside such a link are read through the host's filesystem", async () => {
  const { files } = await walkOver(KNOTTED, { readBytes: async () => Buffer.from('from the host') })
  expect(String(await files[1].entry.read(signal))).toBe('from the host')
})

test("a folder on another machine is named, and never listed from this machine's folder of the same path", async () => {
  const stat = (target) => fs.stat(target).then((facts) => facts && { ...facts, version: '1:2:3:4:5' })
  expect(await walkOver(KNOTTED, { stat })).toMatchObject({ read: ['a.txt'], left: { 'sub/': 'file-unreadable' } })
})

test.each([
  ['FS_SANDBOX_DENIED', KNOTTED, 'file-denied'],
  ['FS_PERMISSION_DENIED', KNOTTED, 'file-denied'],
  ['FS_IO_ERROR', { 'a.txt': 'A', 'sub/b.txt': 'B' }, 'file-unreadable'],
])('a folder that the host itself refuses with %s stays closed, and is named', async (code, files, problem) => {
  const listDir = (target) =>
    target.targetKey.endsWith('sub') ? Promise.reject(Object.assign(new Error('No.'), { code })) : fs.listDir(target)
  expect(await walkOver(files, { listDir })).toMatchObject({ read: ['a.txt'], left: { 'sub/': problem } })
})
