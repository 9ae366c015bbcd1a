import { oneLine } from '../common/text.ts'
import { LineIndex } from '../documents/lines.ts'
import type { Column, Dataset, TableSource } from './dataset.ts'

const MAX_SAMPLE_CHARS = 80

/** `lines(file, line, text)`: every line of every source, numbered as `lines` and `squeeze_read` number them. */
export const linesDataset = (sources: TableSource[]): Dataset => ({
  names: ['lines'],
  columnNames: () => ['file', 'line', 'text'],
  read(take) {
    let rowCount = 0
    let sample: string[] | undefined
    for (const { label, document, spans } of sources) {
      const lines = new LineIndex(document.text)
      let line = 1
      for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
        for (line = Math.max(line, lines.lineAt(start)); lines.startOf(line) < end; line++) {
          const text = withoutBreak(document.text.slice(lines.startOf(line), lines.endOf(line)))
          take([label, line, text])
          rowCount++
          if (text !== '') sample ??= [label, String(line), oneLine(text, MAX_SAMPLE_CHARS)]
        }
      }
    }
    const columns: Column[] = [
      { name: 'file', kind: 'text', sample: sample?.[0] },
      { name: 'line', kind: 'number', sample: sample?.[1] },
      { name: 'text', kind: 'text', sample: sample?.[2] },
    ]
    return { names: ['lines'], columns, rowCount, leftOut: [] }
  },
})

function withoutBreak(line: string): string {
  const text = line.endsWith('\n') ? line.slice(0, -1) : line
  return text.endsWith('\r') ? text.slice(0, -1) : text
}
