import { setFlagsFromString } from 'node:v8'
import { isMainThread, type MessagePort, parentPort, Worker } from 'node:worker_threads'
import { Failure } from '../common/failure.ts'
import { messageOf } from '../common/text.ts'
import { blobsIn, bytesIn, type FrameSender, receiveMessages, sendMessage } from './channel.ts'
import type { JobReply, JobRequest, JobTable, Notice, WorkerProblem } from './protocol.ts'

const CHECK_MS = 25
/** More than it takes to start a process and load a converter. */
const HEAVY_CPU_MS = 1000
/** Smaller ones are copied faster than a long list of them is checked. */
const MIN_HANDED_OVER_BYTES = 64 * 1024
/** Beside a job on this much, the milliseconds of a garbage collection do not count. */
const LARGE_INPUT_BYTES = 16 * 2 ** 20
/** As in Node 22. Node 24 lets the space for new objects grow to four times this in any job that runs for long. */
const YOUNG_HEAP_MIB = 48

/**
 * Turns the file at `entry` into a worker process. Jobs run in a thread, which leaves the main thread free to
 * watch memory and CPU time, and to notice that the host has gone, even while a job loops for ever.
 */
export function serveJobs(entry: string, jobs: JobTable): void {
  if (isMainThread) supervise(entry, Number(process.argv[2]))
  else work(parentPort as MessagePort, jobs)
}

function supervise(entry: string, memoryBytes: number): void {
  // It gives `gc` to the thread that starts after it.
  setFlagsFromString('--expose-gc')
  const worker = new Worker(new URL(entry), {
    resourceLimits: { maxOldGenerationSizeMb: memoryBytes / 2 ** 20, maxYoungGenerationSizeMb: YOUNG_HEAP_MIB },
  })
  const outOfMemory: WorkerProblem = { code: 'worker-memory', bytes: memoryBytes }
  let watch: NodeJS.Timeout | undefined

  // `process.exit` would wait for a thread that is stuck in WASM.
  const die = (): void => void process.kill(process.pid, 'SIGKILL')
  const tell = (notice: Notice): void => void process.send?.(notice)
  const reply = (message: JobReply): void => {
    if (!watch) return
    clearInterval(watch)
    watch = undefined
    const retire = message.retire || process.memoryUsage.rss() > memoryBytes / 3
    sendMessage(process as FrameSender, { ...message, retire }).catch(die)
  }
  const giveUp = (problem: WorkerProblem): void => {
    if (!watch) die()
    reply({ outcome: { problem }, retire: true })
    void worker.terminate()
  }
  const start = (request: JobRequest, blobs: Uint8Array[]): void => {
    const cpuBefore = process.cpuUsage()
    let isHeavy = false
    watch = setInterval(() => {
      if (process.memoryUsage.rss() > memoryBytes) return giveUp(outOfMemory)
      const { user, system } = process.cpuUsage(cpuBefore)
      if (isHeavy || user + system < HEAVY_CPU_MS * 1000) return
      isHeavy = true
      tell({ notice: 'heavy' })
    }, CHECK_MS)
    worker.postMessage(request, buffersOf(blobs))
  }

  process.on('disconnect', die)
  process.on('message', receiveMessages(start))
  worker.on('message', (message: JobReply | Notice) => ('notice' in message ? tell(message) : reply(message)))
  worker.on('error', (error: NodeJS.ErrnoException) =>
    giveUp(error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? outOfMemory : crashOf(error)),
  )
  if (!process.connected) die()
}

function work(port: MessagePort, jobs: JobTable): void {
  // pdf.js drops rejected promises when it meets a damaged file, and reports the damage by other means.
  process.on('unhandledRejection', () => {})
  port.on('message', async (request: JobRequest) => {
    // V8 is slow to free the last job's copies of a large text, which would add to this job's peak.
    if (bytesIn(request.input) > LARGE_INPUT_BYTES) globalThis.gc?.()
    const reply = await runJob(jobs, request, (notice) => port.postMessage(notice))
    port.postMessage(reply, buffersOf(blobsIn(reply)))
  })
}

async function runJob(jobs: JobTable, { name, input }: JobRequest, tell: (notice: Notice) => void): Promise<JobReply> {
  try {
    const job = jobs[name] as JobTable[string]
    const value = await job(
      input as never,
      () => tell({ notice: 'step' }),
      (place) => tell({ notice: 'place', place }),
    )
    return { outcome: { value }, retire: false }
  } catch (error) {
    if (error instanceof Failure) return { outcome: { problem: error.problem }, retire: false }
    return { outcome: { problem: crashOf(error) }, retire: true }
  }
}

/** Handed over between the threads rather than copied. */
const buffersOf = (blobs: Uint8Array[]): ArrayBuffer[] => [
  ...new Set(blobs.filter(({ length }) => length >= MIN_HANDED_OVER_BYTES).map(({ buffer }) => buffer as ArrayBuffer)),
]

const crashOf = (error: unknown): WorkerProblem => ({ code: 'worker-crashed', detail: messageOf(error) })
