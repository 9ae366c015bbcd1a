import { MAX_DEPTH, MAX_FILES, MAX_TEXT_BYTES } from '../common/input.ts'
import { sum } from '../common/text.ts'
import { type PackedDocument, unpackText } from '../documents/document.ts'
import { DocumentFailure, type DocumentProblem } from '../documents/problems.ts'
import { type ArchiveMember, overLimit } from '../formats/archive/member.ts'
import { convert } from '../formats/convert.ts'
import type { Input, Options } from '../formats/format.ts'
import type { Paged } from '../formats/paged/paged.ts'
import { type Exclusion, exclusionByName, exclusionOnPath, IgnoreRules } from '../sources/exclusions.ts'
import type { WorkerProblem } from '../workers/protocol.ts'
import type { Illustrated } from './illustrated.ts'
import { MAX_UNPACKED_BYTES, type Needs, type Room, UnpackBudget, UnpackingStopped } from './unpack-budget.ts'
import { withholdSecrets } from './withhold.ts'

export interface Wanted extends Input {
  /** Whether the call named this very file, which is then read whatever it holds. */
  isNamed: boolean
  /** The path of the one member, or folder of members, that the call named. */
  only?: string
  /** How many files it may hold, where that is more than usual. */
  maxFiles?: number
  /** Members that ended a worker in an earlier try, and are not opened again. */
  fatal?: { path: string; problem: WorkerProblem }[]
}

/** `path` is empty for the input itself, and otherwise leads to a member of it. */
export type Entry = { path: string } & (
  | { document: PackedDocument; illustrated?: Illustrated }
  | { problem: DocumentProblem | WorkerProblem | { code: 'excluded'; why: Exclusion } }
)

/** A document that further jobs must finish. */
export interface Unfinished {
  path: string
  paged: Paged
  isNamed: boolean
}

/** Stands alone for an input that holds more than its job had room for. */
export interface Postponed {
  path: ''
  needs: Needs
}

interface Place {
  path: string
  depth: number
  wrappings: number
  isNamed: boolean
}

const MAX_WRAPPINGS = 3
const SAMPLE_BYTES = 64 * 1024
/** Plain text loses a little in conversion, such as a byte order mark. Markup loses far more. */
const PLAIN_TEXT_SHARE = 0.99

/**
 * The documents that one input holds. Whatever a format finds inside comes back here, under one budget. What is
 * unpacked is taken out of `room`, and `onMember` is told the path of whatever is being converted.
 */
export async function unpack(
  input: Wanted,
  options: Options,
  room: Room = { bytes: Infinity, files: Infinity },
  onMember: (path: string) => void = () => {},
): Promise<(Entry | Unfinished | Postponed)[]> {
  const budget = new UnpackBudget(room, input.maxFiles)
  const unpacking = new Unpacking(input, options, budget, onMember)
  try {
    await unpacking.add(input, { path: '', depth: 0, wrappings: 0, isNamed: input.isNamed })
    room.bytes -= budget.held.bytes
    room.files -= budget.held.files
    return unpacking.entries
  } catch (error) {
    if (error instanceof DocumentFailure) return [{ path: '', problem: error.problem }]
    if (!(error instanceof UnpackingStopped)) throw error
    const { reason } = error
    return ['needs' in reason ? { path: '', ...reason } : { path: '', problem: overLimit(reason.limit).problem }]
  }
}

class Unpacking {
  readonly entries: (Entry | Unfinished)[] = []
  readonly #options: Options
  readonly #only: string | undefined
  readonly #fatal: Wanted['fatal']
  readonly #maxFiles: number
  readonly #budget: UnpackBudget
  readonly #onMember: (path: string) => void

  constructor(
    { only, fatal, maxFiles = MAX_FILES }: Wanted,
    options: Options,
    budget: UnpackBudget,
    onMember: (path: string) => void,
  ) {
    this.#options = options
    this.#only = only
    this.#fatal = fatal
    this.#maxFiles = maxFiles
    this.#budget = budget
    this.#onMember = onMember
  }

  async add(input: Input, place: Place): Promise<void> {
    const { path, isNamed } = place
    const isTarget = path === (this.#only ?? '')
    const pages = isTarget ? this.#options.pages : undefined
    const {
      document,
      paged,
      pictureParts: parts = [],
      members = [],
      wrapped,
    } = await convert(input, { ...this.#options, pages })
    if (wrapped) {
      if (place.wrappings >= MAX_WRAPPINGS) throw overLimit('depth')
      if (!isNamed && exclusionByName(wrapped.name.slice(wrapped.name.lastIndexOf('/') + 1), false) === 'secret') {
        this.entries.push({ path, problem: { code: 'excluded', why: 'secret' } })
        return
      }
      if (place.depth + place.wrappings > 0) this.#budget.release({ bytes: input.bytes.length, files: 0 })
      const cuts: Entry[] = []
      const inner = await this.#read(wrapped, path === '', (problem) => cuts.push({ path, problem }))
      await this.add(inner, { ...place, wrappings: place.wrappings + 1 })
      this.entries.push(...cuts)
      return
    }
    if (pages && !paged && !document?.paging)
      throw new DocumentFailure({ code: 'has-no-pages', format: document?.format })
    const hasText = document && /\S/.test(document.text)
    if (!hasText && !paged && members.length === 0) throw new DocumentFailure({ code: 'empty' })
    if (paged && !this.#isAboveTarget(path)) this.entries.push({ path, paged, isNamed })
    if (hasText && !this.#isAboveTarget(path)) {
      const outcome = await withholdSecrets(document, isNamed)
      if ('document' in outcome) this.#budget.spend('textBytes', outcome.document.utf8.length)
      const { links, ocrMayFollow } = this.#options
      const waits = isNamed && ocrMayFollow && parts.length > 0
      this.entries.push({ path, ...outcome, ...(waits && { illustrated: { input, parts, pages, links } }) })
    }
    if (members.length === 0 || pages) return
    if (place.depth + place.wrappings > 0)
      this.#budget.release({ bytes: input.bytes.length, files: place.depth > 0 ? 1 : 0 })
    await this.#addMembers(members, place)
  }

  #isAboveTarget(path: string): boolean {
    return this.#only !== undefined && (path === '' || this.#only.startsWith(`${path}/`))
  }

  async #addMembers(members: ArchiveMember[], container: Place): Promise<void> {
    if (container.depth >= MAX_DEPTH) throw overLimit('depth')
    const prefix = container.path && `${container.path}/`
    this.#budget.spend('listed', members.length)
    const wanted = await this.#choose(members, prefix)
    this.#admit(wanted)
    this.#budget.hold({ bytes: declaredBytesOf(wanted), files: wanted.filter(({ isLostRest }) => !isLostRest).length })
    for (const member of wanted) {
      const path = member.isLostRest ? container.path : prefix + member.name
      if (this.#options.pages && path.startsWith(`${this.#only}/`)) throw new DocumentFailure({ code: 'has-no-pages' })
      const fatal = this.#fatal?.find((each) => each.path === path)
      if (fatal) {
        this.entries.push(fatal)
        continue
      }
      this.#onMember(path)
      try {
        const place = { path, depth: container.depth + 1, wrappings: 0, isNamed: path === this.#only }
        await this.add(await this.#read(member), place)
      } catch (error) {
        if (!(error instanceof DocumentFailure)) throw error
        this.entries.push({ path, problem: error.problem })
      }
    }
  }

  /** Leaves out what a folder would, and notes each such file or folder once. */
  async #choose(members: ArchiveMember[], prefix: string): Promise<ArchiveMember[]> {
    const only = this.#only?.startsWith(prefix) ? this.#only.slice(prefix.length) : undefined
    const rules = await this.#ignoreRulesOf(members)
    const excluded = new Map<string, Exclusion>()
    const leadsToOnly = (name: string): boolean => only !== undefined && `${only}/`.startsWith(`${name}/`)
    const wanted = members.filter(({ name, sharedName = name, isLink, isLostRest }) => {
      if (isLostRest) return !members.some((member) => leadsToOnly(member.name) && !member.isLink)
      if (leadsToOnly(name) && !isLink) return true
      if (only !== undefined && !`${name}/`.startsWith(`${only}/`)) return false
      const exclusion =
        exclusionOnPath(sharedName, rules, only === undefined ? 0 : only.length + 1) ??
        (isLink ? { path: name, why: 'link' as const } : undefined)
      if (exclusion) excluded.set(exclusion.path === sharedName ? name : exclusion.path, exclusion.why)
      return !exclusion
    })
    for (const [path, why] of excluded) this.entries.push({ path: prefix + path, problem: { code: 'excluded', why } })
    return wanted
  }

  async #ignoreRulesOf(members: ArchiveMember[]): Promise<IgnoreRules> {
    let rules = new IgnoreRules()
    const files = members.filter(({ name }) => `/${name}`.endsWith('/.gitignore') && !name.includes('node_modules/'))
    this.#admit(files)
    for (const file of files.sort((a, b) => a.name.length - b.name.length)) {
      // One that cannot be read is among the hidden files that are counted as left out.
      const input = await this.#read(file).catch((error) => {
        if (error instanceof UnpackingStopped) throw error
      })
      if (input) rules = rules.with(unpackText(input.bytes), file.name.slice(0, -'.gitignore'.length))
    }
    return rules
  }

  /** Declared sizes are spent before anything is unpacked. An archive that is too big by itself spends nothing. */
  #admit(members: ArchiveMember[]): void {
    const bytes = declaredBytesOf(members)
    if (members.length > this.#maxFiles) throw overLimit('files')
    if (bytes > MAX_UNPACKED_BYTES) throw overLimit('bytes')
    this.#budget.spend('files', members.length)
    this.#budget.spend('unpackedBytes', bytes)
  }

  async #read(member: ArchiveMember, isWholeInput = false, onCut?: (problem: DocumentProblem) => void): Promise<Input> {
    const { size, name, sharedName = name, contentType, baseUrl } = member
    if (size !== undefined && size > MAX_TEXT_BYTES) throw overLimit('bytes')
    let counted = 0
    const bytes = await member.read(
      MAX_TEXT_BYTES,
      (more) => {
        counted += more
        this.#budget.spend('unpackedBytes', more)
        return this.#budget.hasRoomFor(counted)
      },
      onCut,
    )
    const input = { name: sharedName, contentType, baseUrl, bytes }
    if (size !== undefined) return input
    const total = Math.max(counted, bytes.length)
    this.#budget.spend('unpackedBytes', total - counted)
    const isText = isWholeInput && !this.#budget.hasRoomFor(total) && (await this.#startsAsPlainText(input))
    this.#budget.hold({ bytes: total, files: 0 }, isText ? total : 0)
    return input
  }

  async #startsAsPlainText(input: Input): Promise<boolean> {
    const start = input.bytes.subarray(0, SAMPLE_BYTES)
    const bytes = start.subarray(0, start.lastIndexOf(0x0a) + 1 || undefined)
    // A format that cannot be read from its start alone is no plain text.
    const converted = await convert({ ...input, bytes }, this.#options).catch(() => undefined)
    return Buffer.byteLength(converted?.document?.text ?? '') >= bytes.length * PLAIN_TEXT_SHARE
  }
}

/** A member that is too big by itself is never unpacked, so it does not count against the others. */
const declaredBytesOf = (members: ArchiveMember[]): number =>
  sum(members.map(({ size = 0 }) => (size > MAX_TEXT_BYTES ? 0 : size)))
