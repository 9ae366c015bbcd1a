import type { Claim, ExcerptReport, Report } from '../../tools/report.ts'
import type { Say } from '../words/say.ts'
import type { Asked, CallBlock } from './call.ts'
import { sayCause } from './causes.ts'
import { type Notice, noticesOnReport, noticesOnSources } from './notices.ts'
import { errorKindOf, readExcerptText, readResultText } from './result-text.ts'

/** How a call ended, in the reader's language. */
export interface Ending {
  state: 'done' | 'failed' | 'stopped'
  /** Why it failed, a sentence for each source or model. */
  causes?: string[]
  notices?: Notice[]
  /** A helper writes Markdown. A source's own text is shown as it is. */
  body?: { text: string; style: 'markdown' | 'plain' | 'lines' }
  claims?: Claim[]
  facts?: string[]
  /** The agent's wording, where it may say more than the card can. */
  agentText?: string
}

/** DSH's own marks on a call that the user stopped. */
const STOP_CODES = ['interrupted', 'ABORTED', 'ABORTED_BEFORE_DISPATCH']

export function endingOf(block: CallBlock, toolName: string, asked: Asked, say: Say): Ending {
  const text = (block.content ?? []).map((part) => part.text ?? '').join('')
  const { report, excerpt, cause } = block.meta ?? {}
  if (block.isError) {
    const kind = errorKindOf(text)
    if (kind === 'CANCELLED' || STOP_CODES.includes(block.error?.code ?? '')) return { state: 'stopped' }
    const causes = cause ? sayCause(cause, say) : [say(`kind.${kind ?? 'other'}`)]
    return { state: 'failed', causes, agentText: text }
  }
  if (toolName === 'squeeze_read') return excerptEnding(text, excerpt, asked, say)
  return { state: 'done', ...readResultText(text, say), ...(report && reportEnding(report, text.length, say)) }
}

function reportEnding(report: Report, returned: number, say: Say): Ending {
  const { answer, model, seconds, sourceChars: source, readChars: read, parts, claims } = report
  return {
    state: 'done',
    notices: noticesOnReport(report, say),
    body: { text: answer, style: model ? 'markdown' : 'plain' },
    claims,
    facts: [
      ...(model ? [`${model.nickname} (${model.name})`, say('fact.seconds', { seconds: seconds.toFixed(1) })] : []),
      ...(parts && parts.read > 1 ? [say('fact.parts', { count: parts.read })] : []),
      ...(parts?.folded ? [say('fact.folded', { count: parts.folded })] : []),
      ...sourceFacts(report, say),
      say(model ? `fact.read${read < source ? 'Some' : 'All'}` : 'fact.source', { read, source, returned }),
    ],
  }
}

function excerptEnding(text: string, report: ExcerptReport | undefined, asked: Asked, say: Say): Ending {
  const { header, notices, rows, hasMore } = readExcerptText(text, say)
  const nothing = say(asked.isOutline ? 'card.noOutline' : 'card.noLines')
  const shown: Ending = { state: 'done', body: { text: rows || nothing, style: rows ? 'lines' : 'plain' } }
  const more = hasMore ? [say('fact.more')] : []
  if (!report) return { ...shown, notices, facts: more, agentText: header }
  const { paging, lineCount } = report
  const lines = asked.narrowing.some(({ name }) => name === 'pages') ? 'fact.linesOnPages' : 'fact.lines'
  return {
    ...shown,
    notices: noticesOnSources(report, say),
    facts: [
      ...(paging ? [say(`fact.${paging.unit}s`, { count: paging.count })] : []),
      ...(lineCount ? [say(lines, { count: lineCount })] : []),
      ...sourceFacts(report, say),
      ...more,
    ],
  }
}

const sourceFacts = ({ files, foundLines }: Report | ExcerptReport, say: Say): string[] => [
  ...(files ? [say('fact.files', { count: files.read })] : []),
  ...(foundLines === undefined ? [] : [say('fact.found', { count: foundLines })]),
]
