import PQueue from 'p-queue'
import { Failure } from '../common/failure.ts'
import { MAX_DOWNLOAD_BYTES, MAX_SEARCHED_FILES } from '../common/input.ts'
import type { OnProgress } from '../common/progress.ts'
import type { Range } from '../documents/document.ts'
import type { Filter } from '../documents/selection.ts'
import type { Selection, Source } from '../documents/source.ts'
import type { Settings } from '../settings/fields.ts'
import type { DownloadQueue } from '../sources/download-queue.ts'
import { parseEnding, splitEnding } from '../sources/ending.ts'
import { type Location, locate } from '../sources/locate.ts'
import { SourceFailure } from '../sources/problems.ts'
import { type FileResolver, labelOf, type SourceName } from '../sources/source.ts'
import type { JobRunner } from '../workers/protocol.ts'
import { type Fetchable, Fetcher, type FetcherParts, fetchableFile, type Opened } from './fetcher.ts'
import { tallyFiles } from './file-tally.ts'
import type { LoadingJobs } from './jobs.ts'
import { type LeftOut, LoadingFailure, loadProblemOf } from './problems.ts'
import { Sieve } from './sieve.ts'
import type { Sought } from './sift.ts'

interface LoadingParts extends FetcherParts {
  downloads: Pick<DownloadQueue, 'get'>
  workers: JobRunner<LoadingJobs>
}

interface LoadRequest {
  sources: SourceName[]
  pages?: Range[]
  links: boolean
  filter?: Filter
  search?: string[]
  sql?: string
  fields?: string[]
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
  documents: Pick<Source, 'label' | 'path' | 'container' | 'document'>[]
  /** What its ending asks for. The pages are already chosen, and the lines are not. */
  selection?: Selection
  /** Set for a folder, a glob, an archive or a mail with attachments: its files that gave no document. */
  skipped?: LeftOut[]
  /** How many files that match a search were let go for better matches. */
  setAside?: number
}

type OpenedSource = Pick<Loaded, 'label' | 'fromWeb' | 'selection'> & {
  opened: Opened[]
  isCollection: boolean
  sieve?: Sieve
  ending?: string
}

type Located = { label: string; ending?: string } & ({ url: string } | Location)

/** Each source's documents, or why it has none, in order. A denied file that the call named fails them all. */
export async function loadSources(parts: LoadingParts, request: LoadRequest): Promise<(Loaded | LeftOut)[]> {
  const { signal, needsOneSource } = request
  request.onProgress({ stage: 'opening' })
  const located = await locateAll(request)
  const withoutEnding = located.filter((each) => !('ending' in each && each.ending))
  if (needsOneSource && withoutEnding.length > 1)
    throw new LoadingFailure({ code: 'needs-one-source', count: located.length })

  const maxFiles = maxFilesOf(request)
  const fetcher = new Fetcher(parts, { ...request, maxFiles })
  const sought = soughtBy(request)
  const newSieve = (): Sieve | undefined => sought && new Sieve(parts.workers, sought)
  const claimed = new Set(
    located.flatMap((each) => ('entry' in each && !each.member && !each.ending ? each.entry.realPath : [])),
  )
  // Folders are walked one after another, so that a file that two of them hold goes to the first.
  const walks = new PQueue({ concurrency: 1 })
  const openFile = async (source: Located): Promise<OpenedSource> => {
    const selection = selectionOf(source)
    const fetchable: Fetchable =
      'url' in source
        ? downloadable(source.url, parts, request)
        : fetchableFile(source.path, source.entry, { isNamed: true, only: source.member }, request)
    const sieve = selection ? undefined : newSieve()
    const opened = await fetcher.open([fetchable], selection?.pages ?? request.pages, sieve)
    const label = 'member' in source && source.member ? `${source.path}/${source.member}` : fetchable.label
    // One file gives two entries where it breaks off, and the loss must be listed.
    const isCollection =
      opened.length > 1 || opened.some((each) => each.label !== label && each.label !== fetchable.label)
    return { label, fromWeb: 'url' in source, opened, isCollection, ending: source.ending, selection, sieve }
  }
  const open = async (source: Located): Promise<OpenedSource> => {
    const { label } = source
    if ('entry' in source && source.entry.type === 'directory') {
      const { files, skipped } = await walks.add(() => filesIn(source, claimed, request))
      const sieve = newSieve()
      return {
        label,
        sieve,
        fromWeb: false,
        opened: [...(await fetcher.open(files, request.pages, sieve)), ...skipped],
        isCollection: true,
      }
    }
    if ('member' in source && source.member && source.ending) {
      // Only the archive can tell whether the ending is part of a member's name.
      const whole = await openFile({ ...source, member: source.member + source.ending, ending: undefined })
      if (whole.opened.some((each) => each.label === whole.label)) return whole
    }
    const file = await openFile(source)
    if (file.opened.length === 0) throw new SourceFailure({ code: 'file-missing' })
    return file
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
            withEnding(collect({ ...each, opened: read[index] ?? [] }), each),
          ),
    ),
  )
  return needsOneSource ? loaded.map((each) => ('problem' in each ? each : requireOneDocument(each))) : loaded
}

const maxFilesOf = ({ filter, search, sql }: LoadRequest): number | undefined =>
  (filter?.find ?? search ?? sql) === undefined ? undefined : MAX_SEARCHED_FILES

/** What a file must hold to be kept. A query needs every file, and so does a table with a row for each. */
function soughtBy({ filter, search, sql, fields, needsOneSource }: LoadRequest): Sought | undefined {
  if (sql !== undefined || needsOneSource) return undefined
  if (filter?.find !== undefined) return { find: filter.find }
  return search && !fields ? { search } : undefined
}

function collect({ label, fromWeb, opened, isCollection, sieve }: OpenedSource): Loaded {
  const documents = opened.filter((each) => 'document' in each)
  const skipped = opened.filter((each) => 'problem' in each)
  if (documents.length > 0)
    return { label, fromWeb, documents, skipped: isCollection ? skipped : undefined, setAside: sieve?.setAside.size }
  const unmatched = skipped.map(({ problem }) => problem).find((problem) => problem.code === 'no-match')
  if (isCollection && unmatched) {
    const files = tallyFiles([], skipped, true)
    const isSearch = sieve && 'search' in sieve.sought
    throw new Failure({ code: 'no-matching-file', find: unmatched.find, files, ...(isSearch && { isSearch }) })
  }
  throw new Failure(
    isCollection || !skipped[0] ? { code: 'no-readable-file', files: tallyFiles([], skipped) } : skipped[0].problem,
  )
}

function selectionOf({ label, ending }: Located): Selection | undefined {
  if (!ending) return undefined
  const selection = parseEnding(ending)
  if (selection) return selection
  throw new LoadingFailure({ code: 'bad-argument', source: label, ending: 'malformed' })
}

/** The ending goes into the labels, so that two selections of one file can be told apart. */
function withEnding(loaded: Loaded, { ending, selection }: OpenedSource): Loaded {
  if (!ending) return loaded
  const one = requireOneDocument(loaded)
  const documents = one.documents.map((each) => ({
    ...each,
    label: each.label + ending,
    path: each.container ?? each.label,
  }))
  return { ...one, label: one.label + ending, documents, selection }
}

/** The lines of a mail are those of its own text. */
function requireOneDocument(loaded: Loaded): Loaded {
  if (loaded.documents.length === 1) return loaded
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
  request: LoadRequest,
): Promise<{ files: Fetchable[]; skipped: LeftOut[] }> {
  const { resolveFile, signal } = request
  const { walk } = await import('../sources/walk.ts')
  const { files, skipped } = await walk(entry, resolveFile, signal, wish, maxFilesOf(request))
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
    files: unclaimed.map((file) => fetchableFile(prefix + file.path, file.entry, { isNamed: file.isNamed }, request)),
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

function addressOf(written: string): { url: string; ending?: string } {
  const { bare, ending } = splitEnding(written)
  return { url: bare, ending }
}

/** Paths are resolved before anything is fetched: that finds most denials, and two paths to one file. */
async function locateAll({ sources, resolveFile, signal }: LoadRequest): Promise<(Located | LeftOut)[]> {
  const located = new Map<string, Located | LeftOut>()
  for (const source of sources) {
    const label = labelOf(source)
    const found =
      source.kind === 'url'
        ? addressOf(source.url)
        : await orLeftOut(label, signal, () => locate(source.path, resolveFile, signal))
    if ('entry' in found && found.ending && found.entry.type === 'directory')
      throw new LoadingFailure({ code: 'bad-argument', source: label, ending: 'on-many-files' })
    // A bad range is refused before anything is fetched, unless it may be part of a member's name.
    if (!('problem' in found || 'member' in found)) selectionOf({ label, ...found })
    const identity = JSON.stringify(
      'entry' in found && !found.wish ? [found.entry.realPath, found.member, found.ending] : label,
    )
    if (!located.has(identity)) located.set(identity, { label, ...found })
  }
  return [...located.values()]
}
