import { setTimeout as sleep } from 'node:timers/promises'
import { serveJobs } from '../../src/workers/serve.ts'

serveJobs(import.meta.url, {
  echo: (input) => ({ input, pid: process.pid, secret: process.env.SECRET_KEY }),
  wait: (ms) => sleep(ms, 'waited'),
  climb(count, onStep) {
    for (let step = 0; step < count; step++) onStep()
    return 'at the top'
  },
  loop() {
    for (;;);
  },
  hoardBuffers() {
    for (const hoard = []; ; ) hoard.push(Buffer.alloc(2 ** 20, 1))
  },
  hoardObjects() {
    for (const hoard = []; ; ) hoard.push({ at: hoard.length })
  },
  crash: () => process.kill(process.pid, 'SIGKILL'),
  hoardAt(place, _onStep, onPlace) {
    onPlace(place)
    for (const hoard = []; ; ) hoard.push(Buffer.alloc(2 ** 20, 1))
  },
  fail() {
    throw new TypeError('a bug')
  },
})
