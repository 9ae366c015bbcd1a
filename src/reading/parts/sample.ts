import { characterBoundary, oneLine, sum } from '../../common/text.ts'
import { openSource, type Source } from '../../documents/source.ts'
import { spanChars } from '../../documents/view.ts'

const MAX_SOURCES = 6
const STRETCH_CHARS = 250
const OUTLINE_SHARE = 0.4
/** About a heading's length, by which the outline's room is turned into a number of lines. */
const HEADING_CHARS = 30

/** Enough of the material to show its language and its terms: its outline, and stretches from all over it. */
export function sampleOf({ sources, chars }: { sources: Source[]; chars: number }): string {
  const opened = evenly(sources, MAX_SOURCES).map(openSource)
  const headings = opened.flatMap(({ view }) => view.document.sections.flatMap(({ title }) => title ?? []))
  const names = sources.length > 1 ? sources.map(({ label }) => label) : []
  const outlineChars = chars * OUTLINE_SHARE
  const lines = [names, headings].flatMap((titles) =>
    evenly(titles, outlineChars / HEADING_CHARS / (names.length ? 2 : 1)),
  )
  const outline = lines.map((line) => oneLine(line, HEADING_CHARS * 3))
  while (sum(outline.map(({ length }) => length + 1)) > outlineChars) outline.splice(outline.length >> 1, 1)

  const perSource = Math.max(1, Math.floor((chars - outlineChars) / STRETCH_CHARS / opened.length))
  const stretchChars = Math.min(STRETCH_CHARS, Math.floor((chars - outlineChars) / opened.length))
  const stretches = opened.flatMap(({ view: { text }, spans }) => {
    const starts =
      spans.length >= perSource
        ? evenly(spans, perSource).map(({ start }) => start)
        : Array.from(
            { length: perSource },
            (_, index) => (spans[0]?.start ?? 0) + Math.floor((spanChars(spans) * index) / perSource),
          )
    return starts.map((start) =>
      text.slice(characterBoundary(text, start), characterBoundary(text, start + stretchChars)),
    )
  })
  return [outline.join('\n'), ...stretches].filter(Boolean).join('\n…\n')
}

function evenly<Item>(items: Item[], most: number): Item[] {
  const count = Math.min(items.length, Math.floor(most))
  return Array.from({ length: count }, (_, index) => items[Math.floor((index * items.length) / count)] as Item)
}
