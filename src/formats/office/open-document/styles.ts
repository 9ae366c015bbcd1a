/** What the styles of an OpenDocument file do to the meaning of its text. */
import type { Run } from '../../../documents/blocks.ts'
import { CODE_STYLE } from '../as-shown/script.ts'
import type { Attributes, XmlElement } from '../open-xml.ts'
import { numeralFor } from '../word/numerals.ts'

export interface Look extends Pick<Run, 'script' | 'isStruck' | 'href'> {
  isHidden?: boolean
  font?: string
  role?: 'code' | 'quote'
}

/** By level, the numbers that a list has reached. */
export type Counts = number[]

/** Text moved up by less than this share of the line is only adjusted. */
const MIN_LIFT_PERCENT = 15
const MAX_BASE_STYLES = 32
export const MAX_LEVELS = 10
/** The name that the numbering of headings is kept under. */
export const OUTLINE = ' outline'
const QUOTE_STYLE = /^(?:quotations|quote|intense quote|block text)$/i
const NUMERALS: Record<string, string> = {
  '': 'none',
  a: 'lowerLetter',
  A: 'upperLetter',
  i: 'lowerRoman',
  I: 'upperRoman',
  一: 'chineseCounting',
  壹: 'chineseLegalSimplified',
  甲: 'ideographTraditional',
  '①': 'decimalEnclosedCircle',
  а: 'russianLower',
  А: 'russianUpper',
}

export class Styles {
  readonly #styles = new Map<string, XmlElement>()
  readonly #lists = new Map<string | undefined, XmlElement>()

  /** False for an element that is no style. */
  add(element: XmlElement): boolean {
    const { family, name } = element.attributes
    if (element.name === 'style') this.#styles.set(`${family} ${name}`, element)
    else if (element.name === 'list-style') this.#lists.set(name, element)
    else if (element.name === 'outline-style') this.#lists.set(OUTLINE, element)
    else return false
    return true
  }

  lookOf(family: string, name: string | undefined, outer: Look = {}, depth = 0): Look {
    if (name === undefined || depth > MAX_BASE_STYLES) return outer
    const style = this.#styles.get(`${family} ${name}`)
    const look = { ...this.lookOf(family, style?.attributes['parent-style-name'], outer, depth + 1) }
    const title = name.replaceAll('_20_', ' ')
    if (CODE_STYLE.test(title)) look.role = 'code'
    if (QUOTE_STYLE.test(title)) look.role = 'quote'
    for (const { attributes } of style?.children ?? []) Object.assign(look, lookFrom(attributes))
    return look
  }

  /** Counts one more item at `level`, from 0, and gives its label. Undefined where that level has no numbers. */
  nextLabel(list: string | undefined, counts: Counts, level: number, restartAt?: string): string | undefined {
    const levels = this.#lists.get(list)?.children ?? []
    const formatAt = (at: number): Attributes =>
      levels.find(({ attributes }) => attributes.level === String(at + 1))?.attributes ?? {}
    const startAt = (at: number): number => Number(formatAt(at)['start-value'] ?? 1)
    counts.length = level + 1
    counts[level] = restartAt ? Number(restartAt) : (counts[level] ?? startAt(level) - 1) + 1
    const format = formatAt(level)
    if (!format['num-format']) return undefined
    const numbers: string[] = []
    for (let at = Math.max(level + 1 - Number(format['display-levels'] ?? 1), 0); at <= level; at++) {
      // A level that was skipped counts as having had its first item.
      const count = counts[at] ?? startAt(at)
      counts[at] = count
      // A numeral of another script is named by a sample, such as "一, 二, 三, ...".
      numbers.push(numeralFor(NUMERALS[formatAt(at)['num-format']?.split(',')[0] ?? ''] ?? 'decimal', count))
    }
    const suffix = format['num-suffix'] ?? (numbers.length > 1 || format['num-prefix'] ? '' : '.')
    return `${format['num-prefix'] ?? ''}${numbers.filter(Boolean).join('.')}${suffix}`.trim()
  }
}

function lookFrom(attributes: Attributes): Look {
  const { display, visibility, 'text-position': place, 'font-name': font, 'text-line-through-style': line } = attributes
  const lift = place?.startsWith('super') ? 100 : place?.startsWith('sub') ? -100 : Number.parseFloat(place ?? '')
  const script = lift >= MIN_LIFT_PERCENT ? 'raised' : lift <= -MIN_LIFT_PERCENT ? 'lowered' : undefined
  return {
    ...(display && { isHidden: display === 'none' || display === 'false' }),
    ...(visibility && { isHidden: visibility === 'hidden' }),
    ...(place && { script }),
    ...(font && { font }),
    ...(line && { isStruck: line !== 'none' }),
  }
}
