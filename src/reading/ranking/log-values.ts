import { clip, formatCount } from '../../common/text.ts'
import { HOLE, type Kind, NUMBER_OR_ID, type Shape } from './log-kinds.ts'

/** No more different values than this are held for one place. */
const MAX_HELD = 5000
/** Up to `all` different values are all listed, and of more only the commonest. */
const LISTED = { all: 10, commonest: 5 }
const MAX_VALUE_CHARS = 60
const TIME = /\d\d:\d\d:\d\d|^\d{4}-\d\d-\d\d/

/** Counts values in bounded memory, by the method of Misra and Gries. */
class Tally {
  counts = new Map<string, number>()
  /** How often every count was lowered to make room. No value that is not held came more often. */
  lowered = 0

  add(value: string): void {
    const count = this.counts.get(value)
    if (count || this.counts.size < MAX_HELD) {
      this.counts.set(value, (count ?? 0) + 1)
      return
    }
    this.lowered++
    const kept = new Map<string, number>()
    for (const [held, times] of this.counts) if (times > 1) kept.set(held, times - 1)
    this.counts = kept
  }
}

type TextOf = (record: number) => string

/** Gives a record's word at a place, from its shape and its numbers and ids. */
function readerOf({ words }: Shape): (place: number, values: string[]) => string {
  let holes = 0
  const places = words.map((word) => {
    const pieces = word.split(HOLE)
    holes += pieces.length - 1
    return { pieces, first: holes - pieces.length + 1 }
  })
  return (place, values) => {
    const { pieces, first } = places[place] as (typeof places)[number]
    let word = pieces[0] as string
    for (let index = 1; index < pieces.length; index++) word += `${values[first + index - 1]}${pieces[index]}`
    return word
  }
}

function visit(kind: Kind, textOf: TextOf, places: number[], see: (place: number, value: string) => void): void {
  for (const shape of places.length > 0 ? kind.shapes : []) {
    const read = readerOf(shape)
    for (const record of shape.records) {
      const values = textOf(record).match(NUMBER_OR_ID) ?? []
      for (const place of places) see(place, read(place, values))
    }
  }
}

function wordsOf(kind: Kind, textOf: TextOf, record: number): string[] {
  const shape = kind.shapes.find(({ records }) => records.includes(record)) as Shape
  const [read, values] = [readerOf(shape), textOf(record).match(NUMBER_OR_ID) ?? []]
  return shape.words.map((_, place) => read(place, values))
}

/** A phrase for each part in which a kind's records differ, the most telling first. Every count is exact. */
export function describeVaried(kind: Kind, textOf: TextOf): string[] {
  const { words } = kind.shapes[0] as Shape
  const first = wordsOf(kind, textOf, kind.records[0] as number)
  const last = wordsOf(kind, textOf, kind.records.at(-1) as number)
  const open = [...words.keys()].filter((place) =>
    kind.shapes.some((shape) => shape.words[place] !== words[place] || words[place]?.includes(HOLE)),
  )
  const times = open.filter((place) => TIME.test(first[place] as string))
  const counted = open.filter((place) => !times.includes(place))
  const tallies = words.map(() => new Tally())
  const at = (place: number): Tally => tallies[place] as Tally
  visit(kind, textOf, counted, (place, value) => at(place).add(value))

  // Lowered counts are too small, so the values that stand out are counted again.
  const unsure = counted.filter((place) => at(place).lowered > 0)
  for (const tally of unsure.map(at)) {
    const standsOut = [...tally.counts.values()].some((count) => count > tally.lowered)
    tally.counts = new Map(standsOut ? [...tally.counts.keys()].map((value) => [value, 0]) : [])
  }
  const recounted = unsure.filter((place) => at(place).counts.size > 0)
  visit(kind, textOf, recounted, (place, value) => {
    const { counts } = at(place)
    const count = counts.get(value)
    if (count !== undefined) counts.set(value, count + 1)
  })

  const shown = (value = ''): string => clip(value, MAX_VALUE_CHARS)
  const parts = counted
    .filter((place) => at(place).lowered > 0 || at(place).counts.size > 1)
    .map((place) => {
      const { counts, lowered } = at(place)
      const ranked = [...counts].sort((a, b) => b[1] - a[1])
      const isWhole = lowered === 0 && counts.size <= LISTED.all
      const listed = isWhole
        ? ranked
        : ranked.slice(0, LISTED.commonest).filter(([, count]) => count > Math.max(1, lowered))
      const values = listed.map(([value, count]) => `${shown(value)} (${formatCount(count)})`).join(', ')
      const variety = `${lowered > 0 ? `over ${formatCount(MAX_HELD)}` : formatCount(counts.size)} different`
      const isLabelled = place > 0 && !open.includes(place - 1)
      const name = isLabelled ? `after "${shown(words[place - 1])}"` : `in place of "${shown(first[place])}"`
      const list = values && `, ${isWhole ? 'namely' : 'most often'} ${values}`
      return { text: `${name}: ${variety}${list}`, top: listed[0]?.[1] ?? 0 }
    })
  const [from, to] = [first, last].map((record) => times.map((place) => shown(record[place])).join(' '))
  return [
    ...parts.sort((a, b) => b.top - a.top).map(({ text }) => text),
    ...(times.length > 0 ? [`time: first ${from}, last ${to}`] : []),
  ]
}
