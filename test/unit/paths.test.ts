import { expect, onTestFinished, test, vi } from 'vitest'
import { fileResolverFor } from '../../src/host/files.ts'
import { locate } from '../../src/sources/locate.ts'
import { walk } from '../../src/sources/walk.ts'
import { resolverOn } from '../support/disk.ts'
import { memoryFs } from '../support/plugin-host.ts'
import { WINDOWS_HOME, windowsFs } from '../support/windows-fs.ts'

const { signal } = new AbortController()
const DISK = {
  'C:\\Users\\Ann\\.gitconfig': '[core]\r\n\texcludesFile = C:\\\\Users\\\\Ann\\\\ignore\r\n',
  'C:\\Users\\Ann\\ignore': '*.bak\r\n',
  'C:\\Users\\Ann\\notes\\n.md': 'N',
  'D:\\top.pdf': 'T',
  'D:\\docs\\a.pdf': 'A',
  'D:\\docs\\B.PDF': 'B',
  'D:\\docs\\(旧) [1]\\c.pdf': 'C',
  'D:\\docs\\all.zip': 'Z',
  'D:\\docs\\out': { link: 'C:\\Users\\Ann\\notes' },
  'D:\\repo\\.git\\HEAD': 'ref: refs/heads/main',
  'D:\\repo\\.git\\config': '[core]\n\tignorecase = true',
  'D:\\repo\\.git\\info\\exclude': 'mine.ts',
  'D:\\repo\\.git\\worktrees\\t\\HEAD': 'ref: refs/heads/t',
  'D:\\repo\\.git\\worktrees\\t\\commondir': '../..\n',
  'D:\\repo\\.gitignore': '/src/made/\r\n*.log\r\n',
  'D:\\repo\\src\\A.LOG': 'L',
  'D:\\repo\\src\\a.bak': 'B',
  'D:\\repo\\src\\a.ts': 'A',
  'D:\\repo\\src\\made\\b.ts': 'B',
  'D:\\repo\\src\\mine.ts': 'M',
  'D:\\repo\\src\\round': { link: 'D:\\repo\\src\\made' },
  'E:\\.git': 'gitdir: D:/repo/.git/worktrees/t\n',
  'E:\\src\\a.ts': 'A',
  'E:\\src\\mine.ts': 'M',
  '\\\\nas\\team\\.git\\HEAD': 'ref: refs/heads/main',
  '\\\\nas\\team\\.gitignore': 'q1/draft.txt',
  '\\\\nas\\team\\plan.txt': 'P',
  '\\\\nas\\team\\q1\\draft.txt': 'D',
  '\\\\nas\\team\\q1\\final.txt': 'F',
  '\\\\nas\\plain\\q1\\a.txt': 'A',
}

/** The path that the location starts with, and then its member or its files. */
async function found(written, resolve) {
  const { path, entry, wish, member } = await locate(written, resolve, signal)
  if (entry.type === 'file') return member ? [path, member] : [path]
  return [path, ...(await walk(entry, resolve, signal, wish)).files.map((file) => file.path)]
}

test.each([
  ['D:\\docs\\*.pdf', ['D:/docs', 'B.PDF', 'a.pdf']],
  ['d:/DOCS\\**/c.pdf', ['d:/DOCS', '(旧) [1]/c.pdf']],
  ['@"D:\\docs\\(旧) [1]\\*"', ['D:/docs/(旧) [1]', 'c.pdf']],
  ['D:\\*.pdf', ['D:/', 'top.pdf']],
  ['\\*.pdf', ['/', 'top.pdf']],
  ['..\\docs\\a.*', ['../docs', 'a.pdf']],
  ['*\\a.ts', ['', 'src/a.ts']],
  ['D:\\docs\\', ['D:/docs/', '(旧) [1]/c.pdf', 'B.PDF', 'a.pdf', 'all.zip']],
  ['.\\', ['./', 'src/a.ts']],
  ['D:\\docs\\a.pdf', ['D:\\docs\\a.pdf']],
  ['D:\\docs\\all.zip\\in\\a.txt', ['D:/docs/all.zip', 'in/a.txt']],
  ['~\\notes\\*.md', ['~/notes', 'n.md']],
  ['D:\\REPO\\SRC', ['D:/REPO/SRC', 'a.ts']],
  ['E:\\src', ['E:/src', 'a.ts']],
  ['E:\\', ['E:/', 'src/a.ts']],
  ['\\\\nas\\team', ['//nas/team', 'plan.txt', 'q1/final.txt']],
  ['\\\\nas\\team\\*.txt', ['//nas/team/', 'plan.txt']],
  ['\\\\nas\\team\\q1\\*.txt', ['//nas/team/q1', 'final.txt']],
])('on Windows, %s stands for %j', async (written, expected) => {
  expect(await found(written, resolverOn(windowsFs(DISK), 'D:\\repo'))).toEqual(expected)
})

test.each(['Z:\\*.pdf', '\\\\nas\\gone\\*.pdf', 'D:\\docs\\gone.pdf'])('on Windows, %s is missing', async (written) => {
  const finding = found(written, resolverOn(windowsFs(DISK), 'D:\\repo'))
  await expect(finding).rejects.toMatchObject({ problem: { code: 'file-missing' } })
})

test('looks for no repository above a network share', async () => {
  const fs = windowsFs(DISK)
  await found('\\\\nas\\plain\\q1', resolverOn(fs, 'D:\\repo'))
  expect(fs.asked.filter((path) => path.includes('.git'))).toEqual(['\\\\nas\\plain\\.git'])
})

function resolverOnOldHost(fs, cwd, home) {
  vi.stubEnv('HOME', home)
  vi.stubEnv('USERPROFILE', home)
  onTestFinished(() => vi.unstubAllEnvs())
  return fileResolverFor({ get: (name) => ({ fs })[name] }, { agent: { session: { header: { cwd } } } })
}

test('on DSH 0.1, ~\\ is the home folder on Windows alone', async () => {
  const windows = resolverOnOldHost(windowsFs(DISK, { expandsHome: false }), 'D:\\repo', WINDOWS_HOME)
  expect(await found('~\\notes', windows)).toEqual(['~/notes', 'n.md'])
  const posix = resolverOnOldHost(memoryFs({ '~\\notes': 'N' }), '/work', '/home/ann')
  expect(await found('~\\notes', posix)).toEqual(['~\\notes'])
})

test.each([
  ['*.txt', ['', 'B.TXT', 'a.txt', 'x\\y.txt']],
  ['a\\b', ['a\\b', 'c.txt']],
  ['a\\b/*.TXT', ['a\\b', 'c.txt']],
  ['//work/a\\b/*', ['//work/a\\b', 'c.txt']],
])('elsewhere, %s stands for %j', async (written, expected) => {
  const fs = memoryFs({ 'a.txt': 'A', 'B.TXT': 'B', 'x\\y.txt': 'X', 'a\\b/c.txt': 'C', 'a/b/d.txt': 'D' })
  expect(await found(written, resolverOn(fs, '/work'))).toEqual(expected)
})
