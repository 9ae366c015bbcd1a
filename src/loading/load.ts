import PQueue from 'p-queue'
import { Failure } from '../common/failure.ts'
import type { PackedDocument, Range } from '../documents/document.ts'
import type { Settings } from '../settings/fields.ts'
import { type FileResolver, labelOf, MAX_DOWNLOAD_BYTES, type SourceBytes, type SourceName } from '../sources/source.ts'
import { type LeftOut, type LoadProblem, ToolFailure } from '../tools/problems.ts'
import type { Toolkit } from '../tools/toolkit.ts'

export interface LoadRequest {
  sources: SourceName[]
  pages?: Range[]
  links: boolean
  /** Whether an argument was given that makes sense for one source only. */
  needsOneSource: boolean
  settings: Settings
  resolveFile: FileResolver
  signal: AbortSignal
}

export interface Loaded {
  label: string
  /** The path, or the path of the address that answered. */
  name: string
  fromWeb: boolean
  document: PackedDocument
}

interface Located {
  source: SourceName
  fetch(reserve: (bytes: number) => Promise<void>): Promise<SourceBytes>
}

/** Enough to keep the four download slots busy while two sources are converted. */
const SOURCES_AT_ONCE = 6
const MAX_TEXT_BYTES = 200 * 2 ** 20

/** Each source's document, or why it has none, in order. A denied file fails them all. */
export async function loadSources(kit: Toolkit, request: LoadRequest): Promise<(Loaded | LeftOut)[]> {
  const { pages, links, signal } = request
  const located = await locate(kit, request)
  if (request.needsOneSource && located.length > 1)
    throw new ToolFailure({ code: 'needs-one-source', count: located.length })

  const memory = kit.memory.shareUntil(signal)
  let textBytes = 0
  const load = async ({ source, fetch }: Located): Promise<Loaded | LeftOut> => {
    const label = labelOf(source)
    let reservedBytes = 0
    const loaded = await orLeftOut(label, signal, async () => {
      const fetched = await fetch((bytes) => {
        reservedBytes = bytes
        return memory.reserve(bytes)
      })
      const document = await kit.documents.open({ ...fetched, pages, links }, signal)
      return { label, name: fetched.name, fromWeb: source.kind === 'url', document }
    })
    const heldBytes = 'document' in loaded ? loaded.document.utf8.length : 0
    memory.adjust(heldBytes - reservedBytes)
    textBytes += heldBytes
    if (textBytes > MAX_TEXT_BYTES) throw new ToolFailure({ code: 'too-much-text', limitBytes: MAX_TEXT_BYTES })
    return loaded
  }
  const queue = new PQueue({ concurrency: SOURCES_AT_ONCE })
  return Promise.all(located.map((each) => ('problem' in each ? each : queue.add(() => load(each), { signal }))))
}

export async function orLeftOut<Result>(
  label: string,
  signal: AbortSignal,
  work: () => Promise<Result>,
): Promise<Result | LeftOut> {
  try {
    return await work()
  } catch (error) {
    signal.throwIfAborted()
    if (!(error instanceof Failure)) throw error
    const leftOut = { label, problem: error.problem as LoadProblem }
    const isFinal = leftOut.problem.code === 'file-denied' || leftOut.problem.code === 'no-filesystem'
    if (isFinal) throw new ToolFailure({ code: 'nothing-to-read', leftOut: [leftOut] })
    return leftOut
  }
}

/** Paths are resolved before anything is fetched: that finds most denials, and two paths to one file. */
async function locate(
  { downloads }: Toolkit,
  { sources, settings, resolveFile, signal }: LoadRequest,
): Promise<(Located | LeftOut)[]> {
  const located: (Located | LeftOut)[] = []
  const identities = new Set<string>()
  for (const source of sources) {
    if (source.kind === 'url') {
      const download = (): Promise<SourceBytes> => downloads.get(source.url, settings, signal)
      located.push({ source, fetch: (reserve) => reserve(MAX_DOWNLOAD_BYTES).then(download) })
      continue
    }
    const file = await orLeftOut(source.path, signal, () => resolveFile(source.path, signal))
    if ('problem' in file) located.push(file)
    else if (!identities.has(file.identity)) {
      identities.add(file.identity)
      located.push({ source, fetch: (reserve) => file.read(signal, reserve) })
    }
  }
  return located
}
