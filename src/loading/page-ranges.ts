import PQueue from 'p-queue'
import type { OnProgress } from '../common/progress.ts'
import { inScope } from '../common/scope.ts'
import type { Paged } from '../formats/paged/paged.ts'
import { CORES_FOR_ONE_DOCUMENT, type JobRunner, WorkerFailure } from '../workers/protocol.ts'
import type { ConversionRequest, LoadingJobs } from './jobs.ts'
import type { Scan } from './scan-reader.ts'
import type { Entry, Unfinished } from './unpack.ts'

/** `scan` is set where OCR could read more of it. */
export type Opened = Entry & { scan?: Scan }

/** Each job opens the file and its fonts anew, so fewer pages than this are not worth one. */
const PAGES_AT_ONCE = 40
const MAX_RANGE_PAGES = 80
const WHOLE_SECONDS = 600

/** Converts the inputs, and reads each long PDF among them in ranges of pages, side by side. */
export function convertInRanges(
  workers: JobRunner<LoadingJobs>,
  request: ConversionRequest,
  parent: AbortSignal,
  onProgress: OnProgress,
): Promise<Opened[][]> {
  const progress = { stage: 'pages' as const, done: 0, total: 0 }
  const cores = new PQueue({ concurrency: CORES_FOR_ONE_DOCUMENT })
  let hasPinnedFiles = false

  async function readRanges({ bytes, unread }: Paged, signal: AbortSignal): Promise<Uint8Array[]> {
    progress.total += unread.length
    const reads = rangesOf(unread).map((range) =>
      cores.add(
        async () => {
          const read = await workers.run('readRange', { bytes, links: request.links, ...range }, signal, {
            isLong: true,
          })
          hasPinnedFiles ||= read.hasPinnedFiles
          progress.done += range.numbers.length
          onProgress({ ...progress })
          return read.pack
        },
        { signal },
      ),
    )
    return Promise.all(reads)
  }

  async function finish({ path, paged, isNamed }: Unfinished, signal: AbortSignal): Promise<Opened> {
    const { kind, count } = paged
    const packs = [...paged.packs, ...(await readRanges(paged, signal))]
    const { outcome, scanned } = await workers.run('assemble', { kind, count, packs, isNamed }, signal)
    return { path, ...outcome, ...(scanned.length > 0 && { scan: { paged: { ...paged, packs }, scanned, isNamed } }) }
  }

  async function convert(pagesAtOnce: number, signal: AbortSignal): Promise<Opened[][]> {
    const inputs = await workers.run('convert', { ...request, pagesAtOnce }, signal)
    return Promise.all(
      inputs.map((entries) => Promise.all(entries.map((entry) => ('paged' in entry ? finish(entry, signal) : entry)))),
    )
  }

  const failure = new WorkerFailure({ code: 'worker-timeout', seconds: WHOLE_SECONDS })
  return inScope(
    [parent],
    async (signal) => {
      const opened = await convert(PAGES_AT_ONCE, signal)
      // Files that are pinned to pages are rare, and only a job that reads the whole PDF unpacks them.
      return hasPinnedFiles && !request.pages ? convert(Infinity, signal) : opened
    },
    { ms: WHOLE_SECONDS * 1000, failure },
  )
}

/** Of equal length, and as many as keep every core busy to the end. */
function rangesOf(numbers: number[]): { numbers: number[]; leadIn?: number }[] {
  const rounds = Math.ceil(numbers.length / (MAX_RANGE_PAGES * CORES_FOR_ONE_DOCUMENT))
  const size = Math.ceil(numbers.length / (rounds * CORES_FOR_ONE_DOCUMENT))
  const ranges = []
  for (let start = 0; start < numbers.length; start += size)
    ranges.push({ numbers: numbers.slice(start, start + size), leadIn: numbers[start - 1] })
  return ranges
}
