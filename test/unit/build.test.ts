import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { buildInto } from '../../scripts/build.js'

test('a patch whose file has moved fails the build', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'dsh-squeeze-build-'))
  onTestFinished(() => rm(folder, { recursive: true, force: true }))
  const moved = { file: /undici[\\/]moved\.js$/, from: 'a', to: 'b' }
  await expect(buildInto(folder, [moved])).rejects.toThrow(/No bundled file matches .*moved/)
})
