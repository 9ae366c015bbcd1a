/** Makes the converter's kind of blocks, so that one writer serves the files that we read ourselves too. */
import type { Block, CellSlot, Inline } from '@firecrawl/anydoc-wasm'
import { shift, spellShifted } from './raised-text.ts'

export interface Run {
  text: string
  isRaised?: boolean
  isStruck?: boolean
}

export const textBlock = (text: string): Block => ({ kind: 'paragraph', content: [{ kind: 'text', text }] })

export const cellSlot = (blocks: Block[], colSpan = 1, rowSpan = 1): CellSlot => ({
  kind: 'origin',
  cell: { blocks, colSpan, rowSpan },
})

export const tableBlock = (grid: CellSlot[][]): Block => ({
  kind: 'table',
  table: { kind: 'data', headerRows: 1, grid },
})

export const plainText = (inlines: Inline[] = []): string =>
  inlines.map(({ text, content }) => text ?? plainText(content)).join('')

/** Like runs are joined first, so that a power typed in two runs gets one `^`, and a struck phrase one pair of `~~`. */
export function writeRuns(runs: Run[]): string {
  const joined: Run[] = []
  for (const run of runs) {
    const last = joined.at(-1)
    if (last && !last.isRaised === !run.isRaised && !last.isStruck === !run.isStruck) last.text += run.text
    else if (run.text) joined.push({ ...run })
  }
  const written = joined.map(({ text, isRaised, isStruck }) => {
    const shown = shift(text, isRaised ? 'raised' : undefined)
    return isStruck && text.trim() ? `~~${shown}~~` : shown
  })
  return spellShifted(written.join(''))
}
