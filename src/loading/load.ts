import PQueue from 'p-queue'
import { Failure } from '../common/failure.ts'
import { MAX_DOWNLOAD_BYTES } from '../common/input.ts'
import type { OnProgress } from '../common/progress.ts'
import type { PackedDocument, Range } from '../documents/document.ts'
import type { Settings } from '../settings/fields.ts'
import type { DownloadQueue } from '../sources/download-queue.ts'
import { type Location, locate } from '../sources/locate.ts'
import { SourceFailure } from '../sources/problems.ts'
import { type FileResolver, labelOf, type SourceName } from '../sources/source.ts'
import { type Fetchable, Fetcher, type FetcherParts, fetchableFile, type Opened } from './fetcher.ts'
import { tallyFiles } from './file-tally.ts'
import { type LeftOut, LoadingFailure, loadProblemOf } from './problems.ts'

interface LoadingParts extends FetcherParts {
  downloads: DownloadQueue
}

interface LoadRequest {
  sources: SourceName[]
  pages?: Range[]
  links: boolean
  /** Whether an argument was given that makes sense for one document only. */
  needsOneSource: boolean
  settings: Settings
  resolveFile: FileResolver
  signal: AbortSignal
  onProgress: OnProgress
}

/** One source as the call named it. */
export interface Loaded {
  label: string
  fromWeb: boolean
  /** Never empty. */
  documents: { label: string; container?: string; document: PackedDocument }[]
  /** Set for a folder, a glob, an archive or a mail with attachments: its files that gave no document. */
  skipped?: LeftOut[]
}

type OpenedSource = Pick<Loaded, 'label' | 'fromWeb'> & { opened: Opened[]; isCollection: boolean }

type Located = { label: string } & ({ url: string } | Location)

/** Each source's documents, or why it has none, in order. A denied file that the call named fails them all. */
export async function loadSources(parts: LoadingParts, request: LoadRequest): Promise<(Loaded | LeftOut)[]> {
  const { signal, needsOneSource } = request
  request.onProgress({ stage: 'opening' })
  const located = await locateAll(request)
  if (needsOneSource && located.length > 1)
    throw new LoadingFailure({ code: 'needs-one-source', count: located.length })

  const fetcher = new Fetcher(parts, request)
  const claimed = new Set(located.flatMap((each) => ('entry' in each && !each.member ? each.entry.realPath : [])))
  // Folders are walked one after another, so that a file that two of them hold goes to the first.
  const walks = new PQueue({ concurrency: 1 })
  const open = async (source: Located): Promise<OpenedSource> => {
    const { label } = source
    if ('entry' in source && source.entry.type === 'directory') {
      const { files, skipped } = await walks.add(() => filesIn(source, claimed, request))
      return { label, fromWeb: false, opened: [...(await fetcher.open(files)), ...skipped], isCollection: true }
    }
    const fetchable: Fetchable =
      'url' in source
        ? downloadable(source.url, parts, request)
        : fetchableFile(source.path, source.entry, { isNamed: true, only: source.member }, signal)
    const opened = await fetcher.open([fetchable])
    if (opened.length === 0) throw new SourceFailure({ code: 'file-missing' })
    const ownLabel = 'member' in source && source.member ? `${source.path}/${source.member}` : fetchable.label
    const isCollection = opened.some((each) => each.label !== ownLabel && each.label !== fetchable.label)
    return { label: ownLabel, fromWeb: 'url' in source, opened, isCollection }
  }
  const sources = await Promise.all(
    located.map((each) => ('problem' in each ? each : orLeftOut(each.label, signal, () => open(each)))),
  )
  const read = await fetcher.readScans(sources.map((each) => ('opened' in each ? each.opened : [])))
  const loaded = await Promise.all(
    sources.map((each, index) =>
      'problem' in each
        ? each
        : orLeftOut((located[index] as Located).label, signal, async () =>
            collect({ ...each, opened: read[index] ?? [] }),
          ),
    ),
  )
  return needsOneSource ? loaded.map(requireOneDocument) : loaded
}

function collect({ label, fromWeb, opened, isCollection }: OpenedSource): Loaded {
  const documents = opened.filter((each) => 'document' in each)
  const skipped = opened.filter((each) => 'problem' in each)
  if (documents.length > 0) return { label, fromWeb, documents, skipped: isCollection ? skipped : undefined }
  throw new Failure(
    isCollection || !skipped[0] ? { code: 'no-readable-file', files: tallyFiles(0, skipped) } : skipped[0].problem,
  )
}

/** The lines of a mail are those of its own text. */
function requireOneDocument(loaded: Loaded | LeftOut): Loaded | LeftOut {
  if ('problem' in loaded || loaded.documents.length === 1) return loaded
  const [first] = loaded.documents
  if (first?.label === loaded.label) return { ...loaded, documents: [first], skipped: undefined }
  throw new LoadingFailure({ code: 'needs-one-source', count: loaded.documents.length, example: first?.label })
}

const downloadable = (
  url: string,
  { downloads }: LoadingParts,
  { settings, signal, onProgress }: LoadRequest,
): Fetchable => ({
  label: url,
  maxBytes: MAX_DOWNLOAD_BYTES,
  isDownload: true,
  async fetch() {
    onProgress({ stage: 'downloading' })
    return { ...(await downloads.get(url, settings, signal)), isNamed: true }
  },
})

async function filesIn(
  { path: top, entry, wish }: Location,
  claimed: Set<string>,
  { resolveFile, signal }: LoadRequest,
): Promise<{ files: Fetchable[]; skipped: LeftOut[] }> {
  const { walk } = await import('../sources/walk.ts')
  const { files, skipped } = await walk(entry, resolveFile, signal, wish)
  // A folder that could not be listed may hold a match.
  const mayMatch = ({ path, problem }: (typeof skipped)[number]): boolean =>
    !path.endsWith('/') || problem.code !== 'excluded'
  if (wish && files.length + skipped.filter(mayMatch).length === 0) {
    throw new SourceFailure({ code: 'glob-matches-nothing' })
  }
  const prefix = /^\.?\/?$/.test(top) && top !== '/' ? '' : top.endsWith('/') ? top : `${top}/`
  const unclaimed = files.filter((file) => !claimed.has(file.entry.realPath) && claimed.add(file.entry.realPath))
  if (files.length > 0 && unclaimed.length === 0) throw new SourceFailure({ code: 'named-twice' })
  return {
    files: unclaimed.map((file) => fetchableFile(prefix + file.path, file.entry, { isNamed: file.isNamed }, signal)),
    skipped: skipped.map(({ path, problem }) => ({ label: prefix + path, problem })),
  }
}

export async function orLeftOut<Result>(
  label: string,
  signal: AbortSignal,
  work: () => Promise<Result>,
): Promise<Result | LeftOut> {
  try {
    return await work()
  } catch (error) {
    const leftOut = { label, problem: loadProblemOf(error, signal) }
    const isFinal = leftOut.problem.code === 'file-denied' || leftOut.problem.code === 'no-filesystem'
    if (isFinal) throw new LoadingFailure({ code: 'nothing-to-read', leftOut: [leftOut] })
    return leftOut
  }
}

/** Paths are resolved before anything is fetched: that finds most denials, and two paths to one file. */
async function locateAll({ sources, resolveFile, signal }: LoadRequest): Promise<(Located | LeftOut)[]> {
  const located = new Map<string, Located | LeftOut>()
  for (const source of sources) {
    const label = labelOf(source)
    const found =
      source.kind === 'url' ? source : await orLeftOut(label, signal, () => locate(source.path, resolveFile, signal))
    const identity = JSON.stringify('entry' in found && !found.wish ? [found.entry.realPath, found.member] : label)
    if (!located.has(identity)) located.set(identity, { label, ...found })
  }
  return [...located.values()]
}
