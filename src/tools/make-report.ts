import type { CheckedClaim } from '../checking/check-answer.ts'
import type { Evidence } from '../checking/evidence.ts'
import { type PackedDocument, unpackText } from '../documents/document.ts'
import type { Source } from '../documents/source.ts'
import type { Material } from '../loading/material.ts'
import type { Reading } from '../reading/call.ts'
import type { Settings } from '../settings/fields.ts'
import type { Report, SourceNotes, StatusReason, Warning, Where } from './report.ts'
import type { SqueezeRequest } from './squeeze-request.ts'

export interface Outcome {
  material: Material
  request: SqueezeRequest
  settings: Settings
  reading: Reading
  /** As much of the helper's answer as may be shown. */
  answer: string
  claims: CheckedClaim[] | 'failed'
  seconds: number
}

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

export function answeredReport(outcome: Outcome): Report {
  const { material, request, reading, answer, claims, seconds } = outcome
  const { sources, leftOut, files, chars } = material
  const { helper, parts, skipped } = reading
  const { dropped } = reading.answer
  const nameOf = (index: number): string | undefined =>
    files || sources.length + leftOut.length > 1 ? sources[index]?.label : undefined
  const where = (place: Evidence): Where => ({
    ...place,
    source: nameOf(place.source),
    origin: originOf(sources[place.source] as Source, place),
  })
  const { warnings, ocr } = notesOn(sources.map(({ document }, index) => ({ document, label: nameOf(index) })))
  if (parts?.noNotes) warnings.push({ kind: 'no-notes' })
  return {
    answer,
    seconds,
    model: {
      nickname: helper.setting.nickname,
      name: helper.facts.name,
      thinking: helper.setting.reasoningEffort || undefined,
    },
    sourceChars: chars,
    readChars: Math.round(chars * (parts?.share ?? 1) * (dropped ? dropped.reportedTokens / dropped.sentTokens : 1)),
    shortfalls: [...statusReasonsOf(outcome)],
    leftOut,
    fallback: skipped,
    parts: parts && {
      read: parts.read,
      needed: parts.needed,
      unread: parts.unread.map(where),
      moreUnread: parts.moreUnread,
      folded: parts.folded || undefined,
      failure: parts.failure,
    },
    files,
    foundLines: material.foundLines,
    ocr,
    claims:
      claims === 'failed'
        ? []
        : claims.map((claim) => ('evidence' in claim ? { ...claim, evidence: where(claim.evidence) } : claim)),
    warnings: claims === 'failed' ? [...warnings, { kind: 'check-failed' }] : warnings,
    ignored: request.ignored,
  }
}

function originOf({ label, container, fromWeb, document }: Source, { unit, first }: Evidence): Where['origin'] {
  if (fromWeb) return { url: container ?? label }
  // The lines of a converted file are ours, and would mislead in an editor.
  const hasOwnLines = !container && document.isVerbatim && unit === 'line'
  return { path: container ?? label, line: hasOwnLines ? first : undefined }
}

function* statusReasonsOf({
  material: { sources, files, isSearchIncomplete },
  reading: { answer, parts, limitChars },
  answer: shown,
  request,
  settings,
}: Outcome): Generator<StatusReason> {
  const cutShort = answer.cutShort ?? parts?.notesCut
  // In a folder, an app's index.html is just one of its files.
  if (!files && sources.some(({ document: { hiddenContent } }) => hiddenContent && hiddenContent !== 'data'))
    yield { kind: 'page-hidden' }
  if (isSearchIncomplete) yield { kind: 'not-all-searched' }
  if (parts && parts.share < 1)
    yield { kind: 'parts-unread', share: parts.share, basis: parts.basis, searched: request.search !== undefined }
  if (answer.dropped) yield { kind: 'input-dropped', ...answer.dropped, limitChars }
  if (parts?.uncombined) yield { kind: 'raw-notes', why: parts.uncombined }
  else if (cutShort) yield { kind: 'cut-short', why: cutShort, inNotes: !answer.cutShort }
  if (shown.length < answer.text.length)
    yield { kind: 'answer-cut', chars: answer.text.length, limit: settings.maxAnswerChars }
}

/** A label is left out where there is only one source to speak of. */
export function notesOn(sources: { document: PackedDocument; label?: string }[]): SourceNotes {
  const ocr = sources.flatMap(({ document: { recognised: pages, gaps }, label }) =>
    pages ? { source: label, pages, hasMore: gaps.some(({ why }) => why === 'picture') } : [],
  )
  return {
    warnings: sources.flatMap(({ document, label }) => warningsOn(document, label)).slice(0, MAX_WARNINGS),
    ocr: ocr.length > 0 ? ocr : undefined,
  }
}

const warningsOn = (
  { gaps, hiddenContent, guessedEncoding: encoding }: PackedDocument,
  source: string | undefined,
): Warning[] => [
  ...(gaps.length > 0 ? [{ kind: 'unseen-pages', source, gaps } as const] : []),
  ...(hiddenContent ? [{ kind: 'facade', source, facade: hiddenContent } as const] : []),
  ...(encoding ? [{ kind: 'guessed-encoding', source, encoding } as const] : []),
]
