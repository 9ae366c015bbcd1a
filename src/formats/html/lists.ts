import { type Element, isTag } from 'domhandler'
import { roman } from '../roman.ts'

const STYLE_TYPES: [RegExp, string][] = [
  [/lower-(?:alpha|latin)/, 'a'],
  [/upper-(?:alpha|latin)/, 'A'],
  [/lower-roman/, 'i'],
  [/upper-roman/, 'I'],
  [/decimal/, '1'],
]
/** Browsers write figures past this. */
const MAX_ROMAN = 3999

/** The labels of one open list's items, as a browser shows them. */
export class ListLabels {
  /** Undefined for bullets. */
  readonly #type: string | undefined
  readonly #step: number
  #next: number

  constructor(list: Element, style: string | undefined) {
    const { name, attribs, children } = list
    this.#type = typeIn(style) ?? (name === 'ol' ? (attribs.type ?? '1') : undefined)
    this.#step = attribs.reversed === undefined ? 1 : -1
    this.#next =
      integerIn(attribs.start) ??
      (this.#step > 0 ? 1 : children.filter((node) => isTag(node) && node.name === 'li').length)
  }

  next({ attribs }: Element, style: string | undefined): string {
    const type = typeIn(style) ?? (this.#type && (attribs.type ?? this.#type))
    if (type === undefined) return '-'
    const number = integerIn(attribs.value) ?? this.#next
    this.#next = number + this.#step
    const label = written(number, type.toLowerCase())
    return `${type === 'A' || type === 'I' ? label.toUpperCase() : label}.`
  }
}

const typeIn = (style: string | undefined): string | undefined =>
  style === undefined ? undefined : STYLE_TYPES.find(([name]) => name.test(style))?.[1]

function integerIn(text = ''): number | undefined {
  const number = Number.parseInt(text, 10)
  return Number.isSafeInteger(number) ? number : undefined
}

function written(number: number, type: string): string {
  if (number > 0 && type === 'a') return lettered(number)
  return number > 0 && number <= MAX_ROMAN && type === 'i' ? roman(number) : String(number)
}

const lettered = (number: number): string =>
  number === 0 ? '' : lettered(Math.floor((number - 1) / 26)) + String.fromCharCode(97 + ((number - 1) % 26))
