import { type Element, isTag } from 'domhandler'
import { wordSet } from '../../common/text.ts'
import type { Candidate } from './candidate.ts'
import { CLUTTER_RULES, type ClutterRule } from './clutter-rules.ts'
import type { IndexLists } from './index-lists.ts'
import { mayBeCopy } from './surroundings.ts'
import { type Contents, contentsOf, Holds, isMain, kindOf, proseOf, type Survey } from './survey.ts'
import { BLOCKS } from './tags.ts'
import { textOf } from './tree.ts'

const CONTENT_CONTAINERS = wordSet('article blockquote figure table')
/** A `<main>` with less of the page's prose than this is not where its content is. */
const MIN_MAIN_SHARE = 0.25

/** Tells a page's clutter from its content, during one walk in document order. */
export class ClutterFilter {
  /** The elements that were left out, and that a search may still find. */
  readonly cut: Element[] = []
  /** Those of them whose page links are not the page's own. */
  readonly otherLists = new Set<Element>()
  readonly #pageProse: number
  readonly #hasMain: boolean
  readonly #keepsLinks: boolean
  readonly #kinds: Survey['kinds']
  readonly #index?: IndexLists
  #indexDepth = 0
  #mainDepth = 0
  #contentDepth = 0
  #tableDepth = 0
  #articleDepth = 0
  #proseCut = 0
  #isPastMain = false
  readonly #isLong: boolean
  /** Blocks that may have copies, by their size. One counts at its end, or its own child would be its copy. */
  readonly #originals = new Map<number, Element>()
  readonly #mayHaveCopies = new Set<Element>()
  readonly #rules: readonly ClutterRule[]
  #beforeTitle: boolean
  /** Text outside links that the walk has yet to reach. */
  #proseAhead: number

  constructor(
    { whole, mainProse, kinds }: Survey,
    keepsLinks: boolean,
    rules = CLUTTER_RULES,
    index?: IndexLists,
    isLong = false,
  ) {
    this.#isLong = isLong
    this.#index = index
    this.#rules = rules
    this.#pageProse = proseOf(whole)
    this.#proseAhead = this.#pageProse
    this.#hasMain = mainProse > this.#pageProse * MIN_MAIN_SHARE
    this.#keepsLinks = keepsLinks
    this.#kinds = kinds
    this.#beforeTitle = (whole.holds & Holds.title) !== 0
  }

  /** An element that is let in must be passed to `leave`. */
  admits(element: Element): boolean {
    const contents = contentsOf(element)
    const candidate = this.#candidate(element, contents)
    if (this.#isLong && mayBeCopy(candidate)) candidate.isCopy = this.#hasSeen(element)
    const { verdict = 'keep', isOtherList } = this.#rules.find((rule) => rule.applies(candidate)) ?? {}
    if (isOtherList) this.otherLists.add(element)
    if (verdict !== 'keep') {
      if (verdict === 'drop') this.cut.push(element)
      this.#proseAhead -= proseOf(contents)
      this.#proseCut += proseOf(contents)
      return false
    }
    if (element.name === 'h1') this.#beforeTitle = false
    this.#count(element, 1)
    return true
  }

  leave(element: Element): void {
    this.#count(element, -1)
    if (isMain(element)) this.#isPastMain ||= proseOf(contentsOf(element)) > this.#pageProse / 2
    if (this.#mayHaveCopies.delete(element)) this.#originals.set(contentsOf(element).chars, element)
    // Its children have taken off their share already.
    this.#proseAhead -= element.children.reduce(
      (own, child) => own - (isTag(child) ? proseOf(contentsOf(child)) : 0),
      proseOf(contentsOf(element)),
    )
  }

  #hasSeen(element: Element): boolean {
    this.#mayHaveCopies.add(element)
    const original = this.#originals.get(contentsOf(element).chars)
    return original !== undefined && textOf(original).replace(/\s/g, '') === textOf(element).replace(/\s/g, '')
  }

  #count(element: Element, step: number): void {
    if (isMain(element)) this.#mainDepth += step
    if (this.#index?.lists.has(element)) this.#indexDepth += step
    if (CONTENT_CONTAINERS.has(element.name)) this.#contentDepth += step
    if (element.name === 'article') this.#articleDepth += step
    if (element.name === 'table') this.#tableDepth += step
  }

  #candidate(element: Element, contents: Contents): Candidate {
    const { name, attribs } = element
    const { chars, linkChars, links, blocks, cells, prices, holds } = contents
    const isBlock = BLOCKS.has(name)
    const isNamed = (isBlock || name === 'a') && (attribs.class ?? attribs.id) !== undefined
    const label = isNamed
      ? `${attribs.class ?? ''} ${attribs.id ?? ''}`.replace(/([a-z])([A-Z])/g, '$1-$2').toLowerCase()
      : ''
    const isOneOfAKind = attribs.class === undefined && attribs.id !== undefined
    return {
      chars,
      linkChars,
      links,
      blocks,
      cells,
      prices,
      holds,
      element,
      name,
      isBlock,
      label,
      words: isNamed ? label.split(/[^a-z]/) : [],
      prose: proseOf(contents),
      linkShare: linkChars / chars,
      inMain: this.#mainDepth > 0,
      inContent: this.#mainDepth + this.#contentDepth > 0,
      inArticle: this.#articleDepth > 0,
      inTable: this.#tableDepth > 0,
      isOfIndex: this.#indexDepth > 0 || Boolean(this.#index?.lists.has(element) || this.#index?.holders.has(element)),
      isCopy: false,
      beforeTitle: this.#beforeTitle,
      sameClassCount: isOneOfAKind ? 1 : (this.#kinds.get(kindOf(element)) ?? 0),
      page: {
        prose: this.#pageProse,
        proseAhead: this.#proseAhead,
        proseKept: this.#pageProse - this.#proseAhead - this.#proseCut,
        isPastMain: this.#isPastMain,
        isLong: this.#isLong,
        hasMain: this.#hasMain,
        keepsLinks: this.#keepsLinks,
      },
    }
  }
}
