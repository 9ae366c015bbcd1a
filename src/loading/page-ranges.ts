import PQueue from 'p-queue'
import { Failure } from '../common/failure.ts'
import { hashOf } from '../common/hash.ts'
import type { OnProgress } from '../common/progress.ts'
import { inScope } from '../common/scope.ts'
import type { Paged } from '../formats/paged/paged.ts'
import type { PageRange } from '../formats/pdf/convert-pdf.ts'
import { CORES_FOR_ONE_DOCUMENT, type JobRunner, WorkerFailure, type WorkerProblem } from '../workers/protocol.ts'
import type { ConversionRequest, LoadingJobs } from './jobs.ts'
import type { Scan } from './scan-reader.ts'
import type { Entry, Postponed, Unfinished } from './unpack.ts'

/** `scan` is set where OCR could read more of it. */
export type Opened = (Entry & { scan?: Scan }) | Postponed

/** Each job opens the file and its fonts anew, so fewer pages than this are not worth one. */
const PAGES_AT_ONCE = 40
const MAX_RANGE_PAGES = 80
const WHOLE_SECONDS = 600
/** Each costs a worker and a new start, so an archive with more of them is given up. */
const MAX_FATAL_MEMBERS = 3

/** Converts the inputs, and reads each long PDF among them in ranges of pages, side by side. */
export function convertInRanges(
  workers: JobRunner<LoadingJobs>,
  request: ConversionRequest,
  parent: AbortSignal,
  onProgress: OnProgress,
): Promise<Opened[][]> {
  const progress = { stage: 'pages' as const, done: 0, total: 0 }
  const cores = new PQueue({ concurrency: CORES_FOR_ONE_DOCUMENT })

  function readRanges({ bytes, unread }: Paged, signal: AbortSignal): Promise<Uint8Array[]> {
    if (unread.length === 0) return Promise.resolve([])
    if (unread.length <= PAGES_AT_ONCE)
      return Promise.all([workers.run('readRange', { bytes, links: request.links, numbers: unread }, signal)])
    progress.total += unread.length
    const onStep = (): void => onProgress({ ...progress, done: ++progress.done })
    const read = (range: Pick<PageRange, 'numbers' | 'leadIn'>): Promise<Uint8Array> =>
      workers.run('readRange', { bytes, links: request.links, ...range }, signal, { isLong: true, onStep })
    return Promise.all(rangesOf(unread).map((range) => cores.add(() => read(range), { signal })))
  }

  async function finish({ path, paged, isNamed }: Unfinished, signal: AbortSignal): Promise<Opened> {
    const { kind, count, bytes } = paged
    const assembly = { kind, count, packs: [...paged.packs, ...(await readRanges(paged, signal))], isNamed }
    const { outcome, scanned, pictures } = await workers.run('assemble', assembly, signal)
    if (scanned.length + pictures.length === 0) return { path, ...outcome }
    return { path, ...outcome, scan: { bytes, hash: await hashOf([bytes]), scanned, pictures, assembly } }
  }

  async function convert(signal: AbortSignal): Promise<Opened[][]> {
    const inputs = await convertAroundFatalMembers(workers, request, signal)
    const finishAlone = (entry: Unfinished): Promise<Opened> =>
      finish(entry, signal).catch((error) => {
        if (signal.aborted || !(error instanceof Failure)) throw error
        return { path: entry.path, problem: error.problem } as Entry
      })
    return Promise.all(
      inputs.map((entries) => Promise.all(entries.map((entry) => ('paged' in entry ? finishAlone(entry) : entry)))),
    )
  }

  const failure = new WorkerFailure({ code: 'worker-timeout', seconds: WHOLE_SECONDS })
  return inScope([parent], convert, { ms: WHOLE_SECONDS * 1000, failure })
}

/** Where a member of a lone archive ends the worker, the archive is converted again without it. */
async function convertAroundFatalMembers(
  workers: JobRunner<LoadingJobs>,
  request: ConversionRequest,
  signal: AbortSignal,
): ReturnType<LoadingJobs['convert']> {
  let last = { path: '', sinceMs: 0 }
  const onPlace = (path: string): void => {
    last = { path, sinceMs: performance.now() }
  }
  try {
    return await workers.run('convert', { ...request, pagesAtOnce: PAGES_AT_ONCE, ocrMayFollow: true }, signal, {
      onPlace,
    })
  } catch (error) {
    const [input, ...others] = request.inputs
    if (signal.aborted || !(error instanceof Failure) || !input || others.length > 0 || !last.path) throw error
    const problem = error.problem as WorkerProblem
    // A member that had less than half of the time was merely the one at which it ran out.
    const isBlameless =
      problem.code === 'worker-timeout' && performance.now() - last.sinceMs < (problem.seconds * 1000) / 2
    const fatal = [...(input.fatal ?? []), { path: last.path, problem }]
    if (isBlameless || fatal.length > MAX_FATAL_MEMBERS) throw error
    return convertAroundFatalMembers(workers, { ...request, inputs: [{ ...input, fatal }] }, signal)
  }
}

/** Of equal length, and as many as keep every core busy to the end. */
function rangesOf(numbers: number[]): Pick<PageRange, 'numbers' | 'leadIn'>[] {
  const rounds = Math.ceil(numbers.length / (MAX_RANGE_PAGES * CORES_FOR_ONE_DOCUMENT))
  const size = Math.ceil(numbers.length / (rounds * CORES_FOR_ONE_DOCUMENT))
  const ranges = []
  for (let start = 0; start < numbers.length; start += size)
    ranges.push({ numbers: numbers.slice(start, start + size), leadIn: numbers[start - 1] })
  return ranges
}
