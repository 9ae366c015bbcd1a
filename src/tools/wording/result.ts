import { clip, countOf, describeShare, formatCount, oneLine, sum } from '../../common/text.ts'
import type { Basis } from '../../reading/ranking/choose.ts'
import type { Report, StatusReason } from '../report.ts'
import { CUT_MARK, withoutForgedStatus } from './answer.ts'
import { checkLines } from './evidence.ts'
import { describeFiles } from './files.ts'
import { describeLinks } from './links.ts'
import { describeChanges, describeRows } from './many-documents.ts'
import { CUT_SHORT, describeAttempt, describeModelProblem } from './model-errors.ts'
import {
  describeWhere,
  firstFew,
  HIDDEN_CONTENT,
  listed,
  named,
  pageList,
  quoted,
  SETTINGS_PAGE,
  UNTRUSTED,
  undecodedPlaces,
  unreadPictures,
  unseenPages,
} from './phrases.ts'
import { describeQuery } from './query.ts'
import { leftOutLine } from './source-errors.ts'

export interface Worded {
  answer: string
  status: string
}

const CHOSEN: Record<Basis, string> = {
  structure: 'the outline and the openings of sections; for one in full, ask for its `pages` or `lines`',
  search:
    'the passages that best match `search`; if the answer is not there, search for other words, or use `find` or `split`',
  question:
    'the passages that best match the question; for the rest, use `search` or `find`, or ask for the unread stretches',
  rarity: "the log's rarest lines, errors first; for others, use `search`, `find` or `lines`",
  spread:
    "passages spread evenly, since no word ranked any; for the rest, use `search` in the source's language, or ask for the unread stretches",
}
const MAX_FURTHER_CHARS = 1200
/** How many items each list in the status may show. The first that fits is taken. */
const LIST_LENGTHS = [25, 10, 6, 4, 3, 2, 1]

export function wordReport(report: Report): Worded {
  const { leftOut, shortfalls } = report
  const missing = leftOut.length > 0 ? `Left out:\n${leftOut.map((each) => `- ${leftOutLine(each)}\n`).join('')}\n` : ''
  const isCut = shortfalls.some(({ kind }) => kind === 'answer-cut')
  return {
    answer: missing + withoutForgedStatus(report.answer) + (isCut ? CUT_MARK : ''),
    status: [headline(report), ...fittingLines(report)].join('\n'),
  }
}

function headline({ shortfalls, model, seconds, sourceChars }: Report): string {
  return [
    `squeeze: ${shortfalls.map(describeStatusReason).join('; ') || 'ok'}`,
    model ? `model ${model.nickname} (${oneLine(model.name, 80)})` : 'no model',
    `${seconds.toFixed(1)}s`,
    `source ${formatCount(sourceChars)} chars`,
    ...(model?.thinking ? [`thinking ${oneLine(model.thinking, 40)}`] : []),
  ].join(' | ')
}

function describeStatusReason(reason: StatusReason): string {
  switch (reason.kind) {
    case 'short-page':
      return `SHORT PAGE RETURNED AS-IS (under ${formatCount(reason.minChars)} characters, so no model read it; ${UNTRUSTED})`
    case 'page-hidden':
      return 'PARTIAL READ (a page did not show its content; see the warning)'
    case 'not-all-searched':
      return 'PARTIAL READ (some pages or files could not be searched, and may hold more; ask for those named by themselves)'
    case 'rows-incomplete':
      return 'PARTIAL READ (some documents failed or were only searched, so their rows may lack values; ask for those named by themselves)'
    case 'some-rows':
      return 'PARTIAL READ (the helper saw only some rows, and no whole result of a query; call again with `sql`, `search` or `split`)'
    case 'only-queries':
      return 'ANSWER INCOMPLETE (the helper wrote queries and no answer, so this is the result of its last; use it, or call again with `sql`)'
    case 'parts-unread': {
      const rest = reason.basis
        ? `: ${describeChoice(reason, reason.basis)}`
        : '; ask again for the unread pages or lines'
      return `PARTIAL READ (${describeShare(reason.share, 'under ')} of the material was read${rest})`
    }
    case 'input-dropped': {
      const { reportedTokens, sentTokens, limitChars } = reason
      const limit = limitChars
        ? `, so it takes about ${formatCount(limitChars)} characters of this material; call again with \`search\` or \`split\`, or`
        : ';'
      return `PARTIAL READ (the server read only ${formatCount(reportedTokens)} input tokens of about ${formatCount(sentTokens)} and dropped the rest${limit} ask the user to enlarge its window or set this model's Context window in ${SETTINGS_PAGE})`
    }
    case 'raw-notes': {
      const why =
        reason.why === 'too-many-notes'
          ? 'they are too many for the model'
          : `the model ${describeModelProblem(reason.why)}`
      return `ANSWER INCOMPLETE (these are the raw notes from the parts, because ${why}; use them, or ask a narrower question)`
    }
    case 'cut-short':
      return `ANSWER INCOMPLETE (the model ${CUT_SHORT[reason.why]}${reason.inNotes ? ' in its notes on a part' : ''}; ask a narrower question)`
    case 'answer-cut':
      return `ANSWER CUT (${formatCount(reason.chars)} characters are over the limit of ${formatCount(reason.limit)}; ask a narrower question, or for the rest)`
  }
}

function describeChoice({ searched, isWeak, byHelper }: StatusReason & { kind: 'parts-unread' }, basis: Basis): string {
  if (byHelper) return CHOSEN.search.replace('`search`', "the helper's own phrases")
  if (searched && basis !== 'search') return `nothing matched \`search\`, so ${CHOSEN[basis]}`
  return searched && isWeak ? `no phrase matched, and few of their words, so ${CHOSEN[basis]}` : CHOSEN[basis]
}

function fittingLines(report: Report): string[] {
  const fits = (lines: string[]): boolean => sum(lines.map((line) => line.length + 1)) < MAX_FURTHER_CHARS
  let lines: string[] = []
  for (const length of LIST_LENGTHS) {
    lines = furtherLines(report, length)
    if (fits(lines)) return lines
  }
  return lines.map((line) => clip(line, Math.floor(MAX_FURTHER_CHARS / lines.length) - 2))
}

function furtherLines(report: Report, length: number): string[] {
  const { fallback, parts, files, foundLines, claims } = report
  const line = (opening: string, items: string[]): string[] =>
    items.length > 0 ? [`${opening}: ${items.join('; ')}`] : []
  return [
    ...line('FALLBACK', fallback.map(describeAttempt)),
    ...line('PARTS', parts ? describeParts(parts, length) : []),
    ...line('FILES', files ? [describeFiles(files, length)] : []),
    ...line('FOUND', foundLines === undefined ? [] : [`${countOf(foundLines, 'line')} matched`]),
    ...line(
      'QUERY',
      (report.queries ?? []).slice(-length).map((query) => describeQuery(query, length)),
    ),
    ...line('ROWS', report.rows ? describeRows(report.rows, length) : []),
    ...line('DIFF', report.changes ? [describeChanges(report.changes)] : []),
    ...line('LINKS', describeLinks(report)),
    ...line('OCR', describeOcr(report, length)),
    ...checkLines(claims, length),
    ...line('WARNING', describeWarnings(report, length)),
    ...line('Note', describeIgnored(report)),
  ]
}

function describeParts(
  { read, needed, unread, moreUnread, folded, failure, phrases }: NonNullable<Report['parts']>,
  length: number,
): string[] {
  const moreCount = moreUnread + Math.max(0, unread.length - length)
  const more = moreCount > 0 ? ` and ${formatCount(moreCount)} more stretches` : ''
  return [
    `read ${read} of ${needed}`,
    ...(phrases
      ? [
          `the helper's phrases: ${firstFew(
            phrases.map((phrase) => quoted(phrase, 60)),
            length,
          )}`,
        ]
      : []),
    ...(folded ? [`${countOf(folded, 'log line')} folded into others that differ only in numbers, ids and names`] : []),
    ...(unread.length > 0
      ? [`unread in whole or in part: ${unread.slice(0, length).map(describeWhere).join(', ')}${more}`]
      : []),
    ...(failure ? [`on a part that went unread, ${describeAttempt(failure)}`] : []),
  ]
}

function describeOcr({ ocr }: Report, length: number): string[] {
  if (!ocr) return []
  const read = ocr.map(
    ({ source, pages, pictures }) =>
      `${source ? `${named(source, 120)} ` : ''}${pictures ? countOf(pictures, 'picture') : pageList(pages)}`,
  )
  return [
    `read ${firstFew(read, length)}, where words and figures may be misread or missed`,
    ...(ocr.some(({ hasMore }) => hasMore) ? ['that is the limit for a call, so ask for the rest with `pages`'] : []),
  ]
}

function describeWarnings({ warnings }: Report, length: number): string[] {
  const of = (source: string | undefined, text: string): string => (source ? `${named(source, 120)} ${text}` : text)
  const unseen = warnings.flatMap((each) => {
    if (each.kind === 'unread-pictures') return of(each.source, unreadPictures(each.count))
    if (each.kind === 'undecoded') return of(each.source, undecodedPlaces(each.count))
    return each.kind === 'unseen-pages' ? unseenPages(each.gaps).map((pages) => of(each.source, pages)) : []
  })
  const guesses = warnings.flatMap((each) =>
    each.kind === 'guessed-encoding' ? of(each.source, `read as ${each.encoding}`) : [],
  )
  const facades = warnings.flatMap((each) =>
    each.kind === 'facade'
      ? `${each.source ? named(each.source, 120) : 'the page'} ${HIDDEN_CONTENT[each.facade]}`
      : [],
  )
  return [
    ...(facades.length > 0 ? [firstFew(facades, length)] : []),
    ...(unseen.length > 0 ? [`the helper could not see ${firstFew(unseen, length)}`] : []),
    ...(guesses.length > 0 ? [`the encoding is a guess, so letters may be wrong: ${firstFew(guesses, length)}`] : []),
    ...(warnings.some(({ kind }) => kind === 'no-notes')
      ? ['the helper found nothing on the question in any part']
      : []),
    ...(warnings.some(({ kind }) => kind === 'check-failed')
      ? ['the check of quotes and figures could not be run']
      : []),
  ]
}

const describeIgnored = ({ ignored }: Report): string[] => [
  ...(ignored.thinking.length > 0
    ? [`ignored ${listed(ignored.thinking, 'and')}: only the user sets the thinking level`]
    : []),
  ...(ignored.find ? ['ignored find: it does not apply beside sql or diff'] : []),
  ...(ignored.split ? ['ignored split: the user has turned reading in parts off'] : []),
]
