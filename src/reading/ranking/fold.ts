import { literalPattern } from '../../common/literal-pattern.ts'
import { formatCount } from '../../common/text.ts'
import type { Span } from '../../documents/document.ts'
import { countUpTo } from '../../documents/lines.ts'
import { recordsIn } from '../../documents/records.ts'
import { severityOf } from '../../documents/severity.ts'
import type { OpenSource } from '../../documents/source.ts'
import { addSizes, type Size, sizeOf } from '../../models/size.ts'
import { cutSpan } from '../parts/passages.ts'
import type { Wanted } from './terms.ts'
import type { Unit } from './units.ts'

interface Kind {
  first: number
  last: number
  count: number
  severity: number
}

/** A word with a digit in it, or a run of them as in a time, an address or a UUID. */
const NUMBER_OR_ID = /\b[a-z_]*\d[\w.:-]*/gi
const LETTER_ID = /\b[a-f]{4,}-?(?=#)|\b[a-f]{6,}\b/g
/** A number that tells what happened, and so keeps two lines apart. */
const FAILED_STATUS = /(?:status\W{1,3}|" |\b(?:GET|POST|PUT|PATCH|DELETE) \S{1,200} )([45]\d\d)\b/
const KEY_CHARS = 1000
/** An error that is seen no more often than this is an event, and what led up to it is shown unfolded. */
const RARE_COUNT = 3
const RECORDS_BEFORE = 3
const LAST_RECORDS = 3
/** A word that stands in more records than this picks out none. */
const MAX_SOUGHT_RECORDS = 200
/** Set so that one fatal error outranks a record that merely shares a word or two with the question. */
const SEVERITY_WORTH = 5

/** A log's records, with the first of each kind standing for the others. Those that are asked about stand for themselves. */
export function foldLog({ view, spans }: OpenSource, source: number, room: Size, wanted: Wanted): Unit[] {
  const { text, lines } = view
  const records = spans.flatMap((span) => [...recordsIn(view, span)])
  const kinds = new Map<string, Kind>()
  const kindOf = records.map(({ start, end }, index) => {
    const record = text.slice(start, Math.min(end, start + KEY_CHARS))
    const status = FAILED_STATUS.exec(record)?.[1] ?? ''
    const key =
      status +
      record
        .replace(NUMBER_OR_ID, '#')
        .replace(LETTER_ID, '#')
        .replace(/#[#\s-]*/g, '#')
    const kind = kinds.get(key) ?? {
      first: index,
      last: index,
      count: 0,
      severity: Math.max(severityOf(record), status.startsWith('5') ? 2 : 0),
    }
    kinds.set(key, Object.assign(kind, { last: index, count: kind.count + 1 }))
    return kind
  })

  const priors = new Map<number, number>()
  const keep = (index: number, prior: number): void => {
    if (index >= 0) priors.set(index, Math.max(prior, priors.get(index) ?? 0))
  }
  for (const { first, last, count, severity } of kinds.values()) {
    const prior = (1 + severity * SEVERITY_WORTH) / (1 + Math.log10(count))
    keep(first, prior)
    if (severity < 2 || count > RARE_COUNT) continue
    for (let before = 0; before <= RECORDS_BEFORE; before++) keep(last - before, prior / (1 + before))
  }
  for (let back = 1; back <= LAST_RECORDS; back++) keep(records.length - back, 1)
  for (const index of soughtRecords(text, records, wanted)) keep(index, 0)

  return [...priors]
    .sort(([a], [b]) => a - b)
    .map(([index, prior]) => {
      const record = records[index] as Span
      const { first, last, count } = kindOf[index] as Kind
      const passages = cutSpan(view, source, record, room)
      const closing = passages.at(-1)
      if (closing && index === first && count > 1) {
        closing.remark = `[${formatCount(count)} like this, with other numbers and ids; the last at line ${lines.lineAt((records[last] as Span).start)}]\n`
        closing.size = addSizes(closing.size, sizeOf(closing.remark))
        closing.standsFor = count
      }
      return { passages, text: text.slice(record.start, record.end), prior, isFragment: false }
    })
}

/** Folding hides numbers and ids, so the records that hold one that is asked about are found first. */
function* soughtRecords(text: string, records: Span[], { question, search = [] }: Wanted): Generator<number> {
  const starts = records.map(({ start }) => start)
  for (const sought of new Set([
    ...search,
    ...([question, ...search].join(' ').match(NUMBER_OR_ID) ?? []).map((word) => word.replace(/[.:-]$/, '')),
  ])) {
    const found = new Set<number>()
    for (const { index } of text.matchAll(literalPattern([sought], { anySpace: true }))) {
      const at = countUpTo(starts, index) - 1
      if (index < (records[at]?.end ?? 0) && found.add(at).size > MAX_SOUGHT_RECORDS) break
    }
    if (found.size <= MAX_SOUGHT_RECORDS || search.includes(sought)) yield* found
  }
}
