/** Blanks what is a document's layout and not its wording. Every offset stays as it is. */
import { rowsOf } from '../../documents/cells.ts'
import type { Span } from '../../documents/document.ts'
import { linesIn } from '../../documents/text-builder.ts'
import type { DocumentView } from '../../documents/view.ts'

export interface Opened {
  view: DocumentView
  /** What the call selected. */
  spans: Span[]
  isMarkdown: boolean
}

/** It stands for an empty cell, so that a value that goes to the next column is a change. */
export const EMPTY_CELL = '\ue300'

const LINE_SIGNS = /^[ \t]{0,24}(?:> ?){0,12}(?:#{1,6}(?= ))?/
const FENCE = /^[ \t]{0,24}(?:```|~~~)/
const RULE = /^[-=_* \t\r]{3,400}$/
const MARKDOWN_BULLET = /^[ \t]{0,24}[-+*](?= )/
const EMPHASIS = /(?<![\p{L}\p{N}*_])[*_]{1,3}(?=[^\s*_])|(?<=[^\s*_])[*_]{1,3}(?![\p{L}\p{N}*_])|\*\*|`/gu
const LINK = /\[([^[\]]{1,300})\]\([^()\s[\]]{1,500}\)/g

/** In code and settings, "#", ">" and "*" mean something. */
export const isPlain = ({ view, isMarkdown }: Opened): boolean => Boolean(view.document.isVerbatim) && !isMarkdown

class Canvas {
  readonly #bytes: Buffer

  constructor(text: string) {
    this.#bytes = Buffer.from(text, 'utf16le')
  }

  fill(start: number, end: number, character = ' '): void {
    const code = character.charCodeAt(0)
    for (let at = start * 2; at < Math.min(end * 2, this.#bytes.length); at += 2)
      if (this.#bytes.readUInt16LE(at) !== 10) this.#bytes.writeUInt16LE(code, at)
  }

  toString(): string {
    return this.#bytes.toString('utf16le')
  }
}

export function blanked(text: string, spans: Span[]): string {
  const canvas = new Canvas(text)
  for (const { start, end } of spans) canvas.fill(start, end)
  return String(canvas)
}

export function withoutLayout(own: Opened, other: Opened): string {
  const { view } = own
  const { text, marks, escapes, recognised } = view.document
  const canvas = new Canvas(text)
  const scanned = new Set(recognised)
  for (const { start, end } of marks) {
    const page = view.pageAt(start)
    const isDoubtedFigure = page && page.start !== start && scanned.has(page.number ?? 0)
    if (!isDoubtedFigure) canvas.fill(start, end)
  }
  for (const at of escapes) canvas.fill(at, at + (text[at] === '\\' ? '\\' : '<br>').length)
  // On a page, columns are guessed from where words stand, and an empty cell comes and goes with the layout.
  const hasSureColumns = [own, other].every(
    ({ view: { document } }) => document.paging?.unit !== 'page' && document.tables.length > 0,
  )
  blankTableRules(canvas, view, hasSureColumns)
  if (!isPlain(own) || !isPlain(other)) blankMarkdown(canvas, own, other)
  return String(canvas)
}

function blankTableRules(canvas: Canvas, { document }: DocumentView, marksEmptyCells: boolean): void {
  for (const table of document.tables) {
    if (table.syntax.kind === 'json') continue
    let from: number | undefined
    for (const row of rowsOf(document, table)) {
      from ??= row.start
      const filled = row.cells.filter(({ start, end }) => end > start)
      for (const { start, end } of filled) {
        canvas.fill(from, start)
        from = end
      }
      canvas.fill(from, row.end)
      from = row.end
      if (!marksEmptyCells) continue
      const last = filled.at(-1)?.start ?? 0
      for (const { start, end } of row.cells) if (start === end && end < last) canvas.fill(end, end + 1, EMPTY_CELL)
    }
    canvas.fill(from ?? table.end, table.end)
    if (table.continues) canvas.fill(table.header.start, table.header.end)
  }
}

function blankMarkdown(canvas: Canvas, { view: { text }, isMarkdown }: Opened, other: Opened): void {
  let isCode = false
  for (const { start, end } of linesIn(text)) {
    const line = text.slice(start, end)
    const isFence = FENCE.test(line)
    if (isFence) isCode = !isCode
    if (isFence || (!isCode && RULE.test(line))) canvas.fill(start, end)
    if (isCode) continue
    const signs = LINE_SIGNS.exec(line)?.[0] ?? ''
    // "> 5 mg" is a comparison.
    if (!/> ?\d$/.test(line.slice(0, signs.length + 1))) canvas.fill(start, start + signs.length)
    if (!isMarkdown) continue
    const bullet = MARKDOWN_BULLET.exec(line)?.[0]
    if (bullet) canvas.fill(start + bullet.length - 1, start + bullet.length, '-')
    for (const { 0: sign, index } of line.matchAll(EMPHASIS)) canvas.fill(start + index, start + index + sign.length)
    // Other formats do not show where a link leads.
    if (other.isMarkdown) continue
    for (const { 0: link, 1: words = '', index } of line.matchAll(LINK)) {
      canvas.fill(start + index, start + index + 1)
      canvas.fill(start + index + 1 + words.length, start + index + link.length)
    }
  }
}
