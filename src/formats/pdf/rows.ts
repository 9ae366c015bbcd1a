import type { Content } from '../../documents/blocks.ts'
import { joinContent, raised } from './join-content.ts'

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
}

/** Pieces that share a line, from left to right. */
export type Row = Piece[]

/** All in ems. */
const WORD_GAP = 0.12
const CELL_GAP = 0.8
const SAME_LINE = 0.53

export const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/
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
  return cells.map(joinPieces)
}

const isClose = (a: Piece, b: Piece): boolean =>
  b.left - a.right < CELL_GAP * Math.min(a.size, b.size) * (a.size === b.size ? 1 : 1.2)

function joinPieces(pieces: Piece[]): Piece {
  const [first] = pieces as [Piece]
  if (pieces.length === 1) return first
  const joined = { ...first }
  let longest = first
  let previous: Piece | undefined
  for (const piece of inReadingOrder(pieces)) {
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
  return { ...joined, baseline: longest.baseline, size: longest.size }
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

/** In Arabic or Hebrew, a stretch of digits or of words in another script still reads from left to right. */
function inReadingOrder(pieces: Piece[]): Piece[] {
  if (!isRightToLeft(pieces)) return pieces
  const stretches: Piece[][] = []
  const isLeftToRight = (piece: Piece | undefined): boolean =>
    piece !== undefined && /[\p{L}\d]/u.test(piece.text) && !RIGHT_TO_LEFT.test(piece.text)
  for (const [index, piece] of pieces.entries()) {
    if (isLeftToRight(piece) && isLeftToRight(pieces[index - 1])) stretches.at(-1)?.push(piece)
    else stretches.push([piece])
  }
  return stretches.reverse().flat()
}
