import type { Range } from '../documents/document.ts'
import type { Source } from '../documents/source.ts'
import { conversationOf, type Execution } from './tool.ts'
import type { Toolkit } from './toolkit.ts'

/** Gives how many of the sources' characters are new to the conversation. From then on, none are. */
export const countSources = (
  { ledger, workers }: Toolkit,
  execution: Execution,
  sources: Source[],
  signal: AbortSignal,
): Promise<number> =>
  ledger.countOnce(conversationOf(execution), (conversation) =>
    workers.run('newInSources', { conversation, sources }, signal),
  )

/** The sources, in order, narrowed to the lines that an excerpt's rows show. A row with no number names the next file. */
export function shownOf(sources: Pick<Source, 'label' | 'document'>[], rows: string[]): Source[] {
  const files: Range[][] = []
  for (const row of rows) {
    const line = Number.parseInt(row, 10)
    if (!line || files.length === 0) files.push([])
    const ranges = files.at(-1) as Range[]
    const range = ranges.at(-1)
    if (range && line <= range.last + 1) range.last = line
    else if (line) ranges.push({ first: line, last: line })
  }
  return sources
    .slice(0, files.length)
    .map(({ label, document }, at) => ({ label, document, filter: { lines: files[at] } }))
}
