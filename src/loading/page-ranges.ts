import PQueue from 'p-queue'
import { hashOf } from '../common/hash.ts'
import type { OnProgress } from '../common/progress.ts'
import { inScope } from '../common/scope.ts'
import type { Paged } from '../formats/paged/paged.ts'
import type { PageRange } from '../formats/pdf/convert-pdf.ts'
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

  function readRanges({ bytes, unread }: Paged, signal: AbortSignal): Promise<Uint8Array[]> {
    progress.total += unread.length
    const onStep = (): void => onProgress({ ...progress, done: ++progress.done })
    const read = (range: Pick<PageRange, 'numbers' | 'leadIn'>): Promise<Uint8Array> =>
      workers.run('readRange', { bytes, links: request.links, ...range }, signal, { isLong: true, onStep })
    return Promise.all(rangesOf(unread).map((range) => cores.add(() => read(range), { signal })))
  }

  async function finish({ path, paged, isNamed }: Unfinished, signal: AbortSignal): Promise<Opened> {
    const { kind, count, bytes } = paged
    const assembly = { kind, count, packs: [...paged.packs, ...(await readRanges(paged, signal))], isNamed }
    const { outcome, scanned } = await workers.run('assemble', assembly, signal)
    if (scanned.length === 0) return { path, ...outcome }
    return { path, ...outcome, scan: { bytes, hash: await hashOf([bytes]), scanned, assembly } }
  }

  async function convert(signal: AbortSignal): Promise<Opened[][]> {
    const inputs = await workers.run('convert', { ...request, pagesAtOnce: PAGES_AT_ONCE, ocrMayFollow: true }, signal)
    return Promise.all(
      inputs.map((entries) => Promise.all(entries.map((entry) => ('paged' in entry ? finish(entry, signal) : entry)))),
    )
  }

  const failure = new WorkerFailure({ code: 'worker-timeout', seconds: WHOLE_SECONDS })
  return inScope([parent], convert, { ms: WHOLE_SECONDS * 1000, failure })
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
