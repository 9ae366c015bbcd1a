import type { Span } from '../documents/document.ts'
import { type Citation, takeCitations } from './citations.ts'
import { type DateOrTime, datesIn, readDate } from './dates.ts'
import { type Figure, figureOf } from './figures.ts'
import { type Literal, PRE_RELEASE, takeLiterals, VERSION_WORD } from './literals.ts'
import { numbersIn, westernDigits } from './numbers.ts'

interface Stated extends Span {
  /** As the answer wrote it. */
  text: string
  sentence: Span
  /** In a table or a list: its heading, the items that it stands under and its column's header, one to a line. */
  lead?: string
}

export type FigureClaim = Stated & { kind: 'figure'; figure: Figure }
export type DateClaim = Stated & { kind: 'moment'; readings: DateOrTime[] }
export type LiteralClaim = Stated & Pick<Literal, 'kind' | 'isExample' | 'isCited'>
export type Claim = FigureClaim | DateClaim | LiteralClaim

interface ReadAnswer {
  /** The answer without its markup, and with one character in place of each quote. All spans lie in it. */
  prose: string
  claims: Claim[]
  citations: Citation[]
}

/** Letters with digits, and numbers with several dots: a hash, a version, an address on a network. */
const NAME = new RegExp(
  String.raw`(?<![a-z\d])(?:v?\d+(?:\.\d+){2,}(?!,?\d)(?:${PRE_RELEASE.source}|[a-z]\d{0,3}\b)?|[a-z][a-z\d]*(?:[-_.](?=[a-z]{0,8}\d)[a-z\d]+)*|\dxx\b|\d+(?:[a-z]+\d[a-z\d]*|-[a-z]\b))`,
  'gi',
)
/** A currency or a fiscal year is no part of a name, and the figure after it stands. */
const FIGURE_PREFIX = /^(?:USD|EUR|GBP|CHF|RMB|CNY|JPY|INR|Rs|[FC]Y(?=\d{4})|x(?=\d)|[a-z]{2,}(?=-\d{4}$))/
const NOT_A_NAME = /^\d{1,3}(?:\.\d{3}){2,}$|^\d+e\d\d?$/
/** Q3, H1 and CO2 are words, which an answer may well use for what the source spells out. */
const MIN_NAME_DIGITS = 3
const SENTENCE_END = /[.!?](?= \P{Ll})|[。！？\n]/gu
const ADVISES =
  /\b(?:upgrade|update|should|not|before|after|than|later|earlier|newer|older|next)\b|升级|以[上下]|之[前后]/i
const RANK_HEADER = /(?:^|\n)(?:#|no\.?|nr\.?|rank|row|序号|排名|名次)$/i
export const LIST_ITEM = /^[ \t]{0,20}(?:[-*+•] |\d{1,3}(?:[.)] |、))/
const TABLE_RULE = /^[ |:]{0,9}--[-|: ]*$/
const LATEX: [RegExp, string][] = [
  [/\\(?:text|mathrm|textbf|mathbf|boxed)\{([^{}]*)\}/g, '$1'],
  [/\{,\}/g, ','],
  [/\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}/g, '( ( $1 ) / ( $2 ) )'],
  [/\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}/g, '( ( $1 ) / ( $2 ) )'],
  [/\\(?:times|cdot)/g, '×'],
  [/\\div/g, '÷'],
  [/\\approx/g, '≈'],
  [/\\(?:left|right|[[\](),;!])|\$\$|\*\*|&(?==)|\\(?=[$%&])/g, ''],
]

/** Reads what an answer states as typed values. Each reader blanks what it takes, so that no later one takes it again. */
export function readAnswer(answer: string, labels: string[]): ReadAnswer {
  const { rest, literals } = takeLiterals(answer)
  const prose = LATEX.reduce((text, [pattern, plain]) => text.replace(pattern, plain), westernDigits(rest))
  const ends = [...prose.matchAll(SENTENCE_END)].map(({ index }) => index + 1)
  const leads = leadsIn(prose)
  const spelledOut = (text: string): string =>
    text.replace(/[\ue000-\uf8ff]/g, (mark) => literals.find(({ standIn }) => standIn === mark)?.text ?? '')
  const stated = ({ start, end }: Span): Stated => ({
    start,
    end,
    text: prose.slice(start, end),
    lead: spelledOut(leads.findLast((each) => each.start <= start)?.lead ?? '') || undefined,
    sentence: { start: ends.findLast((at) => at <= start) ?? 0, end: ends.find((at) => at >= end) ?? prose.length },
  })
  const claims: Claim[] = literals.map(({ standIn, ...literal }) => {
    const start = prose.indexOf(standIn)
    return { ...stated({ start, end: start + 1 }), ...literal }
  })

  let { unread, citations } = takeCitations(prose, labels)
  const blank = ({ start, end }: Span): void => {
    unread = unread.slice(0, start) + '¦'.repeat(end - start) + unread.slice(end)
  }
  // A version that the answer advises or compares with need not be the source's.
  const named = (span: Span): Claim => {
    const claim = stated(span)
    return { ...claim, kind: 'name', isExample: ADVISES.test(prose.slice(claim.sentence.start, claim.sentence.end)) }
  }
  for (const span of datesIn(unread)) {
    const readings = readDate(span.text)
    if (readings.length === 0) continue
    claims.push({ ...stated(span), kind: 'moment', readings })
    blank(span)
  }
  for (const { 0: name, index: start } of unread.matchAll(NAME)) {
    const digits = name.replace(/\D/g, '').length
    if (digits === 0 || NOT_A_NAME.test(name) || FIGURE_PREFIX.test(name)) continue
    const span = { start, end: start + name.length }
    if (digits >= MIN_NAME_DIGITS || /^v\d+\./.test(name)) claims.push(named(span))
    blank(span)
  }
  for (const figure of figuresIn(unread)) {
    const claim = stated(figure)
    const before = prose.slice(Math.max(0, figure.start - 24), figure.start)
    if (/^\d{1,9}\.\d{1,9}$/.test(claim.text) && VERSION_WORD.test(before)) claims.push(named(figure))
    else if (!RANK_HEADER.test(claim.lead ?? '') || !/^\d\d?$/.test(claim.text))
      claims.push({ ...claim, kind: 'figure', figure })
  }
  return { prose, claims: claims.sort((a, b) => a.start - b.start), citations }
}

/** What each line or table cell stands under, from where it starts. */
function leadsIn(prose: string): { start: number; lead: string }[] {
  const leads: { start: number; lead: string }[] = []
  let parents: { depth: number; words: string }[] = []
  let header: string[] | undefined
  const lines = [...prose.matchAll(/^.+/gm)].filter(([line]) => line.trim())
  for (const [index, { 0: line, index: start }] of lines.entries()) {
    const mark = LIST_ITEM.exec(line)?.[0]
    const cells = [...line.matchAll(/(?:\\.|[^|\\])+/g)]
    if (!line.includes('|')) header = undefined
    // A heading stands above a line that introduces a list, and that above the list's items.
    const depth = mark || header ? line.search(/\S/) : line.startsWith('#') ? -2 : -1
    const opensTable = line.includes('|') && TABLE_RULE.test(lines[index + 1]?.[0] ?? '')
    if (!opensTable) parents = parents.filter((parent) => parent.depth < depth)
    const above = parents.map(({ words }) => words)
    if (header)
      for (const [column, cell] of cells.entries())
        leads.push({ start: start + cell.index, lead: [...above, header[column] ?? ''].join('\n').trim() })
    else leads.push({ start, lead: mark ? above.join('\n') : '' })
    if (opensTable) header = cells.map(([cell]) => cell.trim())
    const words = line.slice(mark?.length).replace(/^#+/, '').trim().split(SENTENCE_END).findLast(Boolean) ?? ''
    if (!header && (mark || !/[.!?。]$/.test(line.trimEnd()))) parents.push({ depth, words: words.trim() })
  }
  return leads
}

/** One reading of each number, in order. */
export function figuresIn(text: string): Figure[] {
  const figures: Figure[] = []
  let end = 0
  for (const number of [...numbersIn(text)].sort((a, b) => a.start - b.start)) {
    if (number.start < end) continue
    figures.push(figureOf(text, number))
    end = (figures.at(-1) as Figure).end
  }
  return figures
}
