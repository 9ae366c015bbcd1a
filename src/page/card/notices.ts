import { describeShare } from '../../common/text.ts'
import {
  isContradicted,
  isDoubtful,
  type SavedReport,
  type SourceNotes,
  type StatusReason,
  type Warning,
} from '../../tools/report.ts'
import type { Say } from '../words/say.ts'
import { about, sayAttempt, sayGaps, sayLeftOut, saySkipped } from './causes.ts'
import { sayPages, sayPlace, someOf, sourceAt } from './places.ts'

/** Gravest first. */
const BADGES = ['unverified', 'partial', 'incomplete', 'leftOut', 'ocr', 'warning', 'fallback', 'asIs'] as const

type Badge = (typeof BADGES)[number]

/** Something that the reader should know before trusting the answer. */
export interface Notice {
  badge: Badge
  sentences: string[]
}

type Remark = [Badge, sentence: string]

export function noticesOnReport(report: SavedReport, say: Say): Notice[] {
  const { claims, shortfalls, parts, leftOut, fallback, rows } = report
  const doubtful = claims.filter((claim) => isDoubtful(claim) && !isContradicted(claim)).length
  const unread = parts?.unread.map((where) => `${sourceAt(where) ?? ''} ${sayPlace(where, say)}`.trim()) ?? []
  return groupByBadge([
    ...withBadge(
      'unverified',
      doubtful > 0 ? [say('notice.unverified', { count: doubtful, total: claims.length })] : [],
    ),
    ...withBadge('partial', shortfalls.some(isMissedSearch) ? [say('notice.noMatch')] : []),
    ...shortfalls.map((reason) => remarkOnStatusReason(reason, say)),
    ...withBadge('partial', [
      ...(unread.length > 0 ? [say('notice.unread', { places: someOf(unread, Boolean(parts?.moreUnread)) })] : []),
      ...(rows?.searched.length ? [say('notice.rowsSearched', { names: someOf(rows.searched) })] : []),
      ...(rows?.failed ?? []).map(({ name, why }) =>
        about(name, why === 'no-form' ? say('notice.noForm') : sayAttempt(why, say), say),
      ),
      ...(parts?.failure ? [sayAttempt(parts.failure, say)] : []),
    ]),
    ...withBadge(
      'leftOut',
      leftOut.flatMap((each) => sayLeftOut(each, say)),
    ),
    ...withBadge(
      'fallback',
      fallback.flatMap((attempt) => [say('notice.fallback'), sayAttempt(attempt, say)]),
    ),
    ...withBadge(
      'warning',
      (report.queries ?? [])
        .flatMap(({ tables }) => tables.flatMap(({ doubts }) => doubts))
        .map(({ name, doubt }) => say(`query.${doubt.kind}`, { name, ...doubt })),
    ),
    ...withBadge(
      'leftOut',
      (report.links?.unread ?? []).map(({ reason, count }) => say(`links.${reason}`, { count })),
    ),
    ...withBadge('warning', report.suggestsFollow ? [say('links.notFollowed')] : []),
    ...withBadge('warning', report.ignored?.find ? [say('notice.findIgnored')] : []),
    ...remarksOnSources(report, say),
  ])
}

export const noticesOnSources = (notes: SourceNotes, say: Say): Notice[] => groupByBadge(remarksOnSources(notes, say))

const isMissedSearch = (reason: StatusReason): boolean =>
  reason.kind === 'parts-unread' && reason.searched && Boolean(reason.basis) && reason.basis !== 'search'

const withBadge = (badge: Badge, sentences: string[]): Remark[] => sentences.map((sentence) => [badge, sentence])

const groupByBadge = (remarks: Remark[]): Notice[] =>
  BADGES.map((badge) => ({
    badge,
    sentences: [...new Set(remarks.filter(([own]) => own === badge).map(([, sentence]) => sentence))],
  })).filter(({ sentences }) => sentences.length > 0)

function remarkOnStatusReason(reason: StatusReason, say: Say): Remark {
  switch (reason.kind) {
    case 'short-page':
      return ['asIs', say('notice.asIs')]
    case 'page-hidden':
      return ['partial', say('notice.pageHidden')]
    case 'not-all-searched':
      return ['partial', say('notice.notAllSearched')]
    case 'rows-incomplete':
      return ['partial', say('notice.rowsIncomplete')]
    case 'some-rows':
      return ['partial', say('notice.someRows')]
    case 'only-queries':
      return ['incomplete', say('notice.onlyQueries')]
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
  // A search is meant to skip files with no match, so those earn no badge.
  const skipped = files && { ...files, leftOut: files.leftOut.filter(({ reason }) => reason !== 'no-match') }
  return [
    ...withBadge('leftOut', [
      ...(skipped ? saySkipped(skipped, say) : []),
      ...(files?.setAside ? [say('skipped.setAside', { count: files.setAside })] : []),
      ...(files?.masked ? [say('notice.masked', { count: files.masked })] : []),
    ]),
    ...withBadge('ocr', [
      ...ocr.map(({ source, pages, pictures: count }) =>
        about(
          source,
          count ? say('notice.ocrPictures', { count }) : say('notice.ocr', { pages: sayPages(pages, say) }),
          say,
        ),
      ),
      ...(ocr.some(({ hasMore }) => hasMore) ? [say('notice.ocrLimit')] : []),
    ]),
    ...withBadge(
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
    case 'undecoded':
    case 'unread-pictures':
      return [about(warning.source, say(`notice.${warning.kind}`, { count: warning.count }), say)]
    case 'facade':
      return [about(warning.source, say(`notice.facade.${warning.facade}`), say)]
    default:
      return [say(`notice.${warning.kind}`)]
  }
}
