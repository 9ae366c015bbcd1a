import { execFile } from 'node:child_process'
import { cp, mkdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { buildInto } from './build.js'

export const ROOT = fileURLToPath(new URL('..', import.meta.url))

interface Packed {
  tarball: string
  /** The tarball's contents. */
  folder: string
}

/** Builds and packs in `directory`, so that a test or a demo never changes a checkout that DSH has linked. */
export async function pack(directory: string): Promise<Packed> {
  const folder = join(directory, 'package')
  await mkdir(folder, { recursive: true })
  await buildInto(join(folder, 'dist'))
  const {
    scripts: _scripts,
    devDependencies: _tools,
    ...manifest
  } = JSON.parse(await readFile(join(ROOT, 'package.json'), 'utf8'))
  await writeFile(join(folder, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`)
  for (const path of [...manifest.files, 'README.md', 'LICENSE']) {
    if (path !== 'dist') await cp(join(ROOT, path), join(folder, path), { recursive: true })
  }
  const pnpm = join(ROOT, 'node_modules/pnpm/bin/pnpm.mjs')
  await promisify(execFile)(process.execPath, [pnpm, 'pack', '--pack-destination', directory], { cwd: folder })
  return { tarball: join(directory, `${manifest.name}-${manifest.version}.tgz`), folder }
}
