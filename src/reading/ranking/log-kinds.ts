import { sum } from '../../common/text.ts'
import { severityOf } from '../../documents/severity.ts'

/** Records that differ only in numbers and ids. */
export interface Shape {
  /** Its words, with `HOLE` where a number or an id stood. */
  words: string[]
  records: number[]
}

/** Shapes that differ only in words that are values, such as user names. */
export interface Kind {
  shapes: Shape[]
  /** In order. */
  records: number[]
  severity: number
}

export const HOLE = '\0'
/** An address without its port, a word with a digit in it or a run of them as in a time or a UUID, or a hash. */
export const NUMBER_OR_ID = /\b(?:\d{1,3}(?:\.\d{1,3}){3}(?=:)|(?:[a-f]{8}-)?[a-z_]*\d(?:[\w.:-]*\w)?|[a-f]{6,}\b)/gi
/** Chinese and Japanese put no space between a word and a value. */
const WORD =
  /[\u3040-\u30ff\u3400-\u9fff]+|[\w\0\u00c0-\u1fff\uac00-\ud7af](?:[\w\0\u00c0-\u1fff\uac00-\ud7af.@-]{0,200}[\w\0\u00c0-\u1fff\uac00-\ud7af])?/g
/** A number that tells what happened, and so keeps two lines apart. */
const FAILED_STATUS = /(?:status\W{1,3}|" |\b(?:GET|POST|PUT|PATCH|DELETE) \S{1,200} )([45]\d\d)\b/
/** A word is a value where this many stand in one place, in this many records. Fewer are events of their own. */
const MIN_VARIED = { words: 4, records: 30 }
/** With fewer words in common, two records are not the same message. */
const MIN_SHARED_WORDS = 3
/** Where this many words stand in one place, one word less in common will do. */
const MANY_WORDS = 20
/** Without spaces, a run this long is a message and no name. */
const SENTENCE = /^[\u3040-\u30ff\u3400-\u9fff]{5}/
/** Bounds the work on records of free text, in which every word differs. */
const MAX_PLACES_TRIED = 6

/** Sorts records, which are known by their index, into kinds. */
export function kindsOf(count: number, textOf: (record: number) => string): Kind[] {
  const byShape = new Map<string, number[]>()
  for (let index = 0; index < count; index++) {
    const text = textOf(index)
    const key = `${FAILED_STATUS.exec(text)?.[1] ?? '---'}${text.replace(NUMBER_OR_ID, HOLE)}`
    const records = byShape.get(key)
    if (records) records.push(index)
    else byShape.set(key, [index])
  }
  const byLayout = new Map<string, Kind[]>()
  for (const [key, records] of byShape) {
    const [status, text] = [key.slice(0, 3), key.slice(3)]
    const severity = Math.max(severityOf(textOf(records[0] as number)), status.startsWith('5') ? 2 : 0)
    const layout = `${status}${severity}${text.replace(WORD, 'w').replace(/\s/g, '')}`
    const kinds = byLayout.get(layout) ?? []
    kinds.push({ shapes: [{ words: text.match(WORD) ?? [], records }], records, severity })
    byLayout.set(layout, kinds)
  }
  return [...byLayout.values()].flatMap(joinVaried)
}

/** A kind while it is being joined. A place whose word varies is empty. */
type Draft = { kind: Kind; words: string[] }

/** Joins kinds of one layout that differ in one word, the most varied place first. */
function joinVaried(kinds: Kind[]): Kind[] {
  let drafts = kinds.map((kind): Draft => ({ kind, words: (kind.shapes[0] as Shape).words }))
  const places = (drafts[0] as Draft).words
    .map((_, place) => ({ place, variety: new Set(drafts.map(({ words }) => words[place])).size }))
    .filter(({ variety }) => variety >= MIN_VARIED.words)
    .sort((a, b) => b.variety - a.variety)
  // Padding alone, as in "Dec  9" and "Dec 10", makes no other kind.
  drafts = [...Map.groupBy(drafts, ({ words }) => words.join(' ')).values()].map((same) =>
    join(same, (same[0] as Draft).words),
  )
  for (const { place } of places.slice(0, MAX_PLACES_TRIED)) {
    drafts = [...Map.groupBy(drafts, ({ words }) => words.with(place, '').join(' ')).values()].flatMap((alike) => {
      if (alike.length < MIN_VARIED.words) return alike
      const words = (alike[0] as Draft).words.with(place, '')
      const isValue =
        sum(alike.map(({ kind }) => kind.records.length)) >= MIN_VARIED.records &&
        words.filter((word) => word && !word.includes(HOLE)).length >=
          MIN_SHARED_WORDS - Number(alike.length >= MANY_WORDS) &&
        !alike.some((draft) => SENTENCE.test(draft.words[place] as string))
      return isValue ? join(alike, words) : alike
    })
  }
  return drafts.map(({ kind }) => kind)
}

function join(drafts: Draft[], words: string[]): Draft {
  const first = drafts[0] as Draft
  if (drafts.length === 1) return first
  const shapes = drafts.flatMap(({ kind }) => kind.shapes)
  const records = shapes.flatMap((shape) => shape.records).sort((a, b) => a - b)
  return { kind: { shapes, records, severity: first.kind.severity }, words }
}
