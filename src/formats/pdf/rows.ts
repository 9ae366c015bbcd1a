import type { Content, Run } from '../../documents/blocks.ts'
import type { Face } from './engine.ts'
import { joinContent, raised, runsIn } from './join-content.ts'
import { inReadingOrder, RIGHT_TO_LEFT } from './reading-order.ts'

/** A stretch of text in a frame where it reads from left to right, and y grows downwards. */
export interface Piece {
  content: Content
  /** What the layout's rules go by: the content's words, without its raised figures. */
  text: string
  left: number
  right: number
  baseline: number
  size: number
  /** Its place in the order in which the page draws. */
  order: number
  /** Whether its characters stand as they are drawn, from left to right, whichever way they read. */
  isAsDrawn?: boolean
  /** It is the whole of a ruled cell, and as wide as its column. */
  isRuled?: boolean
  /** Of its longest part. OCR knows none. */
  face?: Face
  /** Whether only some of its words are bold, or only some italic. */
  isMixed?: boolean
}

/** Pieces that share a line, from left to right. */
export type Row = Piece[]

/** All in ems. */
const WORD_GAP = 0.12
const CELL_GAP = 0.8
const SAME_LINE = 0.53

export const UNSPACED_SCRIPT = /[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]/

export function groupRows(pieces: Piece[]): Row[] {
  const rows: Row[] = []
  let anchor: Piece | undefined
  for (const piece of pieces.toSorted((a, b) => a.baseline - b.baseline)) {
    if (anchor && isOnLine(piece, anchor)) {
      rows.at(-1)?.push(piece)
      // A superscript comes first, and the line is where the larger text is.
      if (piece.size > anchor.size * 1.1) anchor = piece
    } else {
      rows.push([piece])
      anchor = piece
    }
  }
  for (const row of rows) row.sort((a, b) => a.left - b.left)
  return rows
}

function isOnLine(a: Piece, b: Piece): boolean {
  // A superscript rises by half of the larger size, but a drop capital must not gather the lines beside it.
  const size = Math.min(Math.max(a.size, b.size), Math.min(a.size, b.size) * 1.9)
  return Math.abs(a.baseline - b.baseline) <= SAME_LINE * size
}

/** Joins what the page draws in one go, before lines are made: the next column's lines may lie a little higher. */
export function joinDrawnTogether(pieces: Piece[]): Piece[] {
  const runs: Piece[][] = []
  for (const piece of pieces) {
    const run = runs.at(-1)
    const last = run?.at(-1)
    const follows = last && isOnLine(piece, last) && piece.left > last.left && isClose(last, piece)
    if (run && follows && !RIGHT_TO_LEFT.test(last.text + piece.text)) run.push(piece)
    else runs.push([piece])
  }
  return runs.map(joinPieces)
}

/** Joins the pieces of a row that no wide gap divides. What is left are its cells. */
export function joinCells(row: Row): Row {
  const cells: Piece[][] = []
  let rightmost: Piece | undefined
  for (const piece of row) {
    // Bold is sometimes faked by drawing the text twice.
    if (rightmost?.text === piece.text && piece.left - rightmost.left < piece.size * 0.15) continue
    if (rightmost && isClose(rightmost, piece)) cells.at(-1)?.push(piece)
    else cells.push([piece])
    if (!rightmost || piece.right > rightmost.right) rightmost = piece
  }
  return cells.map((cell) =>
    cell.some(({ text, isRuled }) => !isRuled && RIGHT_TO_LEFT.test(text))
      ? { ...joinPieces(cell), ...turnedText(cell) }
      : joinPieces(cell),
  )
}

const isClose = (a: Piece, b: Piece): boolean =>
  !a.isRuled && !b.isRuled && b.left - a.right < CELL_GAP * Math.min(a.size, b.size) * (a.size === b.size ? 1 : 1.2)

function joinPieces(pieces: Piece[]): Piece {
  const [first] = pieces as [Piece]
  if (pieces.length === 1) return first
  const joined = { ...first }
  let longest = first
  let previous: Piece | undefined
  for (const piece of pieces) {
    if (!previous) Object.assign(joined, { text: piece.text, content: piece.content })
    else if (isRaisedFigure(previous, piece)) joined.content = joinContent(joined.content, '', raised(piece.content))
    else {
      const space = spaceBetween(previous, piece)
      joined.text += space + piece.text
      joined.content = joinContent(joined.content, space, piece.content)
    }
    joined.right = Math.max(joined.right, piece.right)
    joined.order = Math.min(joined.order, piece.order)
    if (piece.right - piece.left > longest.right - longest.left) longest = piece
    previous = piece
  }
  const { baseline, size, face } = longest
  const differs = (piece: Piece): boolean =>
    (piece.face?.isBold !== face?.isBold || piece.face?.isItalic !== face?.isItalic) && /\p{L}{2}/u.test(piece.text)
  return { ...joined, baseline, size, face, isMixed: pieces.some((piece) => piece.isMixed || differs(piece)) }
}

const gapBetween = (a: Piece, b: Piece): number => Math.max(b.left - a.right, a.left - b.right)

/** 10 with a raised 6 must not read as 106. */
const isRaisedFigure = (base: Piece, next: Piece): boolean =>
  next.size < base.size * 0.9 &&
  base.baseline - next.baseline > base.size * 0.2 &&
  gapBetween(base, next) <= WORD_GAP * next.size &&
  /^[-−]?\d/.test(next.text)

function spaceBetween(previous: Piece, next: Piece): string {
  const gap = gapBetween(previous, next)
  if (gap > WORD_GAP * next.size) return gap < next.size / 2 && isUnspaced(previous.text, next.text) ? '' : ' '
  // Two cells that overlap must not read as one number.
  const overlap = Math.min(previous.right, next.right) - Math.max(previous.left, next.left)
  return overlap > next.size * 0.7 && !RIGHT_TO_LEFT.test(next.text) ? ' ' : ''
}

export const isUnspaced = (before: string, after: string): boolean =>
  UNSPACED_SCRIPT.test(before.at(-1) ?? '') && UNSPACED_SCRIPT.test(after[0] ?? '')

export const isRightToLeft = (pieces: Piece[]): boolean =>
  pieces.some(({ text }) => RIGHT_TO_LEFT.test(text)) &&
  pieces.reduce(
    (lead, { text }) => lead + (RIGHT_TO_LEFT.test(text) ? text.length : /\p{L}/u.test(text) ? -text.length / 2 : 0),
    0,
  ) > 0

/** The text of pieces that hold Arabic or Hebrew. Its order can only be told from all of them together. */
function turnedText(pieces: Piece[]): Pick<Piece, 'text' | 'content' | 'isAsDrawn'> {
  const runs = pieces.flatMap((piece, at): Run[] => {
    const [before, after] = [pieces[at - 1], pieces[at + 1]]
    const isRaised = [before, after].some((base) => base && isRaisedFigure(base, piece))
    const own = runsIn(isRaised ? raised(piece.content) : piece.content)
    const parts = own.flatMap((run) => (piece.isAsDrawn ? [...run.text].map((text) => ({ ...run, text })) : run))
    const space = before && spaceBetween(before, piece)
    const ordered = piece.isAsDrawn || !RIGHT_TO_LEFT.test(piece.text) ? parts : parts.toReversed()
    return space ? [{ text: space }, ...ordered] : ordered
  })
  const ordered = inReadingOrder(runs)
  const content: Run[] = []
  for (const [at, run] of ordered.entries()) {
    if (run.text === ' ' && at > 0 && at < ordered.length - 1) continue
    content.push(...runsIn(joinContent(content.splice(-1), at > 1 && ordered[at - 1]?.text === ' ' ? ' ' : '', [run])))
  }
  return { text: ordered.map(({ text, script }) => (script ? '' : text)).join(''), content, isAsDrawn: false }
}
