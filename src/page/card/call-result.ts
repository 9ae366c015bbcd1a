import type { CardData, ExcerptReport, QueryReport, SavedClaim, SavedReport, SourceNotes } from '../../tools/report.ts'
import type { Say } from '../words/say.ts'
import type { Asked, CallBlock } from './call.ts'
import { sayCause } from './causes.ts'
import { type FileGroup, fileGroupsOf, talliesIn } from './file-groups.ts'
import { type Notice, noticesOnReport, noticesOnSources } from './notices.ts'

/** How a call ended, in the reader's language. */
export interface CallResult {
  state: 'done' | 'failed' | 'stopped'
  /** Why it failed, a sentence for each source or model. */
  causes?: string[]
  notices?: Notice[]
  /** A helper writes Markdown. A source's own text is shown as it is. */
  body?: { text: string; style: 'markdown' | 'plain' | 'lines' }
  queries?: QueryReport[]
  claims?: SavedClaim[]
  files?: FileGroup[]
  facts?: string[]
  /** What the relative paths of places start from, where that may since have changed. */
  directory?: string
  /** The result's exact text, which may say more than the card does. */
  agentText?: string
}

/** DSH's own marks on a call that the user stopped. */
const STOP_CODES = ['interrupted', 'ABORTED', 'ABORTED_BEFORE_DISPATCH']

export function resultOf(block: CallBlock, asked: Asked, say: Say): CallResult {
  const text = (block.content ?? []).map((part) => part.text ?? '').join('')
  const { report, excerpt, cause } = block.meta ?? {}
  const isCancelled = cause?.code === 'cancelled' || cause?.code === 'unloaded'
  if (isCancelled || STOP_CODES.includes(block.error?.code ?? '')) return { state: 'stopped' }
  const result = block.meta && drawnFromData(block.meta, text, asked, say)
  if (!result) return { state: block.isError ? 'failed' : 'done', body: { text, style: 'plain' } }
  if (!(report ?? excerpt ?? cause)?.isCut) return result
  return { ...result, facts: [...(result.facts ?? []), say('fact.cut')], agentText: text }
}

function drawnFromData(data: CardData, text: string, asked: Asked, say: Say): CallResult | undefined {
  const { cause } = data
  if (cause) {
    const files = fileGroupsOf(talliesIn(cause.code === 'nothing-to-read' ? cause.leftOut : []), say)
    return { state: 'failed', causes: sayCause(cause, say), files, agentText: text }
  }
  if (data.report) return { ...answerResult(data.report, text.length, say), agentText: text }
  return data.excerpt && excerptResult(data.excerpt, text, asked, say)
}

function answerResult(report: SavedReport, returned: number, say: Say): CallResult {
  const { answer, model, seconds, sourceChars: source, readChars: read, parts, claims, queries, rows, changes } = report
  const isAllRead = !model || (read >= source && (!rows || rows.read === rows.total))
  return {
    state: 'done',
    notices: noticesOnReport(report, say),
    body: { text: changes && !model ? say('card.noChanges') : answer, style: model || queries ? 'markdown' : 'plain' },
    queries,
    claims,
    files: fileGroupsOf([report.files, ...talliesIn(report.leftOut)], say, isAllRead),
    directory: report.directory,
    facts: [
      ...(model ? [`${model.nickname} (${model.name})`, say('fact.seconds', { seconds: seconds.toFixed(1) })] : []),
      ...(parts && parts.needed > 1 ? [sayParts(parts, say)] : []),
      ...(parts?.folded ? [say('fact.folded', { count: parts.folded })] : []),
      ...(rows ? [say('fact.rows', { read: rows.read, total: rows.total })] : []),
      ...(changes ? [say('fact.changes', changes)] : []),
      ...sourceFacts(report, say),
      say(model ? `fact.read${read < source ? 'Some' : 'All'}` : 'fact.source', { read, source, returned }),
    ],
  }
}

const sayParts = ({ read, needed }: { read: number; needed: number }, say: Say): string =>
  read < needed ? say('fact.someParts', { read, needed }) : say('fact.parts', { count: read })

function excerptResult(report: ExcerptReport, text: string, asked: Asked, say: Say): CallResult {
  const { paging, lineCount, shown } = report
  const rows = text.slice(shown?.start, shown?.end)
  const nothing = say(asked.isOutline ? 'card.noOutline' : 'card.noLines')
  const lines = asked.narrowing.some(({ name }) => name === 'pages') ? 'fact.linesOnPages' : 'fact.lines'
  return {
    state: 'done',
    body: { text: rows || nothing, style: rows ? 'lines' : 'plain' },
    notices: noticesOnSources(report, say),
    files: fileGroupsOf([report.files], say),
    facts: [
      ...(paging ? [say(`fact.${paging.unit}s`, { count: paging.count })] : []),
      ...(lineCount ? [say(lines, { count: lineCount })] : []),
      ...sourceFacts(report, say),
      ...(shown?.hasMore ? [say('fact.more')] : []),
    ],
  }
}

const sourceFacts = ({ files, foundLines, links }: SourceNotes & Pick<SavedReport, 'links'>, say: Say): string[] => [
  ...(files ? [say('fact.files', { count: files.read })] : []),
  ...(links ? [say('fact.links', { read: links.read, total: links.total })] : []),
  ...(links?.elsewhere ? [say('fact.elsewhere', { count: links.elsewhere })] : []),
  ...(foundLines === undefined ? [] : [say('fact.found', { count: foundLines })]),
]
