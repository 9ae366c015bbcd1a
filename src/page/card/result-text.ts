import type { ErrorKind } from '../../tools/wording/phrases.ts'
import type { Say } from '../words/say.ts'
import type { Badge, Notice } from './notices.ts'

/** Reads the public forms of the tools' text, for what was saved with no data beside it. */

const ERROR_KIND =
  /^Error: squeeze (REQUEST PROBLEM|SOURCE PROBLEM|TOO BIG|MODEL UNAVAILABLE|NO ANSWER|TIMED OUT|CANCELLED|ACCESS DENIED):/
const STATUS_OPENING = '\n\nsqueeze: '
const HEADLINE_BADGES: Record<string, Badge> = {
  'PARTIAL READ (': 'partial',
  'ANSWER CUT (': 'incomplete',
  'ANSWER INCOMPLETE (': 'incomplete',
  'SHORT PAGE RETURNED AS-IS': 'asIs',
}
const LINE_BADGES: Record<string, Badge> = {
  UNVERIFIED: 'unverified',
  OCR: 'ocr',
  WARNING: 'warning',
  FALLBACK: 'fallback',
}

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
  const [headline = '', ...lines] = text.slice(at + STATUS_OPENING.length).split('\n')
  const fields = headline.split(' | ')
  const timeAt = fields.findLastIndex((field) => /^[\d.]+s$/.test(field))
  const source = fields.findLast((field) => field.startsWith('source '))?.split(' ')[1]
  const model = fields.slice(1, timeAt).join(' | ').replace('model ', '')
  const badges = [
    ...Object.entries(HEADLINE_BADGES).flatMap(([words, badge]) => (fields[0]?.includes(words) ? badge : [])),
    ...(text.startsWith('Left out:\n') ? (['leftOut'] as const) : []),
  ]
  const notices = [
    ...[...new Set(badges)].map((badge) => ({ badge, sentences: [say(`bare.${badge}`)] })),
    ...Object.entries(LINE_BADGES).flatMap(([opening, badge]) =>
      lines.some((line) => line.startsWith(`${opening}: `)) ? { badge, sentences: [say(`bare.${badge}`)] } : [],
    ),
  ]
  return {
    body: { text: text.slice(0, at), style: timeAt > 0 ? 'markdown' : 'plain' },
    notices,
    facts: [
      ...(timeAt > 0 ? [model, say('fact.seconds', { seconds: fields[timeAt]?.slice(0, -1) ?? '' })] : []),
      // The text does not say how much of the source was read.
      ...(source ? [say('fact.source', { source, returned: text.length })] : []),
    ],
    agentText: text.slice(at).trim(),
  }
}

/** The rows stand between a header and an ending, each set off by an empty line. */
export function readExcerptText(text: string): { header: string; rows: string; hasMore: boolean } {
  const lines = text.split('\n')
  const rows = lines.slice(2, -2).join('\n')
  return { header: lines[0] ?? '', rows, hasMore: rows !== '' && lines.at(-1) !== '(End.)' }
}
