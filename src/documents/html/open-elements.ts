import { BLOCKS, CELLS, HEADINGS, ROW_GROUPS } from './tags.ts'
import { createElement, type Element, type Node, wordSet } from './tree.ts'

const TABLE_PARTS = wordSet('table caption thead tbody tfoot tr td th')
const HEAD_CONTENT = wordSet('base link meta noscript script style template title')
const NO_ATTRIBUTES = Object.freeze({})

/** Opening the key ends an open element named in `ends`, unless one named in `within` was opened since. */
const IMPLIED_ENDS: ReadonlyMap<string, { ends: string[]; within: string[] }> = new Map(
  Object.entries({
    li: { ends: ['li'], within: ['ul', 'ol', 'menu', 'table'] },
    dt: { ends: ['dt', 'dd'], within: ['dl', 'table'] },
    dd: { ends: ['dt', 'dd'], within: ['dl', 'table'] },
    td: { ends: [...CELLS, 'caption'], within: ['table'] },
    th: { ends: [...CELLS, 'caption'], within: ['table'] },
    tr: { ends: ['tr', ...CELLS, 'caption'], within: ['table'] },
    thead: { ends: [...ROW_GROUPS, 'tr', ...CELLS, 'caption'], within: ['table'] },
    tbody: { ends: [...ROW_GROUPS, 'tr', ...CELLS, 'caption'], within: ['table'] },
    tfoot: { ends: [...ROW_GROUPS, 'tr', ...CELLS, 'caption'], within: ['table'] },
    table: { ends: ['table'], within: [...CELLS, 'caption'] },
    option: { ends: ['option'], within: ['select'] },
    optgroup: { ends: ['optgroup', 'option'], within: ['select'] },
    a: { ends: ['a'], within: ['table', 'object'] },
    button: { ends: ['button'], within: ['table'] },
    rt: { ends: ['rt', 'rp'], within: ['ruby'] },
    rp: { ends: ['rt', 'rp'], within: ['ruby'] },
  }),
)

/** Builds a tree from tags, mending omitted and stray ones much as a browser does, in constant time for each. */
export class OpenElements {
  readonly root = createElement('#root', NO_ATTRIBUTES)
  #current = this.root
  #lastChild: Node | undefined
  #depth = 0
  readonly #depthsByName = new Map<string, number[]>()
  readonly #blockDepths: number[] = []

  isOpen(name: string): boolean {
    return this.#depthOf(name) > 0
  }

  addText(text: string): void {
    if (this.#lastChild && this.#lastChild.name === undefined) this.#lastChild.text += text
    else this.#append({ name: undefined, text, next: undefined })
  }

  open(name: string, attributes: Element['attributes'] = NO_ATTRIBUTES): void {
    this.#closeImpliedBy(name)
    if (CELLS.has(name) && this.#depthOf('tr') < this.#depthOf('table')) this.open('tr')
    const element = createElement(name, attributes, this.#current)
    this.#append(element)
    this.#current = element
    this.#lastChild = undefined
    this.#depth++
    const depths = this.#depthsByName.get(name)
    if (depths) depths.push(this.#depth)
    else this.#depthsByName.set(name, [this.#depth])
    if (BLOCKS.has(name)) this.#blockDepths.push(this.#depth)
  }

  /** Returns false for a stray end tag, which has nothing within reach to close. */
  close(name: string): boolean {
    const depth = HEADINGS.has(name) ? this.#innermost(HEADINGS) : this.#depthOf(name)
    if (depth === 0 || (depth < this.#depth && depth < this.#reachOf(name))) return false
    this.#closeFrom(depth)
    return true
  }

  /** An end tag cannot reach out of a table, and that of mere formatting cannot cut a block short. */
  #reachOf(name: string): number {
    if (name === 'template') return 0
    if (name === 'span' || name === 'font' || (name.length === 1 && name !== 'a' && name !== 'p'))
      return this.#blockDepths.at(-1) ?? 0
    return TABLE_PARTS.has(name) ? this.#depthOf('table') : this.#innermost(CELLS)
  }

  #closeImpliedBy(name: string): void {
    if (this.#current.name === 'head' && !HEAD_CONTENT.has(name)) this.#closeFrom(this.#depth)
    if (BLOCKS.has(name)) {
      // An unclosed icon or formula must not swallow the rest of the page.
      if (this.#depthOf('svg') > this.#depthOf('foreignobject')) this.close('svg')
      if (this.isOpen('math')) this.close('math')
      if (this.isOpen('p') && this.#depthOf('p') === this.#blockDepths.at(-1)) this.#closeParagraph()
      if (HEADINGS.has(name) && HEADINGS.has(this.#current.name)) this.#closeFrom(this.#depth)
    }
    const rule = IMPLIED_ENDS.get(name)
    if (!rule) return
    const floor = this.#innermost(rule.within)
    for (const ended of rule.ends) {
      const depth = this.#depthOf(ended)
      if (depth > floor) this.#closeFrom(depth)
    }
  }

  #closeParagraph(): void {
    const depth = this.#depthOf('p')
    if (depth > this.#innermost(['template', 'button', 'foreignobject'])) this.#closeFrom(depth)
  }

  #closeFrom(depth: number): void {
    for (; this.#depth >= depth; this.#depth--) {
      this.#depthsByName.get(this.#current.name)?.pop()
      if (this.#blockDepths.at(-1) === this.#depth) this.#blockDepths.pop()
      this.#lastChild = this.#current
      this.#current = this.#current.parent as Element
    }
  }

  #append(node: Node): void {
    if (this.#lastChild) this.#lastChild.next = node
    else this.#current.first = node
    this.#lastChild = node
  }

  /** Zero when no such element is open. */
  #depthOf(name: string): number {
    return this.#depthsByName.get(name)?.at(-1) ?? 0
  }

  #innermost(names: Iterable<string>): number {
    let depth = 0
    for (const name of names) depth = Math.max(depth, this.#depthOf(name))
    return depth
  }
}
