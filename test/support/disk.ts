import { mkdir, readdir, readFile, realpath, symlink, writeFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { zstdDecompressSync } from 'node:zlib'
import { ROOT } from '../../scripts/pack.ts'
import { fileResolverFor } from '../../src/host/files.ts'

/** Node stops after one zstd frame, and DSH's conversation log has one for each write. */
function unpackFrames(bytes) {
  const frames = []
  for (let at = 0; at < bytes.length; ) {
    const { buffer, engine } = zstdDecompressSync(bytes.subarray(at), { info: true })
    frames.push(buffer)
    at += engine.bytesWritten
  }
  return Buffer.concat(frames)
}

/** The files under `folder` that hold `text`, compressed or not. */
export async function filesHolding(folder, text) {
  const holding = []
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue
    const path = join(entry.parentPath, entry.name)
    const bytes = await readFile(path)
    if ((path.endsWith('.zstd') ? unpackFrames(bytes) : bytes).includes(text)) holding.push(path)
  }
  return holding
}

/** The service behind `ctx.fs` in the DSH that the tests install. */
export async function startRealFs() {
  const dsh = createRequire(await realpath(join(ROOT, 'test/host/node_modules/@deepseek-ai/dsh/package.json')))
  const load = (name) => import(pathToFileURL(dsh.resolve(`@deepseek-ai/${name}`)).href)
  const root = new (await load('cordis')).Context()
  await root.plugin((await load('dsh-fs-local')).default, {})
  const methods = ['resolve', 'stat', 'listDir', 'readBytes', 'processPath']
  const fs = root.get('fs')
  return Object.fromEntries(methods.map((name) => [name, fs[name].bind(fs)]))
}

/** The resolver of a call whose working directory is `cwd`, on DSH 0.2, where the filesystem expands "~". */
export function resolverOn(fs, cwd) {
  const services = { fs, workingDirectory: { ensure: async () => cwd } }
  return fileResolverFor({ get: (name) => services[name] }, { agent: {} })
}

/** A value `{link}` makes a symbolic link. */
export async function writeTree(top, files) {
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(top, path)), { recursive: true })
    await (typeof content.link === 'string'
      ? symlink(content.link, join(top, path))
      : writeFile(join(top, path), content))
  }
}
