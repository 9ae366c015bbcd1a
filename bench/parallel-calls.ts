// Run as a process of its own: makes that many calls at once on large files, and prints its peak memory in MiB.
import { logLines } from '../test/support/material.ts'
import { loadPlugin } from '../test/support/plugin-host.ts'

const MIB = 2 ** 20
const FILE_BYTES = 40 * MIB
const [folder, count] = process.argv.slice(2)

const log = logLines(MIB).join('\n')
// Made on each read, so that only what the plugin holds is counted. Each differs, so that none is shared.
const fs = {
  resolve: async (path) => ({ targetKey: path }),
  stat: async () => ({ type: 'file', size: FILE_BYTES }),
  readBytes: async ({ targetKey }) => Buffer.alloc(FILE_BYTES, `${targetKey}\n${log}\n`),
}
const host = await loadPlugin(folder, { services: { fs } })
let peak = 0
const timer = setInterval(() => {
  peak = Math.max(peak, process.memoryUsage.rss())
}, 2)
await Promise.all(
  Array.from({ length: Number(count) }, (_, index) => host.squeeze({ file: `${index}.log`, lines: '1-9' })),
)
clearInterval(timer)
await host.unload()
console.log(peak / MIB)
