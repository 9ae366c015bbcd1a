import { describeShare } from '../../common/text.ts'
import type { Claim, Report, SourceNotes, StatusReason, Warning } from '../../tools/report.ts'
import type { Say } from '../words/say.ts'
import { about, sayAttempt, sayGaps, sayLeftOut, saySkipped } from './causes.ts'
import { sayPages, sayPlace, someOf } from './places.ts'

/** Gravest first. */
export const BADGES = ['unverified', 'partial', 'incomplete', 'leftOut', 'ocr', 'warning', 'fallback', 'asIs'] as const

export type Badge = (typeof BADGES)[number]

/** Something that the reader should know before trusting the answer. */
export interface Notice {
  badge: Badge
  sentences: string[]
}

type Remark = [Badge, sentence: string]

export const isDoubtful = ({ verdict }: Claim): boolean => verdict !== 'found' && verdict !== 'calculated'

export function noticesOnReport(report: Report, say: Say): Notice[] {
  const { claims, shortfalls, parts, leftOut, fallback } = report
  const doubtful = claims.filter(isDoubtful).length
  const unread = parts?.unread.map((where) => `${where.source ?? ''} ${sayPlace(where, say)}`.trim()) ?? []
  return gather([
    ...under('unverified', doubtful > 0 ? [say('notice.unverified', { count: doubtful, total: claims.length })] : []),
    ...under('partial', shortfalls.some(isMissedSearch) ? [say('notice.noMatch')] : []),
    ...shortfalls.map((reason) => remarkOnStatusReason(reason, say)),
    ...under('partial', [
      ...(unread.length > 0 ? [say('notice.unread', { places: someOf(unread, Boolean(parts?.moreUnread)) })] : []),
      ...(parts?.failure ? [sayAttempt(parts.failure, say)] : []),
    ]),
    ...under(
      'leftOut',
      leftOut.flatMap((each) => sayLeftOut(each, say)),
    ),
    ...under(
      'fallback',
      fallback.flatMap((attempt) => [say('bare.fallback'), sayAttempt(attempt, say)]),
    ),
    ...remarksOnSources(report, say),
  ])
}

export const noticesOnSources = (notes: SourceNotes, say: Say): Notice[] => gather(remarksOnSources(notes, say))

const isMissedSearch = (reason: StatusReason): boolean =>
  reason.kind === 'parts-unread' && reason.searched && Boolean(reason.basis) && reason.basis !== 'search'

const under = (badge: Badge, sentences: string[]): Remark[] => sentences.map((sentence) => [badge, sentence])

const gather = (remarks: Remark[]): Notice[] =>
  BADGES.map((badge) => ({
    badge,
    sentences: [...new Set(remarks.filter(([own]) => own === badge).map(([, sentence]) => sentence))],
  })).filter(({ sentences }) => sentences.length > 0)

function remarkOnStatusReason(reason: StatusReason, say: Say): Remark {
  switch (reason.kind) {
    case 'short-page':
      return ['asIs', say('bare.asIs')]
    case 'page-hidden':
      return ['partial', say('notice.pageHidden')]
    case 'not-all-searched':
      return ['partial', say('notice.notAllSearched')]
    case 'parts-unread':
      return ['partial', say(`notice.read.${reason.basis ?? 'some'}`, { share: describeShare(reason.share, '<') })]
    case 'input-dropped':
      return ['partial', say('notice.dropped', { taken: reason.reportedTokens, sent: reason.sentTokens })]
    case 'raw-notes':
      return ['incomplete', say('notice.rawNotes')]
    case 'cut-short':
      return ['incomplete', say(`notice.cutShort.${reason.why}`)]
    case 'answer-cut':
      return ['incomplete', say('notice.answerCut', { chars: reason.chars, limit: reason.limit })]
  }
}

function remarksOnSources({ files, ocr = [], warnings }: SourceNotes, say: Say): Remark[] {
  // That a search passed over the files with no match is its purpose.
  const skipped = files && { ...files, leftOut: files.leftOut.filter(({ reason }) => reason !== 'no-match') }
  return [
    ...under('leftOut', [
      ...(skipped ? saySkipped(skipped, say) : []),
      ...(files?.masked ? [say('notice.masked', { count: files.masked })] : []),
    ]),
    ...under('ocr', [
      ...ocr.map(({ source, pages }) => about(source, say('notice.ocr', { pages: sayPages(pages, say) }), say)),
      ...(ocr.some(({ hasMore }) => hasMore) ? [say('notice.ocrLimit')] : []),
    ]),
    ...under(
      'warning',
      warnings.flatMap((warning) => sayWarning(warning, say)),
    ),
  ]
}

function sayWarning(warning: Warning, say: Say): string[] {
  switch (warning.kind) {
    case 'unseen-pages':
      return sayGaps(warning.source, warning.gaps, say)
    case 'guessed-encoding':
      return [about(warning.source, say('notice.encoding', { encoding: warning.encoding }), say)]
    case 'facade':
      return [about(warning.source, say(`notice.facade.${warning.facade}`), say)]
    default:
      return [say(`notice.${warning.kind}`)]
  }
}
