import type { ErrorKind } from '../../tools/wording/phrases.ts'
import type { Say } from '../words/say.ts'
import { BADGES, type Badge, type Notice } from './notices.ts'

/** Reads the public forms of the tools' text, for what was saved with no data beside it. */

const ERROR_KIND =
  /^Error: squeeze (REQUEST PROBLEM|SOURCE PROBLEM|TOO BIG|MODEL UNAVAILABLE|NO ANSWER|TIMED OUT|CANCELLED|ACCESS DENIED):/
const STATUS_OPENING = '\n\nsqueeze: '
const LEFT_OUT_OPENING = 'Left out:\n'

type Signs = Partial<Record<Badge, RegExp>>

/** Files with no match earn no badge: to pass over them is a search's purpose. */
const STATUS_SIGNS: Signs = {
  unverified: /^UNVERIFIED: /m,
  partial: /(?:^squeeze:|\);) PARTIAL READ \(/m,
  incomplete: /(?:^squeeze:|\);) ANSWER (?:CUT|INCOMPLETE) \(/m,
  leftOut: /^Left out:$|; left out: (?![\d,]{1,9} with no match$)/m,
  ocr: /^OCR: /m,
  warning: /^WARNING: /m,
  fallback: /^FALLBACK: /m,
  asIs: /^squeeze: SHORT PAGE/m,
}
const HEADER_SIGNS: Signs = {
  leftOut: /; left out: (?![\d,]{1,9} with no match(?:$| \|))/,
  ocr: / \| read by OCR: /,
  warning: / \| (?:not shown:|encoding guessed:|the page) /,
}

const noticesIn = (text: string, signs: Signs, say: Say): Notice[] =>
  BADGES.filter((badge) => signs[badge]?.test(text)).map((badge) => ({ badge, sentences: [say(`bare.${badge}`)] }))

export const errorKindOf = (text: string): ErrorKind | undefined => ERROR_KIND.exec(text)?.[1] as ErrorKind | undefined

interface ResultText {
  body: { text: string; style: 'markdown' | 'plain' }
  notices?: Notice[]
  facts?: string[]
  agentText?: string
}

export function readResultText(text: string, say: Say): ResultText {
  const at = text.lastIndexOf(STATUS_OPENING)
  if (at < 0) return { body: { text, style: 'plain' } }
  const [headline = ''] = text.slice(at + STATUS_OPENING.length).split('\n')
  const fields = headline.split(' | ')
  const timeAt = fields.findLastIndex((field) => /^[\d.]+s$/.test(field))
  const source = fields.findLast((field) => field.startsWith('source '))?.split(' ')[1]
  const model = fields.slice(1, timeAt).join(' | ').replace('model ', '')
  const answerAt = text.startsWith(LEFT_OUT_OPENING) ? text.indexOf('\n\n') + 2 : 0
  const agentText = text.slice(0, answerAt) + text.slice(at).trim()
  return {
    body: { text: text.slice(answerAt, at), style: timeAt > 0 ? 'markdown' : 'plain' },
    notices: noticesIn(agentText, STATUS_SIGNS, say),
    facts: [
      ...(timeAt > 0 ? [model, say('fact.seconds', { seconds: fields[timeAt]?.slice(0, -1) ?? '' })] : []),
      // The text does not say how much of the source was read.
      ...(source ? [say('fact.source', { source, returned: text.length })] : []),
    ],
    agentText,
  }
}

/** The rows stand between a header and an ending, each set off by an empty line. */
export function readExcerptText(
  text: string,
  say: Say,
): { header: string; notices: Notice[]; rows: string; hasMore: boolean } {
  const lines = text.split('\n')
  const rows = lines.slice(2, -2).join('\n')
  const [header = ''] = lines
  return {
    header,
    notices: noticesIn(header, HEADER_SIGNS, say),
    rows,
    hasMore: rows !== '' && lines.at(-1) !== '(End.)',
  }
}
