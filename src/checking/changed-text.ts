import { wordSet } from '../common/text.ts'
import type { Span } from '../documents/document.ts'
import { type Claim, figuresIn } from './claims.ts'
import { amountOf } from './figures.ts'
import { MAX_PLACES } from './find-text.ts'
import { VERSION_WORD } from './literals.ts'
import { ELLIPSIS, NEGATION } from './quotes.ts'

type Token = Span & { text: string }

/** A number, a word, or one character of a script without spaces. */
const WORD =
  /(?:(?<![^\s(])[-−])?\d{1,30}(?:[.,]\d{1,30}){0,9}|(?=\p{L})[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]|(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}])[\p{L}\p{M}]){1,40}(?:['’]t\b)?/gu
const CODE_WORD = /\d[\d_.]{0,30}|[\p{L}_$][\p{L}\d_$]{0,80}|[<>=!]{1,3}|[^\s'"`;]/gu
const UNSPACED = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]/u
const VERSION = /(?<![\d.])\d{1,9}(?:\.\d{1,9}){1,3}(?!\.?\d)/g
/** Whoever fits a quote into a sentence changes these, and means the same. */
const GRAMMAR = wordSet(`a an the this that these those which who i we you he she it they us them my our your his her
  its their is are was were be been has have had do does did will shall would of in on at to for by with as s 的 了`)
/** A longer difference is a paraphrase. Two words, since "at least" stands against "exactly". */
const MAX_CHANGED_WORDS = 2
/** The words that must agree before it is the same passage. A figure or a "not" is seldom changed by chance. */
const MIN_SHARED = { word: 4, figureOrNot: 3, setting: 1 }
/** Words that begin with this many of the same letters are forms or spellings of one word. */
const STEM_CHARS = 4
const MAX_CLAIM_CHARS = 1000

/** Where the source has this quote, code or version with one thing changed. Undefined in any doubt. */
export function findChangedText(text: string, claim: Claim): Span | undefined {
  if (claim.kind === 'figure' || claim.kind === 'moment' || claim.isExample || claim.text.length > MAX_CLAIM_CHARS)
    return undefined
  if (claim.kind === 'name') return changedVersion(text, claim.text)
  if (claim.kind === 'code') return claim.isCited ? changedPassage(text, claim.text, true) : undefined
  if (claim.kind === 'address') return undefined
  return claim.text
    .split(ELLIPSIS)
    .map((piece) => changedPassage(text, piece, false))
    .find(Boolean)
}

/** Where the source has several wordings of that pattern, the answer may mean yet another. */
const theOnly = (found: Token[]): Span | undefined =>
  found[0] && found.every(({ text }) => text === found[0]?.text)
    ? { start: found[0].start, end: found[0].end }
    : undefined

function changedVersion(text: string, name: string): Span | undefined {
  const ours = /^v?(\d{1,9}(?:\.\d{1,9}){1,2})$/i.exec(name)?.[1]
  if (!ours) return undefined
  const parts = ours.split('.')
  const near = tokensOf(text, VERSION).filter(({ text: theirs, start }) => {
    const others = theirs.split('.')
    if (others.length !== parts.length || others.filter((part, index) => part !== parts[index]).length > 1) return false
    // Two parts are as likely a decimal.
    return parts.length > 2 || VERSION_WORD.test(text.slice(Math.max(0, start - 24), start))
  })
  if (near.some((each) => each.text === ours)) return undefined
  return theOnly(near.filter((each) => Number(each.text) === Number(ours))) ?? theOnly(near)
}

const tokensOf = (text: string, pattern: RegExp, offset = 0): Token[] =>
  Array.from(text.matchAll(pattern), ({ 0: word, index }) => ({
    text: word.normalize('NFKC').toLowerCase(),
    start: offset + index,
    end: offset + index + word.length,
  }))

/** The stretches of the source that could be the passage. One change leaves its first or its last third whole. */
function* stretchesLike(text: string, passage: string, ours: Token[], pattern: RegExp): Generator<Token[]> {
  const third = Math.ceil(ours.length / 3)
  const reach = 2 * passage.length + 40
  for (const part of [ours.slice(0, third), ours.slice(-third)]) {
    const anchor = part.reduce((longest, each) => (each.text.length > longest.text.length ? each : longest))
    const sought = passage.slice(anchor.start, anchor.end + Number(UNSPACED.test(anchor.text)))
    let at = text.indexOf(sought)
    for (let count = 0; at >= 0 && count < MAX_PLACES; count++, at = text.indexOf(sought, at + 1)) {
      const from = Math.max(0, at - reach)
      const near = tokensOf(text.slice(from, at + reach), pattern, from)
      const index = near.findIndex(({ start }) => start === at)
      const first = index - ours.indexOf(anchor)
      for (let extra = -MAX_CHANGED_WORDS; index >= 0 && extra <= MAX_CHANGED_WORDS; extra++)
        for (const start of new Set([first, first - extra]))
          if (start >= 0 && near[start + ours.length + extra - 1]) yield near.slice(start, start + ours.length + extra)
    }
  }
}

function changedPassage(text: string, passage: string, isCode: boolean): Span | undefined {
  const pattern = isCode ? CODE_WORD : WORD
  const ours = tokensOf(passage, pattern)
  const found: Token[] = []
  for (const theirs of ours.length > MAX_CHANGED_WORDS ? stretchesLike(text, passage, ours, pattern) : []) {
    const most = Math.min(ours.length, theirs.length)
    let [head, tail] = [0, 0]
    while (head < most && ours[head]?.text === theirs[head]?.text) head++
    while (head + tail < most && ours.at(-1 - tail)?.text === theirs.at(-1 - tail)?.text) tail++
    const middleOf = (tokens: Token[]): string[] => tokens.slice(head, tokens.length - tail).map((each) => each.text)
    const [said, stands] = [middleOf(ours), middleOf(theirs)]
    if (said.join('') === stands.join('')) return undefined
    const change = Math.max(said.length, stands.length) <= MAX_CHANGED_WORDS && changeOf(said, stands, isCode)
    if (!change) continue
    const shared = [...ours.slice(0, head), ...ours.slice(ours.length - tail)]
      .filter((each) => /\p{L}/u.test(each.text))
      .reduce((sum, each) => sum + (UNSPACED.test(each.text) ? 0.5 : 1), 0)
    const [start, end] = [(theirs[0] as Token).start, (theirs.at(-1) as Token).end]
    // At its edge a quote may simply leave the source, unless one word stands for one where the sentence ends too.
    const isSwap = said.length === 1 && stands.length === 1
    const endsAlike = isSwap && (change !== 'word' || /^(?:[.!?。]|$)/.test(text.slice(end, end + 1)))
    if ((head === 0 && !(isSwap && change === 'figureOrNot')) || (tail === 0 && !endsAlike)) continue
    // A function may be called with other arguments than the source's.
    if (shared >= MIN_SHARED[change === 'setting' && passage.includes('(') ? 'figureOrNot' : change])
      found.push({ start, end, text: `${head} ${stands}` })
  }
  return theOnly(found)
}

/** What kind of change it is, if it changes the meaning. */
function changeOf(said: string[], stands: string[], isCode: boolean): keyof typeof MIN_SHARED | undefined {
  const [ours, theirs] = [said.join(' '), stands.join(' ')]
  const [amounts = [], others = []] = [ours, theirs].map((words) =>
    figuresIn(words.replaceAll('_', '')).map((figure) => amountOf(figure) * (figure.sign ? -1 : 1)),
  )
  if (amounts.length > 0 || others.length > 0) {
    const differ = amounts.length === 1 && others.length === 1 && amounts[0] !== others[0]
    return differ && said.length === stands.length ? (isCode ? 'setting' : 'figureOrNot') : undefined
  }
  if (isCode) {
    if ([ours, theirs].every((word) => /^(?:true|false)$/.test(word))) return 'setting'
    return [/^[<>]=?$/, /^\p{L}\S+$/u].some((kind) => kind.test(ours) && kind.test(theirs)) ? 'word' : undefined
  }
  if (NEGATION.test(ours) || NEGATION.test(theirs))
    return NEGATION.test(ours) === NEGATION.test(theirs) ? undefined : 'figureOrNot'
  const [word = '', other = ''] = [said, stands].map((words) =>
    words
      .filter((each) => !GRAMMAR.has(each))
      .join('')
      .normalize('NFD')
      .replace(/\p{sc=Inherited}/gu, ''),
  )
  const stem = Math.min(STEM_CHARS, word.length, other.length)
  return word.slice(0, stem) === other.slice(0, stem) ? undefined : 'word'
}
