import PQueue from 'p-queue'
import { MAX_FILE_BYTES, MAX_FILES, MAX_TEXT_BYTES } from '../common/input.ts'
import type { OnProgress } from '../common/progress.ts'
import { inScope } from '../common/scope.ts'
import { sum } from '../common/text.ts'
import type { PackedDocument, Range } from '../documents/document.ts'
import { MAX_LISTED } from '../formats/archive/member.ts'
import { SourceFailure } from '../sources/problems.ts'
import { readFile } from '../sources/read-file.ts'
import type { FileEntry, FileResolver } from '../sources/source.ts'
import type { DocumentCache } from './document-cache.ts'
import type { Illustrated } from './illustrated.ts'
import type { MemoryBudget, MemoryShare } from './memory-budget.ts'
import { type LeftOut, LoadingFailure, loadProblemOf } from './problems.ts'
import type { Scan, ScanReader } from './scan-reader.ts'
import type { Sieve } from './sieve.ts'
import type { Entry, Postponed, Wanted } from './unpack.ts'
import type { Needs, Room } from './unpack-budget.ts'

export interface FetcherParts {
  documents: DocumentCache
  memory: Pick<MemoryBudget, 'shareUntil'>
  scans: ScanReader
}

interface FetchRequest {
  links: boolean
  /** For each source. */
  maxFiles?: number
  settings: { ocrPages: number }
  signal: AbortSignal
  onProgress: OnProgress
}

export interface Fetchable {
  label: string
  /** The memory to set aside before it is fetched. */
  maxBytes: number
  /** A download that has to wait for room is kept meanwhile. A file is read again. */
  isDownload?: true
  fetch(): Promise<Wanted>
}

type Outcome = { label: string; container?: string; document: PackedDocument } | LeftOut

/** `scan` or `illustrated` is set where `readScans` may read more of it. */
export type Opened = Outcome & { scan?: Scan; illustrated?: Illustrated }

/** With its place among the files of its source. */
type Ranked = Fetchable & { rank: number } & Pick<Wanted, 'maxFiles'>

/** A file that was fetched, and either converted or found to need more room. */
interface Tried {
  fetchable: Ranked
  opened: Opened[]
  needs?: Needs
  /** Of a download that is kept while it waits. */
  waitingBytes?: number
}

/** One source while it is being opened. */
interface Opening {
  pages?: Range[]
  signal: AbortSignal
  files: number
  listed: number
  textBytes: number
  sieve?: Sieve
  /** The part of `textBytes` that the sieve answers for. */
  sieveBytes: number
  /** Whether it is known from the start that files are to be dropped. */
  siftsAtOnce: boolean
  /** Those that OCR may yet reach, in order. */
  scans: { entry: Opened; scan: Scan; rank: number }[]
}

/** Enough to keep the four download slots busy while two batches are converted. */
const BATCHES_AT_ONCE = 6
const BATCH = { files: 100, bytes: 2 ** 20 }
export const READS_AT_ONCE = 16
/** What a batch may unpack with no memory set aside: too little to do harm, and enough for most archives. */
const FREE_ROOM: Room = { bytes: 4 * 2 ** 20, files: 1000 }
/** An archive shows what the archives in it hold only one by one. Growing this fast keeps the tries few. */
const ROOM_GROWTH = 4
/** Their text is known only afterwards, so each one more is that much more past the limit. */
const LARGE_AT_ONCE = 2

export function fetchableFile(
  label: string,
  entry: FileEntry,
  how: Pick<Wanted, 'isNamed' | 'only'>,
  { resolveFile, signal }: { resolveFile: FileResolver; signal: AbortSignal },
): Fetchable {
  const { type, size = MAX_FILE_BYTES } = entry
  return {
    label,
    maxBytes: size > MAX_FILE_BYTES ? 0 : size,
    async fetch() {
      if (type !== 'file') throw new SourceFailure({ code: 'not-a-file' })
      if (size > MAX_FILE_BYTES)
        throw new SourceFailure({ code: 'file-too-big', limitBytes: MAX_FILE_BYTES, bytes: size })
      return { ...(await readFile(entry, resolveFile, signal)), name: label, ...how }
    },
  }
}

/**
 * Fetches and converts the files of one call, within its limits on files, memory and text.
 *
 * Every file is first tried with little room. One that unpacks to more is only measured, and waits until the rest of
 * its source has been tried. So a source that is too big is refused before the bulk of it is in memory.
 */
export class Fetcher {
  readonly #documents: DocumentCache
  readonly #memory: MemoryShare
  readonly #scans: ScanReader
  readonly #request: FetchRequest
  readonly #batches = new PQueue({ concurrency: BATCHES_AT_ONCE })
  readonly #large = new PQueue({ concurrency: LARGE_AT_ONCE })
  readonly #reads = new PQueue({ concurrency: READS_AT_ONCE })
  readonly #files = { done: 0, total: 0 }
  #textBytes = 0

  constructor({ documents, memory, scans }: FetcherParts, request: FetchRequest) {
    this.#documents = documents
    this.#memory = memory.shareUntil(request.signal)
    this.#request = request
    this.#scans = scans
  }

  /** What each file of one source holds, in order. A member's label is its path under that of its archive. */
  open(fetchables: Fetchable[], pages?: Range[], sieve?: Sieve): Promise<Opened[]> {
    this.#files.total += fetchables.length
    return inScope([this.#request.signal], async (signal) => {
      // A search of a source that fits is left to the ranking, which has a use for files without the phrases too.
      const siftsAtOnce = fetchables.length > (sieve && 'find' in sieve.sought ? 1 : MAX_FILES)
      const source = { pages, signal, files: 0, listed: 0, textBytes: 0, scans: [], sieve, sieveBytes: 0, siftsAtOnce }
      const ranked = fetchables.map((fetchable, rank) => ({ ...fetchable, rank }))
      try {
        const batches = batchesOf(ranked).map((batch) => this.#batches.add(() => this.#try(batch, source), { signal }))
        const tried = (await Promise.all(batches)).flat()
        const opened = tried.map((each) =>
          each.needs ? this.#large.add(() => this.#openLarge(each, source), { signal }) : each.opened,
        )
        const lists = await Promise.all(opened)
        sieve?.trim()
        this.#countSieve(source)
        return lists.flat().filter((each) => !sieve?.setAside.has(each))
      } catch (error) {
        // The text of a source that is refused does not count against the others.
        this.#textBytes -= source.textBytes
        throw error
      }
    })
  }

  /**
   * Gives the call's OCR pages to the scans in the order of the sources, whichever was converted first. What they leave goes to
   * the pictures in texts and decks.
   */
  async readScans(sources: Opened[][]): Promise<Outcome[][]> {
    const { settings, signal, onProgress } = this.#request
    const allowance = { limit: settings.ocrPages, total: 0, done: 0 }
    const read = async ({ scan, ...outcome }: Opened): Promise<Opened> => {
      const better =
        scan &&
        (await this.#scans
          .read(scan, allowance, signal, onProgress)
          .catch((error) => ({ problem: loadProblemOf(error, signal) })))
      return better ? { ...placeOf(outcome), ...better } : outcome
    }
    const readPictures = async ({ illustrated, ...outcome }: Opened): Promise<Outcome> => {
      const document = illustrated && (await this.#documents.pictures.read(illustrated, allowance, signal, onProgress))
      return document ? { ...outcome, document } : outcome
    }
    const scansRead = await Promise.all(
      sources.map((opened) => Promise.all(opened.map((each) => (each.scan ? read(each) : each)))),
    )
    return Promise.all(
      scansRead.map((opened) => Promise.all(opened.map((each) => (each.illustrated ? readPictures(each) : each)))),
    )
  }

  async #openLarge(first: Tried, source: Opening): Promise<Opened[]> {
    let tried = first
    for (let bytes = 0; tried.needs; ) {
      bytes = Math.max(tried.needs.bytes + FREE_ROOM.bytes, bytes * ROOM_GROWTH)
      this.#count(tried, source, -1)
      const room = { bytes: bytes < MAX_TEXT_BYTES ? bytes : Infinity, files: Infinity }
      const { fetchable, waitingBytes = 0 } = tried
      tried = (await this.#try([fetchable], source, room))[0] as Tried
      this.#memory.adjust(-waitingBytes)
    }
    return tried.opened
  }

  async #try(batch: Ranked[], source: Opening, room?: Room): Promise<Tried[]> {
    const { signal } = source
    const reservedBytes = sum(batch.map(({ maxBytes }) => maxBytes)) + Math.min(room?.bytes ?? 0, MAX_TEXT_BYTES)
    await this.#memory.reserve(reservedBytes)
    let keptBytes = 0
    try {
      signal.throwIfAborted()
      const fetched = await Promise.all(
        batch.map((fetchable) =>
          this.#reads.add(fetchable.fetch).then(
            (input) => ({ fetchable, input }),
            (error) => failed(fetchable, error, signal),
          ),
        ),
      )
      this.#request.onProgress(this.#files.total > 1 ? { stage: 'files', ...this.#files } : { stage: 'converting' })
      const converted = await this.#convert(
        fetched.filter((each) => 'input' in each),
        room ?? FREE_ROOM,
        source,
      )
      signal.throwIfAborted()
      const tried = [...converted, ...fetched.filter((each) => 'opened' in each)]
      for (const each of tried) {
        this.#count(each, source, 1)
        this.#keepScans(each, source)
        if (!each.needs) this.#files.done++
      }
      const lists = tried.map(({ opened }) => opened)
      const textBytes = sum(lists.map(textBytesOf))
      keptBytes = sum(tried.map(({ opened, waitingBytes = 0 }) => scanBytesOf(opened) + waitingBytes))
      if (source.sieve) {
        const isLarge = source.files > MAX_FILES || this.#textBytes + textBytes > MAX_TEXT_BYTES
        const sifting = source.sieve.add(lists, source.siftsAtOnce || isLarge, signal)
        // Counted on both sides of the wait, since other batches go by the count meanwhile.
        await Promise.all([sifting, (async () => this.#countSieve(source))()])
        signal.throwIfAborted()
        this.#countSieve(source)
      } else keptBytes += textBytes
      return tried
    } finally {
      this.#memory.adjust(keptBytes - reservedBytes)
    }
  }

  /** Adds a file to what its source and the call hold, or with -1 takes it off again. */
  #count({ opened, needs }: Tried, source: Opening, sign: 1 | -1): void {
    const textBytes = sign * (needs?.textBytes ?? (source.sieve ? 0 : textBytesOf(opened)))
    const files =
      needs?.files ??
      opened.filter((each) => !('problem' in each && ['excluded', 'lost-rest'].includes(each.problem.code))).length
    source.files += sign * files
    source.listed += sign * opened.length
    const { maxFiles = MAX_FILES } = this.#request
    if (source.files > maxFiles || source.listed > MAX_LISTED * (maxFiles / MAX_FILES))
      throw new SourceFailure({ code: 'too-many-files' })
    this.#countText(source, textBytes)
  }

  #countSieve(source: Opening): void {
    const added = (source.sieve?.bytes ?? 0) - source.sieveBytes
    if (added === 0) return
    source.sieveBytes += added
    this.#memory.adjust(added)
    this.#countText(source, added)
  }

  #countText(source: Opening, textBytes: number): void {
    source.textBytes += textBytes
    this.#textBytes += textBytes
    if (this.#textBytes > MAX_TEXT_BYTES)
      throw new LoadingFailure({ code: 'too-much-text', limitBytes: MAX_TEXT_BYTES })
  }

  /** Lets go of the bytes of each scan that so many pages precede that OCR will not reach it. */
  #keepScans({ fetchable, opened }: Tried, source: Opening): void {
    const added = opened.flatMap((entry) => (entry.scan ? { entry, scan: entry.scan, rank: fetchable.rank } : []))
    if (added.length === 0) return
    let pages = 0
    source.scans = [...source.scans, ...added]
      .sort((a, b) => a.rank - b.rank)
      .filter(({ entry, scan }) => {
        const isReached = pages < this.#request.settings.ocrPages
        pages += scan.scanned.length
        if (!isReached) entry.scan = { ...scan, bytes: new Uint8Array() }
        return isReached
      })
  }

  async #convert(files: { fetchable: Ranked; input: Wanted }[], room: Room, source: Opening): Promise<Tried[]> {
    const { links, maxFiles, onProgress } = this.#request
    const { pages } = source
    if (files.length === 0) return []
    try {
      const inputs = files.map(({ input, fetchable }) => ({ ...input, maxFiles: fetchable.maxFiles }))
      const entries = await this.#documents.open({ inputs, pages, links, room }, source.signal, onProgress)
      return files.map(({ fetchable: first, input }, index): Tried => {
        const { label } = first
        const held = entries[index] ?? []
        // Only an archive that needs the higher limit is given it, so that all else is cached alike for every call.
        const isRaised = maxFiles !== first.maxFiles && held.some(hasTooManyFiles)
        const fetchable = isRaised ? { ...first, maxFiles } : first
        const needs = isRaised ? { bytes: 0, files: 0, textBytes: 0 } : held.find((entry) => 'needs' in entry)?.needs
        if (needs && !fetchable.isDownload) return { fetchable, opened: [], needs }
        if (needs) {
          const kept = { ...fetchable, maxBytes: 0, fetch: async () => input }
          return { fetchable: kept, opened: [], needs, waitingBytes: input.bytes.length }
        }
        const opened = held
          .filter((entry) => 'document' in entry || 'problem' in entry)
          .map(({ path, ...outcome }) => ({
            ...(path ? { label: `${label}/${path}`, container: label } : { label }),
            ...outcome,
          }))
        return { fetchable, opened }
      })
    } catch (error) {
      const failures = files.map(({ fetchable }) => failed(fetchable, error, source.signal))
      if (files.length === 1) return failures
      // One file that exhausts the worker must not take the others with it.
      return (await Promise.all(files.map((file) => this.#convert([file], room, source)))).flat()
    }
  }
}

const failed = (fetchable: Ranked, error: unknown, signal: AbortSignal): Tried => ({
  fetchable,
  opened: [{ label: fetchable.label, problem: loadProblemOf(error, signal) }],
})

const hasTooManyFiles = (entry: Entry | Postponed): boolean =>
  'problem' in entry && entry.problem.code === 'archive-over-limit' && entry.problem.limit === 'files'

const placeOf = ({ label, container }: { label: string; container?: string }): { label: string; container?: string } =>
  container ? { label, container } : { label }

const scanBytesOf = (opened: Opened[]): number =>
  sum(opened.map(({ scan, illustrated }) => (scan ?? illustrated?.input)?.bytes.length ?? 0))

const textBytesOf = (opened: Opened[]): number =>
  sum(opened.map((each) => ('document' in each ? each.document.utf8.length : 0)))

function batchesOf(fetchables: Ranked[]): Ranked[][] {
  const batches: Ranked[][] = []
  let bytes = Infinity
  for (const fetchable of fetchables) {
    bytes += fetchable.maxBytes
    if (bytes > BATCH.bytes || batches.at(-1)?.length === BATCH.files) {
      batches.push([])
      bytes = fetchable.maxBytes
    }
    batches.at(-1)?.push(fetchable)
  }
  return batches
}
