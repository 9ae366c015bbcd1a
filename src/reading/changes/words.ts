/** A text as numbered words, figures and signs. */
import { UNSPACED } from '../../common/words.ts'
import type { Span } from '../../documents/document.ts'
import { countUpTo } from '../../documents/lines.ts'
import type { Opened } from './layout.ts'

/** Each list has an entry for each word. */
export interface Words extends Opened {
  /** With the layout blanked. */
  text: string
  /** What is aligned. All clause numbers have one key, and a word has the same with or without hyphens. */
  keys: number[]
  starts: number[]
  ends: number[]
  flags: number[]
}

export const OPENS_LINE = 1
/** Hyphenated at a line's end, so whether the hyphen belongs to the word is unknown. */
export const BROKEN = 2
export const MAY_BE_BULLET = 4
export const CLAUSE_NUMBER = 8
export const HYPHENATED = 16

const CLAUSE_KEY = 0
const LETTER = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{M}\u00ad])`
const WORD = new RegExp(
  String.raw`${LETTER}{1,200}|\p{Nd}{1,200}(?:[.,]\p{Nd}{1,200}){0,8}|[^\s\u00ad\u200b\u2060]`,
  'gu',
)
const IS_LETTERS = new RegExp(`^${LETTER}`, 'u')
const HYPHEN = /^[-‐‑]$/
const BULLET = /^[•◦▪▫●○■‣⁃\uf0b7\uf0a7]$/
export const NAMES_CLAUSE = /^(?:sections?|clauses?|articles?|paragraphs?|chapters?|§|第|artikel|статья)$/i
const CLAUSE = /^(?:\d{1,3}(?:\.\d{1,3}){0,5}|[a-z])$/i
const AFTER_CLAUSE = /^(?:[.)](?:\s|$)|[、条章节]|[ \t]{1,8}[\p{Lu}\p{Lo}])/u

/** Forms that differ only in how they were typeset. NFKC on all of it would make 10² into 102. */
export const spelling = (word: string): string =>
  /^[ -~]*$/.test(word)
    ? word
    : word
        .normalize('NFC')
        .replace(/[\ufb00-\ufb06\uff01-\uff5e\u2f00-\u2fd5]/g, (character) => character.normalize('NFKC'))
        .replace(/[‘’]/g, "'")
        .replace(/[“”„]/g, '"')
        .replace(/[‐‑–−]/g, '-')
        .replaceAll('\u00ad', '')

export const has = (words: Words, index: number, flag: number): boolean => ((words.flags[index] ?? 0) & flag) !== 0

export const wordAt = ({ text, starts, ends }: Words, index: number): string =>
  spelling(text.slice(starts[index] ?? 0, ends[index] ?? 0))

/** `vocabulary` is shared by the two texts, so that a word has the same key in both. */
export function wordsOf(opened: Opened, text: string, vocabulary: Map<string, number>): Words {
  const words: Words = { ...opened, text, keys: [], starts: [], ends: [], flags: [] }
  const { keys, starts, ends, flags } = words
  const keyOf = (word: string): number => vocabulary.get(word) ?? vocabulary.set(word, vocabulary.size + 1).size
  for (const span of opened.spans) {
    let [last, beforeLast] = ['', '']
    let lineEnd = -1
    for (const { 0: written, index } of text.slice(span.start, span.end).matchAll(WORD)) {
      if (BULLET.test(written)) continue
      const start = span.start + index
      const end = start + written.length
      const opensLine = start > lineEnd
      if (opensLine) lineEnd = (text.indexOf('\n', start) + 1 || text.length + 1) - 1
      let word = spelling(written)
      const joins = joinedWords(words, beforeLast, last, written, start, opensLine)
      if (joins > 0) {
        const first = keys.length - joins
        word = spelling(joins === 1 ? last : beforeLast) + word
        for (const list of [keys, starts, ends, flags]) list.length = first + 1
        keys[first] = keyOf(word)
        ends[first] = end
        flags[first] = (flags[first] as number) | (opensLine ? BROKEN : HYPHENATED)
      } else {
        const mayBeBullet = opensLine && (word === '-' || word === '*') && /^ \D/.test(text.slice(end, end + 2))
        keys.push(keyOf(word))
        starts.push(start)
        ends.push(end)
        flags.push((opensLine ? OPENS_LINE : 0) | (mayBeBullet ? MAY_BE_BULLET : 0))
      }
      beforeLast = last
      last = joins > 0 ? word : written
    }
  }
  markClauseNumbers(words)
  return words
}

/** A chain of hyphens ends here, so that joining it stays linear. */
const MAX_JOINED_CHARS = 100

/** How many of the entries before it are the same word as `written`: a part and its hyphen, or none. */
function joinedWords(
  { starts, ends }: Words,
  beforeLast: string,
  last: string,
  written: string,
  start: number,
  opensLine: boolean,
): number {
  if (opensLine && last.endsWith('\u00ad') && last.length < MAX_JOINED_CHARS && IS_LETTERS.test(written)) return 1
  const isHyphenated = HYPHEN.test(last) && ends.at(-2) === starts.at(-1) && (opensLine || ends.at(-1) === start)
  return isHyphenated && beforeLast.length < MAX_JOINED_CHARS && IS_LETTERS.test(beforeLast) && IS_LETTERS.test(written)
    ? 2
    : 0
}

/** "4.2" is series "4." and place 2, and "c" is series "a" and place 3. */
export function placeInSeries(number: string): { series: string; place: number } {
  if (/^\D/.test(number)) return { series: number < 'a' ? 'A' : 'a', place: Number.parseInt(number, 36) - 9 }
  const cut = number.lastIndexOf('.') + 1
  return { series: number.slice(0, cut), place: Number(number.slice(cut)) }
}

/** A number opens a clause if it opens a line and counts on from another. Any other is a figure. */
function markClauseNumbers(words: Words): void {
  const { keys, flags, ends, starts, text, view } = words
  const latest = new Map<string, number>()
  for (let index = 0; index < keys.length; index++) {
    const lead = has(words, index - 1, OPENS_LINE) ? wordAt(words, index - 1) : ''
    const isNamed = NAMES_CLAUSE.test(lead)
    if (!has(words, index, OPENS_LINE) && !isNamed && lead !== '(') continue
    const [number, end] = [wordAt(words, index), ends[index] as number]
    if (!CLAUSE.test(number) || !(isNamed || AFTER_CLAUSE.test(text.slice(end, end + 10)))) continue
    if (view.tableAt(starts[index] as number) && !/^[.)]/.test(text.charAt(end))) continue
    const { series, place } = placeInSeries(number)
    const previous = latest.get(`${series} ${place - 1}`)
    latest.set(`${series} ${place}`, index)
    if (previous === undefined) continue
    for (const each of [previous, index]) {
      keys[each] = CLAUSE_KEY
      flags[each] = (flags[each] as number) | CLAUSE_NUMBER
    }
  }
}

/** The words that lie in a span of the text. */
export const wordsIn = ({ starts }: Words, { start, end }: Span): Span => ({
  start: countUpTo(starts, start - 1),
  end: countUpTo(starts, end - 1),
})
