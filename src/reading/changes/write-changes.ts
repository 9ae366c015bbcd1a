/** Writes the edits as the material that the helper reads. */
import { oneLine } from '../../common/text.ts'
import { type Block, type Inline, ours } from '../../documents/blocks.ts'
import { packDocument, type Section, type Span } from '../../documents/document.ts'
import { countUpTo } from '../../documents/lines.ts'
import { render } from '../../documents/render.ts'
import { addSpan, describePlace } from '../../documents/view.ts'
import { type Pair, sizeOf } from './align.ts'
import type { Changes } from './changes.ts'
import { byPlace, type Edits, type Sides, spanning } from './edits.ts'
import { placeInSeries, type Words, wordAt, wordsIn } from './words.ts'

type Kind = 'changed' | 'added' | 'removed' | 'moved'

const SURROUNDING_WORDS = 12
/** A longer row, as of minified JSON, is shown only around the change. */
const MAX_ROW_CHARS = 2000
/** Longer wording is not repeated below its passage. */
const MAX_NAMED_WORDS = 30
/** A moved passage is shown by this many words from each end. */
const MOVED_END_WORDS = 15
const NAMES = ['Before', 'After'] as const

/** Shows passages of one source, and keeps track of which. */
class Side {
  readonly words: Words
  readonly #shown: Span[] = []
  readonly #headings: Section[]
  readonly #headingStarts: number[]
  readonly #markEnds: number[]

  constructor(words: Words) {
    const { sections, marks } = words.view.document
    this.words = words
    this.#headings = sections.filter(({ unit }) => unit === 'heading')
    this.#headingStarts = this.#headings.map(({ start }) => start)
    this.#markEnds = marks.map(({ end }) => end)
  }

  get seen(): Span[] {
    const seen: Span[] = []
    for (const span of this.#shown.sort((a, b) => a.start - b.start)) addSpan(seen, span)
    return seen
  }

  /** Where these words stand in the text. No words stand at the start of the next, or else of the last. */
  spanOf({ start, end }: Span): Span {
    const { starts, ends } = this.words
    const from = starts[start] ?? starts.at(-1) ?? 0
    return { start: from, end: end > start ? (ends[end - 1] as number) : from }
  }

  /** The words with their surroundings, or in a table their whole rows. */
  around(range: Span): Span {
    const { view, keys } = this.words
    const own = this.spanOf(range)
    const last = Math.max(own.start, own.end - 1)
    const near = this.spanOf({
      start: Math.max(0, range.start - SURROUNDING_WORDS),
      end: Math.min(keys.length, range.end + SURROUNDING_WORDS),
    })
    const inTable = (offset: number): boolean => (view.tableAt(offset)?.syntax.kind ?? 'json') !== 'json'
    const { lines } = view
    const [start, end] = [lines.startOf(lines.lineAt(own.start)), lines.endOf(lines.lineAt(last))]
    return {
      start: inTable(own.start) && own.start - start < MAX_ROW_CHARS ? start : near.start,
      end: inTable(last) && end - last < MAX_ROW_CHARS ? end : near.end,
    }
  }

  /** Says where `own` is, and shows the passages under their table's header. */
  show(name: string, own: Span, passages: Span[]): Block[] {
    const { view } = this.words
    const heading = this.#headings[countUpTo(this.#headingStarts, own.start) - 1]
    const page = view.pageAt(own.start)
    const sheet = page?.unit === 'sheet' && page.title ? `sheet ${JSON.stringify(page.title)}, ` : ''
    const label: Inline[] = [ours(`${name}, ${sheet}${describePlace(view.placeOf(own))}`)]
    if (heading?.title) {
      label.push(ours(', under: '), heading.title)
      const line = view.headingAbove(heading.start)
      if (line) this.#shown.push(line)
    } else label.push(ours(':'))
    const header = view.headerAbove(passages[0]?.start ?? 0)
    const blocks: Block[] = [{ kind: 'text', content: label }]
    if (header) blocks.push(this.#quote(header))
    for (const [index, span] of passages.flatMap((each) => this.#selected(each)).entries()) {
      if (index > 0) blocks.push(line([ours('[…]')]))
      blocks.push(this.#quote(span))
    }
    return blocks
  }

  /** On one line, without the layout. */
  wording(range: Span): Inline {
    const { start, end } = this.spanOf(range)
    const text = oneLine(this.words.text.slice(start, end).replace(/\p{Co}/gu, ' '), Infinity)
    return text || ours(end > start ? '(an empty cell)' : '(nothing)')
  }

  #selected({ start, end }: Span): Span[] {
    return this.words.spans
      .map((span) => ({ start: Math.max(start, span.start), end: Math.min(end, span.end) }))
      .filter((span) => sizeOf(span) > 0)
  }

  #quote({ start, end }: Span): Block {
    const { text, marks } = this.words.view.document
    const content: Inline[] = []
    let from = start
    for (let index = countUpTo(this.#markEnds, start); (marks[index]?.start ?? end) < end; index++) {
      const mark = marks[index] as Span
      const [markStart, markEnd] = [Math.max(from, mark.start), Math.min(end, mark.end)]
      content.push(text.slice(from, markStart), ours(text.slice(markStart, markEnd)))
      from = markEnd
    }
    this.#shown.push({ start, end })
    return line([...content, text.slice(from, end)])
  }
}

const line = (content: Inline[]): Block => ({ kind: 'text', content, isTight: true })

/** `running` are the running lines whose figures differ, as spans of the texts. */
export function writeChanges(words: Sides, { changes, moves, renumbered }: Edits, running: [Span, Span][]): Changes {
  const sides = [new Side(words[0]), new Side(words[1])] as const
  const [old, later] = sides
  const both = (show: (side: Side, index: 0 | 1) => Block[]): Block[] => [...show(old, 0), ...show(later, 1)]
  const passages = (pair: Pair): Block[] =>
    both((side, index) => side.show(NAMES[index], side.spanOf(pair[index]), [side.around(pair[index])]))
  const counts = { changed: 0, added: 0, removed: 0, moved: 0 }
  const sections: Block[][] = []
  const write = (kind: Kind, title: string, blocks: Block[]): void => {
    counts[kind]++
    sections.push([
      { kind: 'heading', level: 2, content: [ours(`Change ${sections.length + 1}: ${title}`)] },
      ...blocks,
    ])
  }
  const nameEdit = ([removed, added]: Pair): Block[] => {
    if (Math.max(sizeOf(removed), sizeOf(added)) > MAX_NAMED_WORDS) return []
    if (sizeOf(removed) === 0) return [line([ours('Added: '), later.wording(added)])]
    if (sizeOf(added) === 0) return [line([ours('Removed: '), old.wording(removed)])]
    return [line([ours('Was: '), old.wording(removed), ours(' → is: '), later.wording(added)])]
  }

  const entries = [...grouped(words, changes), ...moves.map((pair) => ({ pair, edits: undefined }))]
  for (const { pair, edits } of entries.sort((a, b) => byPlace(a.pair, b.pair))) {
    if (edits) {
      const isEmpty = (side: 0 | 1): boolean => edits.every((edit) => sizeOf(edit[side]) === 0)
      const kind = isEmpty(0) ? 'added' : isEmpty(1) ? 'removed' : 'changed'
      write(kind, kind, [...passages(pair), ...edits.flatMap(nameEdit)])
    } else {
      const blocks = both((side, index) => side.show(NAMES[index], side.spanOf(pair[index]), endsOf(side, pair[index])))
      write('moved', 'moved (any edit inside it is a change of its own)', blocks)
    }
  }
  if (renumbered[0])
    write('changed', 'numbers of clauses shifted, shown here by the first', [
      ...passages(renumbered[0]),
      line([ours(`Old and new numbers: ${describeShifts(words, renumbered)}`)]),
    ])
  for (const spans of running)
    write(
      'changed',
      'a figure in a running header or footer',
      both((side, index) => side.show(NAMES[index], spans[index], [spans[index]])),
    )
  const document = packDocument(render({ format: 'changes', blocks: sections.flat() }, { links: false }))
  return { document, ...counts, seen: [old.seen, later.seen] }
}

function endsOf(side: Side, { start, end }: Span): Span[] {
  if (end - start <= 3 * MOVED_END_WORDS) return [side.around({ start, end })]
  return [side.spanOf({ start, end: start + MOVED_END_WORDS }), side.spanOf({ start: end - MOVED_END_WORDS, end })]
}

/** Edits whose surroundings would overlap are one change. Each row of a table is its own. */
function grouped([old]: Sides, changes: Pair[]): { pair: Pair; edits: Pair[] }[] {
  const { view, starts } = old
  const groups: { pair: Pair; edits: Pair[] }[] = []
  for (const edit of changes) {
    const last = groups.at(-1)
    const gaps = ([0, 1] as const).map((side) => edit[side].start - (last?.pair[side].end ?? Infinity))
    const offset = starts[edit[0].start] ?? 0
    const row =
      view.tableAt(offset) && wordsIn(old, { start: view.lines.startOf(view.lines.lineAt(offset)), end: offset })
    const isNear =
      gaps.every((gap) => gap >= 0 && gap <= SURROUNDING_WORDS) && (!row || (last?.pair[0].end ?? 0) > row.start)
    if (last && isNear) {
      last.pair = spanning(last.pair, edit)
      last.edits.push(edit)
    } else groups.push({ pair: edit, edits: [edit] })
  }
  return groups
}

/** "3 to 40 → 4 to 41; 7.2 → 8.2". */
function describeShifts([old, later]: Sides, renumbered: Pair[]): string {
  const follows = (previous: string, number: string): boolean => {
    const [a, b] = [placeInSeries(previous), placeInSeries(number)]
    return a.series === b.series && a.place + 1 === b.place
  }
  const runs: [string, string][][] = []
  const latest = new Map<string, [string, string][]>()
  const known = new Set<string>()
  for (const [a, b] of renumbered) {
    const [was, is] = [wordAt(old, a.start), wordAt(later, b.start)]
    const { series } = placeInSeries(was)
    const newSeries = placeInSeries(is)
    // 7.2 → 8.2 goes without saying after 7 → 8.
    const isImplied =
      placeInSeries(was).place === newSeries.place &&
      known.has(`${series.slice(0, -1)} ${newSeries.series.slice(0, -1)}`)
    const isKnown = known.has(`${was} ${is}`)
    known.add(`${was} ${is}`)
    if (isImplied || isKnown) continue
    const run = latest.get(series)
    const last = run?.at(-1)
    if (run && last && follows(last[0], was) && follows(last[1], is)) run.push([was, is])
    else {
      runs.push([[was, is]])
      latest.set(series, runs.at(-1) ?? [])
    }
  }
  const range = (run: [string, string][], side: 0 | 1): string =>
    run.length === 1 ? `${run[0]?.[side]}` : `${run[0]?.[side]} to ${run.at(-1)?.[side]}`
  return runs.map((run) => `${range(run, 0)} → ${range(run, 1)}`).join('; ')
}
