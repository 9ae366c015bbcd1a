import type { Evidence } from '../checking/evidence.ts'
import { sum } from '../common/text.ts'
import { type PackedDocument, unpackText } from '../documents/document.ts'
import type { Source } from '../documents/source.ts'
import type { Material } from '../loading/material.ts'
import type { Query } from '../reading/call.ts'
import { SECTION_NAMES } from '../reading/query-prompt.ts'
import type { Settings } from '../settings/fields.ts'
import type { Answered, Call } from './answering/ask-helper.ts'
import type { QueryReport, Report, SourceNotes, StatusReason, Warning, Where } from './report.ts'
import type { SqueezeRequest } from './squeeze-request.ts'

/** A folder of scans must not fill the conversation's log with one warning for each. */
const MAX_WARNINGS = 50

export function shortPageReport(
  page: PackedDocument,
  { ignored }: SqueezeRequest,
  { minPageChars }: Settings,
  seconds: number,
): Report {
  return {
    answer: unpackText(page.utf8),
    seconds,
    sourceChars: page.chars,
    readChars: page.chars,
    shortfalls: [{ kind: 'short-page', minChars: minPageChars }],
    leftOut: [],
    fallback: [],
    claims: [],
    ...notesOn([{ document: page }]),
    ignored,
  }
}

export function answeredReport(call: Call, material: Material, answered: Answered, seconds: number): Report {
  const { answer, reading, sources, claims, queries, rows, changes } = answered
  const { leftOut, files } = material
  const chars = reading?.chars ?? material.chars
  const { helper, parts, skipped = [] } = reading ?? {}
  const dropped = reading?.answer.dropped
  const hasSeveral = files || rows || material.sources.length + leftOut.length > 1
  const nameOf = ({ label, isDerived }: Source): string | undefined => (hasSeveral || isDerived ? label : undefined)
  const where = (place: Evidence, among = sources): Where => {
    const source = among[place.source] as Source
    return { ...place, source: nameOf(source), origin: originOf(source, place), derived: derivedKindOf(source) }
  }
  const isSampleOnly = reading?.queryTrouble === 'some-rows' && !queries?.length
  const readChars = isSampleOnly ? sum(sources.map(({ document }) => document.chars)) : chars * (parts?.share ?? 1)
  const { warnings, ocr } = notesOn(material.sources.map((source) => ({ ...source, label: nameOf(source) })))
  if (parts?.noNotes) warnings.push({ kind: 'no-notes' })
  return {
    answer,
    seconds,
    model: helper && {
      nickname: helper.setting.nickname,
      name: helper.facts.name,
      thinking: helper.setting.reasoningEffort || undefined,
    },
    sourceChars: chars,
    readChars: Math.round(
      (answered.readChars ?? readChars) * (dropped ? dropped.reportedTokens / dropped.sentTokens : 1),
    ),
    shortfalls: [...statusReasonsOf(call, material, answered)],
    leftOut,
    fallback: skipped,
    parts: parts && {
      read: parts.read,
      needed: parts.needed,
      unread: parts.unread.map((place) => where(place, reading?.sources)),
      moreUnread: parts.moreUnread,
      folded: parts.folded || undefined,
      failure: parts.failure,
      phrases: parts.phrases?.length ? parts.phrases : undefined,
    },
    files,
    foundLines: material.foundLines,
    ocr,
    rows,
    changes,
    queries: queries?.length ? queries.map(queryReport) : undefined,
    claims:
      claims === 'failed'
        ? []
        : claims.map((claim) => ('evidence' in claim ? { ...claim, evidence: where(claim.evidence) } : claim)),
    warnings: claims === 'failed' ? [...warnings, { kind: 'check-failed' }] : warnings,
    ignored: call.request.ignored,
  }
}

/** Without the columns' sample values, which are the source's. */
const queryReport = ({ sql, result: { rowCount, used } }: Query): QueryReport => ({
  sql,
  rowCount,
  tables: used.map(({ names: [name = ''], rowCount, leftOut, keptTotals, columns }) => ({
    keptTotals,
    name,
    rowCount,
    leftOut,
    doubts: columns.flatMap(({ name, doubt }) => (doubt ? { name, doubt } : [])),
  })),
})

function derivedKindOf({ label, isDerived }: Source): Where['derived'] {
  if (!isDerived) return undefined
  if (label === SECTION_NAMES.result) return 'result'
  return label === SECTION_NAMES.sample ? 'sample' : 'changes'
}

function originOf(
  { label, path, container, fromWeb, isDerived, document }: Source,
  { unit, first }: Evidence,
): Where['origin'] {
  if (isDerived) return undefined
  if (fromWeb) return { url: path ?? container ?? label }
  // The lines of a converted file are ours, and would mislead in an editor.
  const hasOwnLines = !container && document.isVerbatim && unit === 'line'
  return { path: path ?? container ?? label, line: hasOwnLines ? first : undefined }
}

function* statusReasonsOf(
  { request, settings }: Call,
  { sources, files, hasLoss, leftOut }: Material,
  { reading, answer, fullChars, queries, rows }: Answered,
): Generator<StatusReason> {
  const { parts, limitChars, queryTrouble } = reading ?? {}
  const { dropped, cutShort: answerCutShort } = reading?.answer ?? {}
  const cutShort = answerCutShort ?? parts?.notesCut
  // These speak of all of the material, so what they missed makes their answer short.
  const addsUp = Boolean(queries?.length || rows)
  const isSearch = addsUp || request.diff || request.filter.find !== undefined || request.search !== undefined
  const lacksSource =
    addsUp && leftOut.some(({ problem }) => problem.code !== 'no-match' && problem.code !== 'named-twice')
  // In a folder, an app's index.html is just one of its files.
  if (!files && sources.some(({ document: { hiddenContent } }) => hiddenContent && hiddenContent !== 'data'))
    yield { kind: 'page-hidden' }
  if ((isSearch && hasLoss) || lacksSource) yield { kind: 'not-all-searched' }
  if (rows && (rows.read < rows.total || rows.searched.length > 0)) yield { kind: 'rows-incomplete' }
  if (queryTrouble) yield { kind: queryTrouble }
  if (parts && parts.share < 1)
    yield {
      kind: 'parts-unread',
      share: parts.share,
      basis: parts.basis,
      searched: request.search !== undefined,
      isWeak: parts.isWeak || undefined,
      byHelper: parts.isByHelper || undefined,
    }
  if (dropped) yield { kind: 'input-dropped', ...dropped, limitChars }
  if (parts?.uncombined) yield { kind: 'raw-notes', why: parts.uncombined }
  else if (cutShort) yield { kind: 'cut-short', why: cutShort, inNotes: !answerCutShort }
  if (answer.length < fullChars) yield { kind: 'answer-cut', chars: fullChars, limit: settings.maxAnswerChars }
}

/** A label is left out where there is only one source to speak of. */
export function notesOn(sources: { document: PackedDocument; label?: string }[]): SourceNotes {
  const ocr = sources.flatMap(({ document: { recognised: pages, gaps, pictures }, label }) => {
    if (pages) return { source: label, pages, hasMore: gaps.some(({ why }) => why === 'picture') }
    return pictures?.read ? { source: label, pages: [], hasMore: false, pictures: pictures.read } : []
  })
  return {
    warnings: sources.flatMap(({ document, label }) => warningsOn(document, label)).slice(0, MAX_WARNINGS),
    ocr: ocr.length > 0 ? ocr : undefined,
  }
}

const warningsOn = (
  { gaps, hiddenContent, guessedEncoding: encoding, undecoded, pictures }: PackedDocument,
  source: string | undefined,
): Warning[] => [
  ...(gaps.length > 0 ? [{ kind: 'unseen-pages', source, gaps } as const] : []),
  ...(hiddenContent ? [{ kind: 'facade', source, facade: hiddenContent } as const] : []),
  ...(pictures?.unread ? [{ kind: 'unread-pictures', source, count: pictures.unread } as const] : []),
  ...(undecoded ? [{ kind: 'undecoded', source, count: undecoded } as const] : []),
  ...(encoding ? [{ kind: 'guessed-encoding', source, encoding } as const] : []),
]
