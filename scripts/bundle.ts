import { cp, mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { pack, ROOT } from './pack.ts'

const directory = await mkdtemp(join(tmpdir(), 'dsh-squeeze-'))
try {
  const { tarball, folder } = await pack(directory)
  const destination = join(ROOT, basename(tarball))
  await cp(tarball, destination)
  // With `dist`, the checkout itself can be installed as a folder.
  await rm(join(ROOT, 'dist'), { recursive: true, force: true })
  await cp(join(folder, 'dist'), join(ROOT, 'dist'), { recursive: true })
  console.log(destination)
} finally {
  await rm(directory, { recursive: true, force: true })
}
