import type { Core, TessBaseApi } from 'tesseract.js-core/tesseract-core-relaxedsimd-lstm.js'
import type { Corners } from './grey.ts'
import type { SeenLine } from './legibility.ts'

const TEXT_LINE = 2
const WORD = 3

/** What `api` last recognised. Its own report is far slower, since that lists every choice for every character. */
export function recognisedLines(core: Core, api: TessBaseApi): SeenLine[] {
  const cursor = api.GetIterator()
  if (core.getPointer(cursor) === 0) return []
  const out = core._malloc(16)
  const places = [out, out + 4, out + 8, out + 12] as const
  const corners = (): Corners => {
    const [x0 = 0, y0 = 0, x1 = 0, y1 = 0] = places.map((place) => core.getValue(place, 'i32'))
    return { x0, y0, x1, y1 }
  }
  const lines: SeenLine[] = []
  do {
    if (cursor.Empty(WORD)) continue
    if (lines.length === 0 || cursor.IsAtBeginningOf(TEXT_LINE)) {
      cursor.RowAttributes(out, out + 4, out + 8)
      const rowHeight = core.getValue(out, 'float')
      cursor.Baseline(TEXT_LINE, ...places)
      lines.push({ baseline: corners(), rowAttributes: { rowHeight }, words: [] })
    }
    cursor.BoundingBox(WORD, ...places)
    const word = { bbox: corners(), text: cursor.GetUTF8Text(WORD), confidence: Math.trunc(cursor.Confidence(WORD)) }
    lines.at(-1)?.words.push(word)
  } while (cursor.Next(WORD))
  core._free(out)
  core.destroy(cursor)
  return lines
}
