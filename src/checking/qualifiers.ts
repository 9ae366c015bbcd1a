import type { Figure } from './figures.ts'

export type Direction = 'up' | 'down' | undefined

/** How far the words that qualify a figure reach on each side of it. */
const QUALIFIER_REACH = 40
const UP =
  'increase[ds]?|gr[eo]w(?:th|n)?|ros?e|rise[ns]?|climbed|jumped|surged|up|gain|profit|增长|增加|上升|上涨|提高|提升|盈利|利润'
const DOWN =
  'decrease[ds]?|decline[ds]?|fell|fall|drop(?:ped)?|shrank|plunged|down|reduction|loss|negative|下降|减少|下跌|下滑|降低|亏损'
const DIRECTION_BEFORE = new RegExp(
  `(?<![a-z])(?:(${UP})|${DOWN})(?: (?:of|by|about|approximately|nearly|almost|roughly|was)|[了约为]){0,2} ?$`,
  'i',
)
const DIRECTION_AFTER = new RegExp(String.raw`^ (?:(${UP}|higher)|${DOWN}|lower)\b`, 'i')
/** Not the plus of a sum. */
const PLUS_SIGN = /[\p{L}:,] ?\+$/u
const BOUNDS = ['more than|exceed(?:s|ed)?|超过', 'less than|fewer than|[少低]于']
/** As in "no more than", "cannot have more than" and "不得超过". */
const DENIAL = String.raw`(?:(?:\bno|not|n['’]t|never) (?:[a-z]{1,8} ){0,2}|[不未没勿][^，。；]{0,2})`

/** In each set, the wordings exclude each other, and the first that fits holds. `#` stands for the figure. */
const ALTERNATIVES: RegExp[][] = [
  [
    /#(?: per | an? | ?\/ ?)(?:hour|hr|小时)|每小时 ?#/,
    /#(?: per | an? | ?\/ ?)(?:day|天)|每[天日] ?#/,
    /#(?: per | an? | ?\/ ?)(?:week|周)|每周 ?#/,
    /#(?: per | an? | ?\/ ?)(?:month|mo\b|月)|每月 ?#/,
    /#(?: per | an? | ?\/ ?)(?:year(?! ago| earlier)|yr|annum|年)|每年 ?#/,
  ],
  [/(?:at least|minimum of|至少|不少于|不低于) ?#/, /(?:at most|maximum of|no more than|最多|不超过|不高于) ?#/],
  ...BOUNDS.map((bound) => [DENIAL, ''].map((denial) => new RegExp(`${denial}(?:${bound}) ?#`))),
  [
    /(?:(?:rose|grew|fell|creased|declined|dropped) to|(?:增长|增加|上升|下降|减少)[至到]) ?#/,
    /(?:(?:rose|grew|fell|creased|declined|dropped) by|(?:增长|增加|上升|下降|减少)了) ?#/,
  ],
]

const wordsBefore = (text: string, { start }: Figure): string => text.slice(Math.max(0, start - QUALIFIER_REACH), start)
const wordsAfter = (text: string, { end }: Figure): string => text.slice(end, end + QUALIFIER_REACH)

/** Words by which a text gives the size of something negative without its sign. */
export const IMPLIES_MINUS = new RegExp(
  `${DOWN}|lost|lower|less|below|behind|minus|deficit|reduc|declin|decreas|out(?:flow|lay)|used|cost|expen|spen[dt]|pa(?:id|y)|purchas|credit|refund|discount|withdr|debit|charge|owe|cut|short|负|亏|降|减|跌|少|支出|零下`,
  'i',
)

export const areOpposed = (a: Direction, b: Direction): boolean => Boolean(a && b) && a !== b

export function directionOf(text: string, figure: Figure): Direction {
  if (figure.sign === 'minus') return 'down'
  const before = wordsBefore(text, figure)
  const words = DIRECTION_BEFORE.exec(before) ?? DIRECTION_AFTER.exec(wordsAfter(text, figure))
  if (words) return words[1] ? 'up' : 'down'
  return PLUS_SIGN.test(before) ? 'up' : undefined
}

/** Whether a change is said to set out from this figure. */
export const isStartOfChange = (text: string, figure: Figure): boolean =>
  /(?:\bfrom|[从由]) ?$/i.test(wordsBefore(text, figure))

/** For each set of alternatives, the one that the text gives the figure, if any. */
export function qualifiersOf(text: string, figure: Figure): (RegExp | undefined)[] {
  const phrase = [wordsBefore(text, figure), wordsAfter(text, figure)]
    .map((words) => words.replaceAll('#', ' ').toLowerCase())
    .join('#')
  return ALTERNATIVES.map((set) => set.find((wording) => wording.test(phrase)))
}

/** "$25 a month" is not "$25 a year", nor "rose to 40" "rose by 40". A figure without such words may be either. */
export const qualifiersClash = (ours: (RegExp | undefined)[], text: string, seen: Figure): boolean =>
  ours.some(Boolean) && qualifiersOf(text, seen).some((theirs, set) => theirs && ours[set] && theirs !== ours[set])
