import { headOf, lineBreaksIn, numberedRows } from './rows.ts'

const HEADING = /^(#{1,6}) +\S/
const PAGE_TOOL = /fetch|browse|crawl|scrape|page|url/i
const GAP_CHARS = 70
const HEAD_SHARE = 0.45

/** Undefined unless the text is a page with headings. */
export function previewPage(toolName: string, text: string, lines: string[], maxChars: number): string | undefined {
  const headings = findHeadings(lines)
  // In a script or a log, "#" opens a comment. Only a document has headings below the top level as well.
  const isPage = PAGE_TOOL.test(toolName) || (/^\s*# /.test(text) && headings.some(({ level }) => level === 2))
  // What a command wrote to standard error comes after the page, and matters more.
  if (!isPage || headings.length === 0 || lines.includes('[stderr]')) return undefined

  const room = maxChars - GAP_CHARS
  const head = headOf(text, room * HEAD_SHARE)
  const lastShown = lineBreaksIn(head)
  const hidden = headings.filter(({ index }) => index > lastShown).sort((a, b) => a.level - b.level)
  const rows = numberedRows(
    lines,
    hidden.map(({ index }) => index),
    room - head.length,
  )
  return [head, `[… the rest is left out; ${rows.length} of its ${hidden.length} headings, by line:]`, ...rows].join(
    '\n',
  )
}

function findHeadings(lines: string[]): { index: number; level: number }[] {
  let inCode = false
  return lines.flatMap((line, index) => {
    if (line.startsWith('```')) inCode = !inCode
    const level = inCode ? undefined : HEADING.exec(line)?.[1]?.length
    return level ? [{ index, level }] : []
  })
}
