import { type Element, isTag, isText } from 'domhandler'
import type { Declarations, StyleRules } from './style-rules.ts'
import { contentsOf } from './survey.ts'
import { textOf } from './tree.ts'

/** What an element's edge keeps apart: any words, or only one digit from another. */
export type Gap = 'words' | 'figures'

export interface Box {
  display: string
  /** Of a grid, where their number is fixed. */
  columns?: number
  /** In a grid. Infinity is the whole row, and NaN a place that is set in some other way. */
  span: number
  gap?: Gap
}

const PLAIN: Box = { display: '', span: 1 }
/** The sheet that defines a class is seldom in the page, so these go by Tailwind's and Bootstrap's names. */
const DISPLAY_CLASS =
  /(?:^|\s)(?:(?:sm|md|lg|xl):)?(?:tw-|d-(?:(?:sm|md|lg|xl)-)?|is-)?((?:inline-)?(?:flex|grid|block)|table-(?:row|cell))(?=\s|$)/g
const COLUMNS_CLASS = 'grid-cols-'
const SPAN_CLASS = /col-(?:span-(\d{1,2}|full)|start)/
const MARGIN_CLASS = /(?:^|\s)m[lrsex]-(?:[1-9]|0\.5|auto)/
const SPACING_CLASS = /(?:^|\s)(?:space-x-[1-9]|[hv]stack(?:\s|$))/
const OWN_LINE = /^(?:block|flex|grid|list-item|table)/
const FIGURE = /^[-−+(]?\p{Sc}?\p{Nd}[\p{Nd}.,:/\s]{0,20}[%)]?\p{Sc}?$/u
const MAX_FIGURE_CHARS = 24
const MAX_COLUMNS = 40

export const laysOutChildren = ({ display }: Box): boolean => display.endsWith('flex') || display.endsWith('grid')

/** How a page's style places its elements. */
export class Layout {
  readonly #rules: StyleRules
  /** Children ask about their parent one after another. */
  #parent: Element | undefined
  #parentSpaces = false

  constructor(rules: StyleRules) {
    this.#rules = rules
  }

  boxOf(element: Element): Box {
    const classes = element.attribs.class ?? ''
    const style = this.#rules.declarationsFor(element)
    if (!style && !classes) return PLAIN
    const display = style?.display ?? [...classes.matchAll(DISPLAY_CLASS)].at(-1)?.[1] ?? ''
    const isSpaced = OWN_LINE.test(display) || MARGIN_CLASS.test(classes) || hasSide(style, 'margin')
    const isBoxed = display.startsWith('inline-') || hasSide(style, 'padding') || (style?.float ?? 'none') !== 'none'
    return {
      display,
      columns: display.endsWith('grid') ? columnsOf(style, classes) : undefined,
      span: spanOf(style?.['grid-column'], classes),
      gap: isSpaced ? 'words' : isBoxed ? 'figures' : undefined,
    }
  }

  /** For an element that is inline by its tag. */
  gapAround(element: Element): Gap | undefined {
    const { parent, prev, next } = element
    if (parent && isTag(parent) && parent !== this.#parent) {
      this.#parent = parent
      this.#parentSpaces = laysOutChildren(this.boxOf(parent)) || SPACING_CLASS.test(parent.attribs.class ?? '')
    }
    const gap = parent === this.#parent && this.#parentSpaces ? 'words' : this.boxOf(element).gap
    // A heading that is animated letter by letter has a box for each.
    return gap === 'words' && isLetter(element) && [prev, next].some((node) => node && isTag(node) && isLetter(node))
      ? 'figures'
      : gap
  }
}

const isLetter = (element: Element): boolean => contentsOf(element).chars === 1 && /\p{L}/u.test(textOf(element))

function isFigure(element: Element): boolean {
  const { chars } = contentsOf(element)
  return chars > 0 && chars <= MAX_FIGURE_CHARS && FIGURE.test(textOf(element).trim())
}

/** An element that is a figure does not run on into its neighbour's digits, whatever a style sheet that is not at hand may say. */
export function gapBeforeFigure(element: Element): Gap | undefined {
  let { prev } = element
  while (prev && !isText(prev) && !(isTag(prev) && contentsOf(prev).chars > 0) && prev === element.prev)
    prev = prev.prev
  if (!prev || !isTag(prev) || !(isFigure(element) || isFigure(prev))) return undefined
  const isNamed = [element, prev, element.parent as Element].some((each) => each.attribs?.class !== undefined)
  // Word processors cut a sentence into runs wherever it was edited, in the middle of a year too.
  const isRun = element.attribs.style?.includes('font') && element.attribs.style === prev.attribs.style
  const isInSentence = [prev.prev, element.next].every((node) => node && isText(node) && /\p{L}/u.test(node.data))
  if (!isNamed && (isRun || isInSentence)) return undefined
  // What stands before a row of figures is its label.
  const { next } = element
  return next && isTag(next) && next.name === element.name && isFigure(element) && isFigure(next) ? 'words' : 'figures'
}

/** True for the parts of one sum: "12" and ".50", "12." and "50", "$" and "12", or "12" and "%". */
export const isOneFigure = (before: string, after: string): boolean =>
  /^\p{Nd}[.,]\p{Nd}/u.test(before.slice(-1) + after.slice(0, 2)) ||
  (/^\p{Nd}[.,]$/u.test(before.slice(-2)) && /^\p{Nd}{2,3}(?!\p{Nd})/u.test(after)) ||
  (/\p{Nd}/u.test(before.slice(-1)) && /^(?:%|[.,]$)/.test(after)) ||
  (/^\P{Nd}{0,2}\p{Sc}$/u.test(before.slice(-3)) && /^\p{Nd}/u.test(after))

/** Whether a gap between these texts is written as a space. */
export function isSpaced(gap: Gap | undefined, before: string, after: string): boolean {
  if (!gap) return false
  if (gap === 'figures') return /\p{Nd}/u.test(before.slice(-1)) && /^[-−+]?\p{Nd}/u.test(after)
  return !isOneFigure(before, after) && !/^[.,;:!?)\]。、，](?!\p{L})/u.test(after) && !/[([]/.test(before.slice(-1))
}

function hasSide(style: Declarations | undefined, property: string): boolean {
  if (!style) return false
  const [all, right = all, , left = right] = style[property]?.split(' ') ?? []
  const sides = ['left', 'right', 'inline', 'inline-start', 'inline-end'].map((side) => style[`${property}-${side}`])
  return [left, right, ...sides].some((length) => length !== undefined && Number.parseFloat(length) > 0)
}

function columnsOf(style: Declarations | undefined, classes: string): number | undefined {
  const named = classes.includes(COLUMNS_CLASS) ? classes.split(COLUMNS_CLASS).at(-1)?.split(/\s/)[0] : undefined
  const listed = named?.startsWith('[') ? named.slice(1, -1) : undefined
  const tracks = style?.['grid-template-columns'] ?? listed?.replaceAll('_', ' ')
  if (tracks === undefined) return Number(named) || undefined
  const countIn = (list: string): number => list.split(/\s/).filter(Boolean).length
  let repeated = 0
  const rest = tracks
    .replace(/\[[^[\]]{0,80}\]/g, ' ')
    .replace(/(?:minmax|fit-content|calc)\([^()]{0,80}\)/g, 'x')
    .replace(/repeat\( ?(\d{1,2}) ?,([^()]{1,80})\)/g, (_all: string, times: string, list: string) => {
      repeated += Number(times) * countIn(list)
      return ' '
    })
  const columns = repeated + countIn(rest)
  return rest.includes('(') || columns > MAX_COLUMNS ? undefined : columns
}

function spanOf(place: string | undefined, classes: string): number {
  if (place !== undefined) return /^1 ?\/ ?-1$/.test(place) ? Infinity : Number(/^span (\d{1,2})/.exec(place)?.[1])
  const match = SPAN_CLASS.exec(classes)
  return !match ? 1 : match[1] === 'full' ? Infinity : Number(match[1])
}
