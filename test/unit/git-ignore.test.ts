import { execFileSync } from 'node:child_process'
import { mkdir, mkdtemp, readFile, realpath, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { beforeEach, expect, test, vi } from 'vitest'
import { parseConfig } from '../../src/sources/git/config.ts'
import { trackedPaths } from '../../src/sources/git/tracked.ts'
import { locate } from '../../src/sources/locate.ts'
import { walk } from '../../src/sources/walk.ts'
import { resolverOn, startRealFs, writeTree } from '../support/disk.ts'
import { seededRandom } from '../support/random.ts'

const { signal } = new AbortController()
const realFs = await startRealFs()
let home
const fs = { ...realFs, resolve: (path, options) => realFs.resolve(path.replace(/^~/, home), options) }

beforeEach(async () => {
  home = await realpath(await mkdtemp(join(tmpdir(), 'squeeze-git-')))
  for (const name of Object.keys(process.env)) if (/^(GIT|XDG)_/.test(name)) vi.stubEnv(name, undefined)
  vi.stubEnv('HOME', home)
  vi.stubEnv('GIT_CONFIG_NOSYSTEM', '1')
  return () => {
    vi.unstubAllEnvs()
    return rm(home, { recursive: true })
  }
})

const SETTINGS = ['user.name=A', 'user.email=a@example.org', 'protocol.file.allow=always'].flatMap((x) => ['-c', x])
const git = (folder, ...args) =>
  execFileSync('git', [...SETTINGS, ...args], { cwd: join(home, folder), encoding: 'utf8', stdio: 'pipe' })
const filled = (...paths) => Object.fromEntries(paths.map((path) => [path, 'Text']))

async function makeRepository(folder, files, ...options) {
  await mkdir(join(home, folder), { recursive: true })
  git(folder, 'init', '-q', '--template=', '-b', 'main', ...options)
  await writeTree(join(home, folder), files)
}

async function ours(written) {
  const resolve = resolverOn(fs, home)
  const { entry, wish } = await locate(written, resolve, signal)
  return (await walk(entry, resolve, signal, wish)).files.map(({ path }) => path).sort()
}

/** Git names a repository inside another, and leaves its files to it. Hidden files are left out by a rule of ours. */
function gits(folder, submodules = []) {
  return git(folder, 'ls-files', '-zco', '--exclude-standard')
    .split('\0')
    .filter((path) => path && !/(^|\/)\./.test(path))
    .map((path) => (submodules.includes(path) ? `${path}/` : path))
    .flatMap((path) => (path.endsWith('/') ? gits(join(folder, path)).map((inner) => path + inner) : path))
    .sort()
}

async function expectBoth(folder, paths, submodules) {
  expect(gits(folder, submodules)).toEqual(paths)
  expect(await ours(folder)).toEqual(paths)
}

test('ranks .gitignore over info/exclude over the global file, also from a subfolder', async () => {
  await writeTree(home, { '.config/git/ignore': '*.a\n*.b\n' })
  await makeRepository('r', {
    '.git/info/exclude': '!*.b\n*.c\n*.d\n/sub/notes.md',
    '.gitignore': '\uFEFF!*.d\r\n',
    ...filled('sub/1.a', 'sub/1.b', 'sub/1.c', 'sub/1.d', 'sub/notes.md'),
  })
  await expectBoth('r', ['sub/1.b', 'sub/1.d'])
  await expectBoth('r/sub', ['1.b', '1.d'])
})

const MINE = '[core]\nexcludesFile = ~/mine'
test.each([
  ['~/.gitconfig', { '.gitconfig': '[Core] ExcludesFile = "~/mi"ne ; why' }],
  ['the XDG settings', { '.config/git/config': MINE }],
  ["the repository's settings", { '.gitconfig': `${MINE}-not`, 'r/.git/config': '[core]\nexcludesfile=../mine' }],
  ['an included file', { '.gitconfig': '[include]\npath = more/git', 'more/git': MINE }],
  ['a file included by folder', { '.gitconfig': '[includeIf "gitdir:~/r/"]\npath = more', more: MINE }],
  ['a file included by any case', { '.gitconfig': '[includeIf "gitdir/i:R/"]\npath = more', more: MINE }],
  ['a file included by branch', { '.gitconfig': '[includeIf "onbranch:ma*"]\npath = more', more: MINE }],
  ['no file for elsewhere', { '.gitconfig': `${MINE}\n[includeIf "gitdir:~/s/"]\npath = more`, more: `${MINE}-not` }],
  ['XDG_CONFIG_HOME', { 'xdg/git/ignore': 'a.txt' }, { XDG_CONFIG_HOME: 'xdg' }],
  ['GIT_CONFIG_GLOBAL', { other: MINE }, { GIT_CONFIG_GLOBAL: 'other' }],
])('finds the global excludes file through %s', async (_, files, env = {}) => {
  await makeRepository('r', filled('a.txt', 'b.txt'))
  await writeTree(home, { mine: 'a.txt', '.config/git/ignore': 'b.txt', ...files })
  for (const [name, path] of Object.entries(env)) vi.stubEnv(name, join(home, path))
  await expectBoth('r', ['b.txt'])
})

test('reads a settings file as git does', async () => {
  const text = '# a\r\n[Core]\r\n flag\n a = x  y # b\n b = " #\\"" \\\n z\n[url "A\\"b"] c=C:\\\\说\\t\n;d=1\n e =\n'
  await writeTree(home, { config: text })
  const parsed = [...parseConfig(text)].map(([key, value]) => `${key}\n${value}\0`).join('')
  expect(parsed).toBe(git('.', 'config', '-f', 'config', '-zl').replace('core.flag', 'core.flag\ntrue'))
})

test('minds letter case unless core.ignoreCase is set', async () => {
  await makeRepository('r', { '.gitignore': '*.log\nbuild/\né*', ...filled('A.LOG', 'Build/a', 'b.log', 'Été') })
  git('r', 'config', 'core.ignoreCase', 'false')
  await expectBoth('r', ['A.LOG', 'Build/a', 'Été'])
  git('r', 'config', 'core.ignoreCase', 'true')
  await expectBoth('r', ['Été'])
})

const LONG = `dist/${'long-'.repeat(40)}`
const TRACKED = ['a.log', 'dist/deep/kept.js', LONG, 'dist/说明.md']
const BUILT = { '.gitignore': '*.log\ndist/', ...filled(...TRACKED, 'b.log', 'dist/deep/new.js', 'dist/new/a.js') }

test.each([
  [2, 'sha1'],
  [3, 'sha1'],
  [4, 'sha1'],
  [4, 'sha256'],
])('keeps what git tracks, with an index of version %i and %s', async (version, hash) => {
  await makeRepository('r', { ...BUILT, 'dist/.gitignore': '!*' }, `--object-format=${hash}`)
  git('r', 'add', version === 3 ? '-fN' : '-f', ...TRACKED)
  git('r', 'update-index', `--index-version=${version}`)
  expect((await readFile(join(home, 'r/.git/index'))).readUInt32BE(4)).toBe(version)
  await expectBoth('r', TRACKED)
})

test('follows a split index, with what was added and removed since the split', async () => {
  const many = Array.from({ length: 300 }, (_, index) => `dist/${1000 + index}.js`)
  await makeRepository('r', { ...BUILT, ...filled(...many) })
  git('r', 'config', 'splitIndex.maxPercentChange', '100')
  git('r', 'add', '-f', 'b.log', ...many)
  git('r', 'update-index', '--split-index')
  git('r', 'rm', '-q', '--cached', 'b.log', ...many.slice(20, 280))
  git('r', 'add', '-f', 'a.log')
  await expectBoth('r', ['a.log', ...many.slice(0, 20), ...many.slice(280)])
})

test('goes by the rules alone where the index is damaged, and ends a circle of includes', async () => {
  await makeRepository('r', { ...BUILT, 'c.txt': 'Text' })
  git('r', 'add', '-f', ...TRACKED)
  const index = join(home, 'r/.git/index')
  await writeFile(index, (await readFile(index)).subarray(0, 100))
  await writeTree(home, { '.gitconfig': '[include]\npath = .gitconfig\npath = .gitconfig' })
  expect(await ours('r')).toEqual(['c.txt'])
})

test("gives a worktree its own index and the repository's info/exclude", async () => {
  await makeRepository('r', { '.git/info/exclude': '*.log', ...filled('a.log') })
  git('r', 'add', '-f', 'a.log')
  git('r', 'commit', '-qm', 'First')
  git('r', 'worktree', 'add', '-q', '../tree')
  await writeTree(join(home, 'tree'), filled('sub/b.log', 'sub/c.log'))
  git('tree', 'add', '-f', 'sub/b.log')
  await expectBoth('tree', ['a.log', 'sub/b.log'])
  await expectBoth('tree/sub', ['b.log'])
})

test('judges a submodule and a nested repository by their own rules, and an empty .git by the outer ones', async () => {
  await makeRepository('lib', filled('a.log'))
  git('lib', 'add', '.')
  git('lib', 'commit', '-qm', 'First')
  await makeRepository('r', { '.gitignore': '*.log\nvendor/\nclone/', ...filled('fake/.git/x', 'fake/a.log') })
  git('r', 'submodule', 'add', '-f', join(home, 'lib'), 'vendor/lib')
  await writeTree(join(home, 'r'), {
    '.git/modules/vendor/lib/info/exclude': '*.tmp',
    ...filled('vendor/lib/b.log', 'vendor/lib/c.tmp', 'vendor/other.txt'),
  })
  await makeRepository('r/nested', { '.git/info/exclude': '*.tmp', ...filled('a.log', 'b.tmp') })
  await makeRepository('r/clone', filled('a.txt'))
  await expectBoth('r', ['nested/a.log', 'vendor/lib/a.log', 'vendor/lib/b.log'], ['vendor/lib'])
})

test('reads a folder that an inner file lets back in, and follows no linked .gitignore', async () => {
  await makeRepository('r', {
    '.gitignore': 'build/\n*.log',
    'a/.gitignore': '!build/',
    'b/.gitignore': { link: '../.all' },
    '.all': '*',
    ...filled('a/build/x/y.js', 'a/build/x/y.log', 'b/build/y.js', 'b/z.js'),
  })
  await expectBoth('r', ['a/build/x/y.js', 'b/z.js'])
})

test('a link is no way to an untracked file in an ignored folder, and naming the folder is', async () => {
  await makeRepository('r', { ...BUILT, 'a.md': { link: 'dist/deep/new.js' }, 'b.md': { link: 'dist/deep/kept.js' } })
  git('r', 'add', '-f', 'dist/deep/kept.js')
  expect(await ours('r/*.md')).toEqual(['b.md'])
  expect(await ours('r/dist/deep')).toEqual(['kept.js', 'new.js'])
  expect(await ours('r/**/dist/deep/*')).toEqual(['dist/deep/kept.js', 'dist/deep/new.js'])
})

test.each(Array.from({ length: 40 }, (_, seed) => seed))('agrees with git on generated repository %i', async (seed) => {
  const { pick, below } = seededRandom(7919 * seed + 1)
  const some = (limit, make) => Array.from({ length: below(limit + 1) }, make)
  const FOLDERS = ['src', 'Out', 'doc s', '文', '[id]']
  const FILES = ['a.txt', 'B.TXT', 'c.log', '说.md', 'é.md', '#x', '!y', 'out.js', 'q\\r']
  const WILD = ['*', '**', '*.txt', '*.LOG', '?.md', '??.md', '[a-c].*', '[!a]*', 'out', 'o*', '\\#x', '\\!y', '\\[id]']
  const folder = () => some(3, () => `${pick(FOLDERS)}/`).join('')
  const step = () => pick(pick([FOLDERS, FILES, WILD, WILD]))
  const rule = () =>
    pick(['', '', '!']) +
    pick(['', '', '/', '**/']) +
    [step(), ...some(below(3), step)].join('/') +
    pick(['', '', '/', ' '])
  const rules = () => some(5, rule).join('\n')
  const paths = Array.from({ length: 60 }, () => folder() + pick(FILES))
  const ignoreFiles = ['', '.git/info/exclude', ...FOLDERS.map((name) => `${name}/`), ...some(6, folder)].map(
    (path) => [path.startsWith('.git') ? path : `${path}.gitignore`, rules()],
  )
  await writeTree(home, { '.config/git/ignore': rules() })
  await makeRepository('r', { ...filled(...paths), ...Object.fromEntries(ignoreFiles) })
  git('r', 'config', 'core.ignoreCase', pick(['true', 'false']))
  git('r', 'update-index', '--add', `--index-version=${pick([2, 4])}`, '--', ...some(8, () => pick(paths)))
  expect(await ours('r'), JSON.stringify(ignoreFiles)).toEqual(gits('r'))
})

test('gives the host many turns while it reads an index of 50,000 entries', async () => {
  await makeRepository('r', {})
  const lines = Array.from({ length: 50_000 }, (_, index) => `100644 ${'1'.repeat(40)}\tm${index % 500}/f${index}.ts\n`)
  execFileSync('git', ['update-index', '--index-info'], { cwd: join(home, 'r'), input: lines.join('') })
  const index = await readFile(join(home, 'r/.git/index'))
  let turns = 0
  let next = setImmediate(function count() {
    turns++
    next = setImmediate(count)
  })
  const paths = await trackedPaths({ read: async () => index, hashBytes: 20, fold: (path) => path })
  clearImmediate(next)
  expect(paths.size).toBe(50_500)
  expect(turns).toBeGreaterThan(40)
})
