/** The parts of a zipped Office file, and their XML. Element and attribute names are given without their prefixes. */
import { posix } from 'node:path'
import { unescape as unescapePath } from 'node:querystring'
import { unzipSync } from 'fflate'
import { Parser } from 'htmlparser2'
import { DocumentFailure } from '../../documents/problems.ts'

export type Attributes = Record<string, string | undefined>

export interface XmlElement {
  name: string
  /** A prefixed attribute is there under both names, and gives way to a plain one: `id` and `r:id` can be told apart. */
  attributes: Attributes
  children: XmlElement[]
  /** The text directly inside it. */
  text: string
}

interface XmlHandlers {
  open(name: string, attributes: Attributes): void
  text(text: string): void
  close(): void
}

export interface Relationship {
  /** The last step of the type's address, such as `chart`. */
  type: string
  /** A part's name, or an address if `isExternal`. */
  target: string
  isExternal: boolean
}

/** Counts every reading, so that a part named over and over is bounded too. */
const MAX_UNPACKED_BYTES = 400 * 2 ** 20
/** Keeps recursion over a tree safe. */
const MAX_DEPTH = 256
const MAX_TREE_ELEMENTS = 3_000_000
const CHUNK_BYTES = 2 ** 20

export const localName = (name: string): string => name.slice(name.indexOf(':') + 1)

/** Throws a `DocumentFailure` that names `format` where the file is damaged or unpacks too far. */
export class OfficePackage {
  readonly names: string[] = []
  readonly format: string
  readonly #bytes: Uint8Array
  /** Part names are the same in any letter case. */
  readonly #entries = new Map<string, { name: string; size: number }>()
  /** Shared with the packages that are embedded in it. */
  #unpacked = { bytes: 0 }

  constructor(bytes: Uint8Array, format: string) {
    this.#bytes = bytes
    this.format = format
    this.#unzip((name, size) => {
      this.names.push(name)
      this.#entries.set(name.replaceAll('\\', '/').toLowerCase(), { name, size })
      return false
    })
  }

  /** A package inside this one, which unpacks under the same limit. */
  embedded(bytes: Uint8Array): OfficePackage {
    const inner = new OfficePackage(bytes, this.format)
    inner.#unpacked = this.#unpacked
    return inner
  }

  has(name: string): boolean {
    return this.#entries.has(name.toLowerCase())
  }

  read(name: string): Uint8Array | undefined {
    const entry = this.#entries.get(name.toLowerCase())
    if (!entry) return undefined
    this.#unpacked.bytes += entry.size
    if (this.#unpacked.bytes > MAX_UNPACKED_BYTES) throw this.#tooLarge()
    return this.#unzip((other, size) => other === entry.name && size === entry.size)[entry.name]
  }

  /** A missing part calls no handler. */
  #stream(name: string, handlers: XmlHandlers): void {
    const bytes = this.read(name)
    if (!bytes) return
    let [depth, isEnding] = [0, false]
    const parser = new Parser(
      {
        onopentag: (tag, attributes) => {
          if (++depth > MAX_DEPTH) throw this.#tooLarge()
          for (const key in attributes)
            if (key.includes(':') && !key.startsWith('xmlns')) attributes[localName(key)] ??= attributes[key] as string
          handlers.open(localName(tag), attributes)
        },
        ontext: (text) => handlers.text(text),
        onclosetag: () => {
          if (isEnding) throw this.damaged(`${name} is cut short`)
          depth--
          handlers.close()
        },
      },
      { xmlMode: true },
    )
    const decoder = new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8')
    for (let start = 0; start < bytes.length; start += CHUNK_BYTES)
      parser.write(decoder.decode(bytes.subarray(start, start + CHUNK_BYTES), { stream: true }))
    isEnding = true
    parser.end()
  }

  /** Hands over each outermost element that is wanted as a tree, and holds no more than one at a time. */
  each(name: string, isWanted: (name: string) => boolean, take: (element: XmlElement) => void): void {
    const open: XmlElement[] = []
    let count = 0
    this.#stream(name, {
      open: (tag, attributes) => {
        if (open.length === 0 && !isWanted(tag)) return
        count = open.length === 0 ? 1 : count + 1
        if (count > MAX_TREE_ELEMENTS) throw this.#tooLarge()
        const element: XmlElement = { name: tag, attributes, children: [], text: '' }
        open.at(-1)?.children.push(element)
        open.push(element)
      },
      text(text) {
        const element = open.at(-1)
        if (element) element.text += text
      },
      close() {
        const element = open.pop()
        if (element && open.length === 0) take(element)
      },
    })
  }

  /** A part's root element. */
  tree(name: string | undefined): XmlElement | undefined {
    let root: XmlElement | undefined
    if (name === undefined) return undefined
    this.each(
      name,
      () => true,
      (element) => {
        root ??= element
      },
    )
    return root
  }

  /** By id. The package's own are those of the part ''. */
  relationships(part: string): Map<string, Relationship> {
    const folder = posix.dirname(part)
    const root = this.tree(posix.join(folder, '_rels', `${posix.basename(part)}.rels`))
    return new Map(
      childrenNamed(root, 'Relationship').map(({ attributes: { Id: id = '', Type = '', Target = '', TargetMode } }) => {
        const isExternal = TargetMode === 'External'
        const path = posix.resolve('/', folder, Target).slice(1)
        const target = isExternal ? Target : this.has(path) ? path : unescapePath(path)
        return [id, { type: posix.basename(Type), target, isExternal }]
      }),
    )
  }

  damaged(detail: string): DocumentFailure {
    return new DocumentFailure({ code: 'damaged', format: this.format, detail })
  }

  #tooLarge(): DocumentFailure {
    return new DocumentFailure({ code: 'inflates-too-far', format: this.format })
  }

  #unzip(isWanted: (name: string, size: number) => boolean): Record<string, Uint8Array> {
    try {
      return unzipSync(this.#bytes, { filter: ({ name, originalSize }) => isWanted(name, originalSize) })
    } catch (error) {
      throw this.damaged((error as Error).message)
    }
  }
}

/** The parts that the relationships of one type lead to. */
export const targetsOf = (relationships: Map<string, Relationship>, type: string): string[] =>
  [...relationships.values()].filter((one) => one.type === type && !one.isExternal).map(({ target }) => target)

/** The `r:id` of an element that may have a plain `id` too, whatever its prefix. */
export const relationshipId = ({ attributes }: XmlElement): string =>
  Object.entries(attributes).find(([name]) => name.endsWith(':id'))?.[1] ?? ''

/** Follows the first child of each name in turn. */
export const child = (element: XmlElement | undefined, ...path: string[]): XmlElement | undefined =>
  path.reduce((parent, name) => parent?.children.find((one) => one.name === name), element)

export const childrenNamed = (element: XmlElement | undefined, name: string): XmlElement[] =>
  element?.children.filter((one) => one.name === name) ?? []

/** In document order, without looking inside those that it finds. */
export function descendants(element: XmlElement | undefined, name: string, found: XmlElement[] = []): XmlElement[] {
  for (const one of element?.children ?? []) {
    if (one.name === name) found.push(one)
    else descendants(one, name, found)
  }
  return found
}

export const isTrue = (value: string | undefined): boolean => value === '1' || value === 'true'
