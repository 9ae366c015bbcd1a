import { literalPattern } from '../../common/literal-pattern.ts'
import { formatCount } from '../../common/text.ts'
import type { Span } from '../../documents/document.ts'
import { countUpTo } from '../../documents/lines.ts'
import { recordsIn } from '../../documents/records.ts'
import type { OpenSource } from '../../documents/source.ts'
import { addSizes, type Size, sizeOf } from '../../models/size.ts'
import { cutSpan } from '../parts/passages.ts'
import { HOLE, type Kind, kindsOf, NUMBER_OR_ID, type Shape } from './log-kinds.ts'
import { describeVaried } from './log-values.ts'
import type { Wanted } from './terms.ts'
import type { Unit } from './units.ts'

/** A remark takes at most this many characters, and this many for each token of the room. */
const MAX_REMARK = { chars: 1000, perToken: 0.3 }
/** Of a kind whose words vary, this many of the rarest wordings are shown besides. */
const RARE_SHAPES = 3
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
  const textOf = (index: number): string => {
    const { start, end } = records[index] as Span
    return text
      .slice(start, Math.min(end, start + KEY_CHARS))
      .replaceAll(HOLE, ' ')
      .trimEnd()
  }
  const kinds = new Map(kindsOf(records.length, textOf).map((kind) => [kind.records[0] as number, kind]))
  const asked = [wanted.question, ...(wanted.search ?? [])].join(' ').toLowerCase()

  const priors = new Map<number, number>()
  const keep = (index: number, prior: number): void => {
    if (index >= 0) priors.set(index, Math.max(prior, priors.get(index) ?? 0))
  }
  for (const [first, { shapes, records: own, severity }] of kinds) {
    const [count, last] = [own.length, own.at(-1) as number]
    const prior = (1 + severity * SEVERITY_WORTH) / (1 + Math.log10(count))
    keep(first, prior)
    for (const shape of shapes.toSorted((a, b) => a.records.length - b.records.length).slice(0, RARE_SHAPES))
      if (shape.records.length <= RARE_COUNT) keep(shape.records[0] as number, prior / 2)
    for (const index of namedRecords(shapes, asked)) keep(index, 0)
    if (severity < 2 || count > RARE_COUNT) continue
    for (let before = 0; before <= RECORDS_BEFORE; before++) keep(last - before, prior / (1 + before))
  }
  for (let back = 1; back <= LAST_RECORDS; back++) keep(records.length - back, 1)
  for (const index of soughtRecords(text, records, wanted)) keep(index, 0)

  return [...priors]
    .sort(([a], [b]) => a - b)
    .map(([index, prior]) => {
      const record = records[index] as Span
      const kind = kinds.get(index)
      const passages = cutSpan(view, source, record, room)
      const closing = passages.at(-1)
      if (closing && kind && kind.records.length > 1) {
        const lastLine = lines.lineAt((records[kind.records.at(-1) as number] as Span).start)
        closing.remark = remarkOn(kind, describeVaried(kind, textOf), lastLine, room)
        closing.size = addSizes(closing.size, sizeOf(closing.remark))
        closing.standsFor = kind.records.length
      }
      return { passages, text: text.slice(record.start, record.end), prior, isFragment: false }
    })
}

function remarkOn({ records }: Kind, varied: string[], lastLine: number, room: Size): string {
  let left = Math.min(MAX_REMARK.chars, Math.min(room.tokens, room.chars) * MAX_REMARK.perToken)
  const fitting = varied.filter(({ length }) => {
    if (length > left) return false
    left -= length
    return true
  })
  const parts = [...fitting, ...(fitting.length < varied.length ? ['parts that are not listed'] : [])]
  const differences =
    parts.length > 0
      ? `. The values above are one record's. What varies (in how many records): ${parts.join('; ')}`
      : ''
  return `[${formatCount(records.length)} like this, the last at line ${lastLine}${differences}]\n`
}

/** Folding hides words that vary, so the records with one that is asked about stand for themselves. */
function namedRecords(shapes: Shape[], asked: string): number[] {
  const varied = [...(shapes[0] as Shape).words.keys()].filter((place) =>
    shapes.some(({ words }) => words[place] !== shapes[0]?.words[place]),
  )
  const askedWords = new Set(varied.length > 0 ? asked.split(/[^\p{L}\p{N}_]/u) : [])
  // A word in another script, or with a hyphen or a dot in it, is not set apart by that split.
  const isAsked = (word: string): boolean => (/\W/.test(word) ? asked.includes(word) : askedWords.has(word))
  return shapes
    .filter(({ words }) => varied.some((place) => isAsked((words[place] as string).toLowerCase())))
    .slice(0, MAX_SOUGHT_RECORDS)
    .flatMap(({ records }) => (records.length > MAX_SOUGHT_RECORDS ? records.slice(0, 1) : records))
}

/** Folding hides numbers and ids, so the records that hold one that is asked about are found first. */
function* soughtRecords(text: string, records: Span[], { question, search = [] }: Wanted): Generator<number> {
  const starts = records.map(({ start }) => start)
  for (const sought of new Set([...search, ...([question, ...search].join(' ').match(NUMBER_OR_ID) ?? [])])) {
    const found = new Set<number>()
    for (const { index } of text.matchAll(literalPattern([sought], { anySpace: true }))) {
      const at = countUpTo(starts, index) - 1
      if (index < (records[at]?.end ?? 0) && found.add(at).size > MAX_SOUGHT_RECORDS) break
    }
    if (found.size <= MAX_SOUGHT_RECORDS || search.includes(sought)) yield* found
  }
}
