import { type PackedDocument, packDocument, unpackText } from '../documents/document.ts'
import { DocumentFailure, type DocumentProblem } from '../documents/problems.ts'
import { type ArchiveMember, MAX_LISTED, overLimit } from '../formats/archive/member.ts'
import { convert } from '../formats/convert.ts'
import type { Input, Options } from '../formats/format.ts'
import type { Paged } from '../formats/paged/paged.ts'
import {
  type Exclusion,
  exclusionByName,
  exclusionOnPath,
  holdsPrivateKey,
  IgnoreRules,
} from '../sources/exclusions.ts'
import { MAX_DEPTH, MAX_FILES, MAX_TEXT_BYTES } from '../sources/source.ts'

export interface Wanted extends Input {
  /** Whether the call named this very file, which is then read whatever it holds. */
  isNamed: boolean
  /** The path of the one member, or folder of members, that the call named. */
  only?: string
}

/** `path` is empty for the input itself, and otherwise leads to a member of it. */
export type Entry = { path: string } & (
  | { document: PackedDocument }
  | { problem: DocumentProblem | { code: 'excluded'; why: Exclusion } }
)

/** A document that further jobs must finish. */
export interface Unfinished {
  path: string
  paged: Paged
  isNamed: boolean
}

interface Place {
  path: string
  depth: number
  wrappings: number
  isNamed: boolean
}

/** A file in a compressed tar is counted twice: once in the tar, and once as itself. */
const MAX_UNPACKED_BYTES = 2 * MAX_TEXT_BYTES
const MAX_WRAPPINGS = 3

/** The documents that one input holds. Whatever a format finds inside comes back here, under one budget. */
export async function unpack(input: Wanted, options: Options): Promise<(Entry | Unfinished)[]> {
  const unpacking = new Unpacking(options, input.only)
  try {
    await unpacking.add(input, { path: '', depth: 0, wrappings: 0, isNamed: input.isNamed })
    return unpacking.entries
  } catch (error) {
    if (error instanceof DocumentFailure) return [{ path: '', problem: error.problem }]
    throw error
  }
}

class Unpacking {
  readonly entries: (Entry | Unfinished)[] = []
  readonly #options: Options
  readonly #only: string | undefined
  readonly #left = {
    listed: MAX_LISTED,
    files: MAX_FILES,
    unpackedBytes: MAX_UNPACKED_BYTES,
    textBytes: MAX_TEXT_BYTES,
  }

  constructor(options: Options, only: string | undefined) {
    this.#options = options
    this.#only = only
  }

  async add(input: Input, place: Place): Promise<void> {
    const { path, isNamed } = place
    const isTarget = path === (this.#only ?? '')
    const pages = isTarget ? this.#options.pages : undefined
    const { document, paged, members = [], wrapped } = await convert(input, { ...this.#options, pages })
    if (wrapped) {
      if (place.wrappings >= MAX_WRAPPINGS) throw overLimit('depth')
      if (!isNamed && exclusionByName(wrapped.name.slice(wrapped.name.lastIndexOf('/') + 1), false) === 'secret') {
        this.entries.push({ path, problem: { code: 'excluded', why: 'secret' } })
        return
      }
      return this.add(await this.#read(wrapped), { ...place, wrappings: place.wrappings + 1 })
    }
    if (pages && !paged && !document?.paging)
      throw new DocumentFailure({ code: 'has-no-pages', format: document?.format })
    const hasText = document && /\S/.test(document.text)
    if (!hasText && !paged && members.length === 0) throw new DocumentFailure({ code: 'empty' })
    if (paged && !this.#isAboveTarget(path)) this.entries.push({ path, paged, isNamed })
    if (hasText && !this.#isAboveTarget(path)) {
      if (!isNamed && holdsPrivateKey(document.text))
        this.entries.push({ path, problem: { code: 'excluded', why: 'secret' } })
      else this.#keep(path, packDocument(document))
    }
    if (members.length > 0 && !pages) await this.#addMembers(members, place)
  }

  #isAboveTarget(path: string): boolean {
    return this.#only !== undefined && (path === '' || this.#only.startsWith(`${path}/`))
  }

  #keep(path: string, document: PackedDocument): void {
    this.#spend('textBytes', document.utf8.length)
    this.entries.push({ path, document })
  }

  async #addMembers(members: ArchiveMember[], container: Place): Promise<void> {
    if (container.depth >= MAX_DEPTH) throw overLimit('depth')
    const prefix = container.path && `${container.path}/`
    this.#spend('listed', members.length)
    const wanted = await this.#choose(members, prefix)
    this.#admit(wanted)
    for (const member of wanted) {
      const path = member.isLostRest ? container.path : prefix + member.name
      if (this.#options.pages && path.startsWith(`${this.#only}/`)) throw new DocumentFailure({ code: 'has-no-pages' })
      try {
        const place = { path, depth: container.depth + 1, wrappings: 0, isNamed: path === this.#only }
        await this.add(await this.#read(member), place)
      } catch (error) {
        if (!(error instanceof DocumentFailure) || error.problem.code === 'archive-over-limit') throw error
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
      if (isLostRest) return !members.some((member) => leadsToOnly(member.name))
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
      const input = await this.#read(file).catch(() => undefined)
      if (input) rules = rules.with(unpackText(input.bytes), file.name.slice(0, -'.gitignore'.length))
    }
    return rules
  }

  /** Declared sizes are spent before anything is unpacked, which refuses a bomb at once. */
  #admit(members: ArchiveMember[]): void {
    this.#spend('files', members.length)
    for (const { size = 0 } of members) this.#spend('unpackedBytes', size)
  }

  async #read(member: ArchiveMember): Promise<Input> {
    const { size = 0, name, sharedName = name, contentType, baseUrl } = member
    const maxBytes = Math.min(this.#left.unpackedBytes + size, MAX_TEXT_BYTES)
    const bytes = await member.read(maxBytes, (wasted) => this.#spend('unpackedBytes', wasted))
    this.#spend('unpackedBytes', Math.max(0, bytes.length - size))
    return { name: sharedName, contentType, baseUrl, bytes }
  }

  #spend(budget: 'listed' | 'files' | 'unpackedBytes' | 'textBytes', amount: number): void {
    this.#left[budget] -= amount
    if (this.#left[budget] < 0) throw overLimit(budget === 'listed' || budget === 'files' ? 'files' : 'bytes')
  }
}
