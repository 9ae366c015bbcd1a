import { execFile } from 'node:child_process'
import { appendFile, cp, readdir, readFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { publint } from 'publint'
import { expect, inject, onTestFinished, test } from 'vitest'
import { ROOT } from '../../scripts/pack.ts'
import { startSite } from '../support/fixtures.ts'
import { makeDocx } from '../support/make-office.ts'
import { makePdf } from '../support/make-pdf.ts'
import { helperOn, squeeze, startDsh } from '../support/real-host.ts'
import { pageSaying, respond } from '../support/site.ts'

const { tarball, folder } = inject('packed')
const run = async (program, args, options) => (await promisify(execFile)(program, args, options)).stdout

/** What a clone of the working tree would hold, committed to a new repository. */
async function cloneInto(destination) {
  const listed = await run('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: ROOT })
  for (const path of listed.split('\0').filter(Boolean)) await cp(join(ROOT, path), join(destination, path))
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@localhost', '-c', 'commit.gpgsign=false']
  for (const args of [['init'], ['add', '.'], [...identity, 'commit', '-m', 'Copy']])
    await run('git', args, { cwd: destination })
  return destination
}

const ROUTES = {
  'the tarball by path': (host) => host.install('headless', tarball),
  async 'the tarball by URL'(host) {
    const site = await startSite({ '/dsh-squeeze.tgz': respond(200, {}, await readFile(tarball)) })
    await host.install('headless', `${site.origin}/dsh-squeeze.tgz`)
  },
  async 'a cloned folder after npm run bundle'(host) {
    const clone = await cloneInto(join(host.home, 'clone'))
    await run('npm', ['run', 'bundle'], { cwd: clone, shell: process.platform === 'win32' })
    expect(await readdir(clone)).toContain(basename(tarball))
    await host.install('headless', clone)
  },
  async 'a git URL, once its build is approved'(host) {
    const spec = `git+${pathToFileURL(await cloneInto(join(host.home, 'clone')))}`
    // The build installs its tools, for which it needs the user's own npm settings and cache.
    const { environment } = host
    const scratch = { ...environment }
    const npmSettings = Object.entries(process.env).filter(([name]) =>
      /^npm_config_|_proxy$|^node_extra_ca_certs$/i.test(name),
    )
    Object.assign(environment, Object.fromEntries(npmSettings))
    const refusal = await host.install('headless', spec).catch(({ message }) => message)
    const [approval] = /dsh-squeeze@git\+\S+: true/.exec(refusal)
    await appendFile(join(host.dshHome, 'profiles/headless/pnpm-workspace.yaml'), `\nallowBuilds:\n  ${approval}\n`)
    await host.install('headless', spec)
    for (const name of Object.keys(environment)) environment[name] = scratch[name]
  },
}

test.each(Object.keys(ROUTES))(
  'installs from %s, answers from a PDF, a Word file and a page, and can be removed',
  { timeout: 400_000 },
  async (route) => {
    const site = await startSite({ '/': pageSaying('Word from the page.') })
    const files = { 'a.pdf': await makePdf(['Word from the PDF.']), 'a.docx': makeDocx(['Word from the docx.']) }
    const dsh = await startDsh({ files, helper: ({ text }) => ({ text: /Word from the \w+/.exec(text)[0] }) })
    onTestFinished(() => dsh.close())
    await ROUTES[route](dsh.host)
    await dsh.configure({ models: [helperOn('one')] })
    const results = await dsh.turn([{ file: 'a.pdf' }, { file: 'a.docx' }, { url: site.origin }].map(squeeze))
    expect(results).toEqual(
      ['PDF', 'docx', 'page'].map((kind) => expect.stringContaining(`Word from the ${kind}\n\nsqueeze: ok`)),
    )

    await dsh.host.runOrThrow('plugin', '--profile', 'headless', 'remove', 'dsh-squeeze')
    await dsh.turn()
    expect(dsh.agentRequests()[0].body.tools.map((tool) => tool.function.name)).not.toContain('squeeze')
  },
)

test('the tarball passes publint, needs nothing installed, and holds what its manifests name', async () => {
  const { buffer, byteOffset, length } = await readFile(tarball)
  const { messages } = await publint({ pack: { tarball: buffer.slice(byteOffset, byteOffset + length) } })
  expect(messages.filter(({ type }) => type !== 'suggestion')).toEqual([])

  const json = async (path) => JSON.parse(await readFile(join(folder, path), 'utf8'))
  expect(Object.keys(await json('package.json')).filter((key) => /scripts|dependencies/i.test(key))).toEqual([])
  const paths = (await readdir(folder, { recursive: true })).map((path) => path.replaceAll('\\', '/'))
  const details = await Promise.all(
    ['en', 'zh'].map(async (language) => (await json(`locale/${language}.json`)).meta.detail),
  )
  expect(paths).toEqual(
    expect.arrayContaining([
      ...details,
      ...(await json('screenshots.json')),
      'icon.svg',
      'LICENSE',
      'dist/cmaps/LICENSE',
    ]),
  )
  expect(paths.filter((path) => /\.(?:ts|tsx|map|node)$|^(?:test|scripts|bench)/.test(path))).toEqual([])

  const licences = await readFile(join(folder, 'dist/THIRD-PARTY-LICENSES.txt'), 'utf8')
  for (const name of ['undici', 'pdfjs-dist', 'cheerio', 'zod', 'p-queue', '@firecrawl/anydoc-wasm'])
    expect(licences).toContain(`${name} `)
})

test('the demo answers from its sample PDF, and says that its helper is a stand-in', async () => {
  const env = { ...process.env, DEEPSEEK_API_KEY: '' }
  const output = await run(process.execPath, [join(ROOT, 'scripts/demo/main.ts')], { env })
  expect(output).toMatch(
    /stand-in, not a model[\s\S]*48,750 crowns[\s\S]*squeeze: ok[\s\S]*page 8[\s\S]*\n\d{3} characters entered the conversation, for a source of 28,/,
  )
})
