import type { Section, Structure, Table } from '../../documents/document.ts'
import { MAX_HEADER_CHARS } from '../grid.ts'
import { headingSections } from '../sections.ts'

/** A fence, a heading, a heading's underline, or the rule under a table's header. */
const TELLING_LINE = /^(?:[ \t]{0,8}(```)|#{1,6} +(\S.*)|([=~-]{3,})[ \t]*$|(\|[ :|]*-[-: |]*)$)/gm
const UNDERLINED_TITLE = /^[\p{L}\p{N}][^:]*$/u
const MAX_TITLE_CHARS = 200

/** The headings and tables of Markdown, and of plain text that is written like it. */
export function markdownStructure(text: string): Pick<Structure, 'sections' | 'tables'> {
  const headings: Pick<Section, 'start' | 'title'>[] = []
  const tables: Table[] = []
  let inCode = false
  for (const { 1: fence, 2: title, 3: underline, 4: rule, index } of text.matchAll(TELLING_LINE)) {
    if (fence) inCode = !inCode
    if (inCode || fence || index < (tables.at(-1)?.end ?? 0)) continue
    if (title) headings.push({ start: index, title })
    if (title || index < 2) continue
    const start = text.lastIndexOf('\n', index - 2) + 1
    const above = index - start <= MAX_HEADER_CHARS ? text.slice(start, index).trimEnd() : ''
    if (underline && above.length <= MAX_TITLE_CHARS && UNDERLINED_TITLE.test(above))
      headings.push({ start, title: above })
    if (rule && above.startsWith('|')) tables.push(tableAt(text, start, index))
  }
  return { sections: headingSections(headings, text.length), tables }
}

function tableAt(text: string, start: number, ruleStart: number): Table {
  const pastLine = (offset: number): number => text.indexOf('\n', offset) + 1 || text.length
  const header = { start, end: pastLine(ruleStart) }
  let end = header.end
  while (text[end] === '|') end = pastLine(end)
  return { start, end, header, delimiter: '|' }
}
