// Which lines are headings, by their size, weight, font, number and the space around them.
import { isRightToLeft, type Piece, type Row } from './rows.ts'
import { joinLines } from './wrapped-cells.ts'

/** What a heading stands out from. */
export interface Body extends Pick<Piece, 'size' | 'face'> {
  /** The page's first and last baselines. */
  top: number
  bottom: number
}

/** Lines that follow one another closely in one style. A row of cells is one, with no `lines`. */
interface Paragraph {
  rows: Row[]
  /** Without a number that stands apart. */
  lines: Piece[]
  text: string
  /** Of the first line and the last. */
  top: number
  bottom: number
}

/** Multiples of the body's size. Large text is also that much larger than small print. */
const SIZE = { large: 1.17, larger: 1.07, same: 1.03, least: 0.93 }
const SMALL_PRINT_POINTS = 9
const MAX_LINES = { large: 4, other: 3 }
const MAX_CHARS = { line: 120, all: 200, plain: 80 }
/** From baseline to baseline, in ems: within a heading, around one, and under a running head. */
const DROP = { wrapped: 1.55, apart: 1.45, wide: 1.9, margin: 2.7 }
/** So few lines between two rows of cells are labels, however they are set. */
const MAX_LABELS = { large: 2, other: 3 }
/** In ems. A shorter line may be a label in a chart or a cell. */
const MIN_PROSE_WIDTH = 14
/** In ems. Further from its words, a number is the page's or a cell. */
const MAX_NUMBER_GAP = 4

const NUMBER = /^(?:[\p{Nd}\p{Lu}][\p{Nd}.]{0,12}\)?|[IVX]{1,5}\.?|\p{Lu}\p{L}{2,9} \p{Nd}{1,3}\p{Lu}?[.:])$/u
const NUMBERED =
  /^(?:\p{Nd}{1,2}(?:\.\p{Nd}{1,2}){0,4}\.?|\p{Lu}(?:\.\p{Nd}{1,2}){1,4}\.?|[IVX]{1,5}\.|\p{Lu}\.) \P{Ll}|^第.{1,4}[章节節]/u
/** On a line of its own, above its title. */
const SECTION_NUMBER = /^(?:[IVX]{1,5}|\p{Nd}{1,2})\.$/u
const SUBSECTION = /^(?:\p{Nd}{1,2}|\p{Lu})((?:\.\p{Nd}{1,2}){1,4})\.? /u
const MARKER = /^(?:[^\p{L}\d]|\(?[\p{L}\d]{1,2}[.)])$/u
const BULLETED = /^[•·▪■●○◦‣➢►✓*–—\p{Co}-]/u
const CAPTION =
  /^(?:fig(?:ure|ura|\.)?|tab(?:le|la|elle|leau|ela|\.)|diagram|chart|graph|abb(?:ildung|\.)|рис(?:унок|\.)|таблица|[图圖図表]) ?(?:[a-z]?[.-]?\d|[ivx]{1,4}\b|:)|^(?:sources?|notes?) ?:/i
const NO_TITLE = /\.{4}|(?:\. ){4}|[=@©]|https?:|www\.|^\(.{0,200}\)$/
const ENDS_CLAUSE = /[.,;。，、；]["”’)]?$/
const GOES_ON = /^\p{Ll}(?!\p{Lu})/u

export function bodyOf(pieces: Piece[]): Body {
  const size = commonest(pieces, (piece) => Math.round(piece.size))
  const sized = pieces.filter((piece) => Math.round(piece.size) === size)
  const face = commonest(sized, (piece) => piece.face)
  return {
    size: sized.find((piece) => piece.face === face)?.size ?? 0,
    face,
    top: pieces.reduce((top, { baseline }) => Math.min(top, baseline), Infinity),
    bottom: pieces.reduce((bottom, { baseline }) => Math.max(bottom, baseline), -Infinity),
  }
}

function commonest<Key>(pieces: Piece[], keyOf: (piece: Piece) => Key): Key | undefined {
  const chars = new Map<Key, number>()
  for (const piece of pieces) chars.set(keyOf(piece), (chars.get(keyOf(piece)) ?? 0) + piece.text.length)
  return [...chars].sort((a, b) => b[1] - a[1])[0]?.[0]
}

/** The rows with each wrapped heading made one row, and the level of each heading among them. */
export function findHeadings(given: Row[], body: Body): { rows: Row[]; levels: Map<Row, number> } {
  const paragraphs = paragraphsOf(given)
  const levels = new Map<Row, number>()
  const headings = new Set<Paragraph | undefined>()
  const rows = paragraphs.flatMap((paragraph, index) => {
    if (!isHeading(paragraphs, index, body, headings)) return paragraph.rows
    headings.add(paragraph)
    const { rows, lines, text } = paragraph
    const first = lines[0] as Piece
    const row = (rows[0] as Row).map((piece) => (piece === first && lines.length > 1 ? joinLines(lines) : piece))
    const depth = SUBSECTION.exec(text)?.[1]?.split('.').length ?? (isLarge(first, body) || NUMBERED.test(text) ? 1 : 2)
    levels.set(row, (first.face?.headingLevel ?? depth) + 1)
    return [row]
  })
  return { rows, levels }
}

/** The words of a row that is one line of text, with or without a number before it. */
function lineIn(row: Row): Piece | undefined {
  if (row.length !== 2) return row.length === 1 ? row[0] : undefined
  const [number, words] = (isRightToLeft(row) ? row.toReversed() : row) as [Piece, Piece]
  const gap = Math.max(words.left - number.right, number.left - words.right)
  return NUMBER.test(number.text) && gap < MAX_NUMBER_GAP * words.size && /\p{L}/u.test(words.text) ? words : undefined
}

const isAlike = (a: Piece, b: Piece): boolean =>
  Math.max(a.size / b.size, b.size / a.size) < (a.face ? SIZE.same : SIZE.large) &&
  a.face?.isBold === b.face?.isBold &&
  a.face?.headingLevel === b.face?.headingLevel &&
  (a.face?.font === b.face?.font || Boolean(a.isMixed || b.isMixed))

function paragraphsOf(rows: Row[]): Paragraph[] {
  const paragraphs: Paragraph[] = []
  for (const row of rows) {
    const line = lineIn(row)
    const open = paragraphs.at(-1)
    const above = open?.lines.at(-1)
    const { baseline } = line ?? (row[0] as Piece)
    const wraps =
      line &&
      above &&
      row.length === 1 &&
      (isAlike(above, line) || (line.face?.isBold && above.face?.isBold && SECTION_NUMBER.test(open?.text ?? ''))) &&
      baseline - above.baseline <= (GOES_ON.test(line.text) ? DROP.margin : DROP.wrapped) * line.size &&
      line.left < above.right + line.size &&
      line.right > above.left &&
      !SUBSECTION.test(line.text)
    if (open && wraps) {
      open.rows.push(row)
      open.lines.push(line)
      open.text += ` ${line.text}`
      open.bottom = baseline
    } else {
      const text = (row.length > 1 && isRightToLeft(row) ? row.toReversed() : row).map(({ text }) => text).join(' ')
      paragraphs.push({ rows: [row], lines: line ? [line] : [], text, top: baseline, bottom: baseline })
    }
  }
  return paragraphs
}

const isLarge = ({ size }: Piece, body: Body): boolean => size > Math.max(body.size, SMALL_PRINT_POINTS) * SIZE.large

/** A row of a table, and no item of a list. */
const hasCells = ({ rows: [row = []], lines }: Paragraph): boolean =>
  lines.length === 0 && !(row.length === 2 && MARKER.test(row[0]?.text ?? ''))

const isProse = (paragraph: Paragraph | undefined): boolean =>
  paragraph !== undefined &&
  !hasCells(paragraph) &&
  paragraph.rows.some((row) => row.some(({ left, right, size }) => right - left >= MIN_PROSE_WIDTH * size))

/** How many lines lie between this paragraph and the nearest row of cells on one side, if that is near. */
function linesToCells(paragraphs: Paragraph[], index: number, step: 1 | -1, body: Body): number {
  let lines = 0
  for (let at = index + step; lines <= MAX_LABELS.other; at += step) {
    const other = paragraphs[at]
    if (!other) break
    const isMargin = other.top <= body.top + 1 && !(paragraphs[at + 1] && hasCells(paragraphs[at + 1] as Paragraph))
    if (hasCells(other) && !isMargin) return lines
    lines += other.rows.length
  }
  return Infinity
}

function isHeading(paragraphs: Paragraph[], index: number, body: Body, headings: Set<Paragraph | undefined>): boolean {
  const { lines, text, top, bottom } = paragraphs[index] as Paragraph
  const [first] = lines
  if (!first || first.face?.isFurniture || text.length > MAX_CHARS.all || !/\p{L}{2}/u.test(text)) return false
  if (first.face?.headingLevel) return true
  const large = isLarge(first, body)
  if (lines.length > MAX_LINES[large ? 'large' : 'other'] || first.text.length >= MAX_CHARS.line) return false
  if (CAPTION.test(text) || NO_TITLE.test(text) || BULLETED.test(text)) return false

  const [before, after] = [paragraphs[index - 1], paragraphs[index + 1]]
  const spaceAbove = before ? (top - before.bottom) / first.size : Infinity
  const spaceBelow = after ? (after.top - bottom) / first.size : Infinity
  const toCellsBelow = linesToCells(paragraphs, index, 1, body)
  const labels = linesToCells(paragraphs, index, -1, body) + lines.length + toCellsBelow
  const isNumbered = NUMBERED.test(text)
  const isSentence = ENDS_CLAUSE.test(text) && (lines.length > 1 || text.length > MAX_CHARS.plain / 2)

  if (large) {
    if (labels <= MAX_LABELS.large || isSentence || (GOES_ON.test(text) && top > body.top + 1)) return false
    // Under a title come its subtitle and authors.
    const above = before?.lines[0]
    const isUnderTitle = above && isLarge(above, body) && above.size * SIZE.same >= first.size
    return !isUnderTitle || isNumbered || (isProse(after) && !isLarge(after?.rows[0]?.[0] as Piece, body))
  }

  const { face, size } = first
  if (!face || size < body.size * SIZE.least || lines.some(({ isMixed }) => isMixed) || GOES_ON.test(text)) return false
  if (isSentence || (ENDS_CLAUSE.test(text) && !isNumbered) || bottom >= body.bottom - first.size * DROP.wide)
    return false
  if (after && GOES_ON.test(after.text) && after.rows[0]?.length === 1 && !/^.[.)]/.test(after.text)) return false
  const isRunningHead = top <= body.top + 1 && size <= body.size * SIZE.same && spaceBelow > DROP.margin
  if (isRunningHead && !SUBSECTION.test(text)) return false
  // A table's labels and the names of its columns are bold too.
  if (labels <= MAX_LABELS.other && !(isNumbered && spaceAbove > DROP.wide)) return false
  if (toCellsBelow <= 1 && spaceBelow < DROP.apart && !isNumbered) return false

  const followsHeading = headings.has(before)
  // Between a heading and its table stand the table's period and units.
  if (followsHeading && toCellsBelow <= 1 && !isNumbered) return false
  if (face.isBold && !body.face?.isBold) {
    const isApart =
      spaceAbove >= DROP.apart || followsHeading || (isProse(after) && ENDS_CLAUSE.test(before?.text ?? ''))
    const opensText = paragraphs
      .slice(index + 1, index + 4)
      .some((next) => isProse(next) || next.lines.length === 0 || BULLETED.test(next.text))
    return isApart && (opensText || isNumbered || (!after && size > body.size * SIZE.larger))
  }

  // Without size or weight, it takes clear space above, running text below and one more sign.
  const belongsBelow = spaceAbove >= DROP.wide && spaceAbove >= spaceBelow * SIZE.least
  if (!(belongsBelow || followsHeading) || !isProse(after) || text.length > MAX_CHARS.plain) return false
  if (SUBSECTION.test(text)) return !SUBSECTION.test(after?.text ?? '') && !text.endsWith(':')
  const next = after?.rows[0]?.at(-1) as Piece
  const isCapitals = !/[\p{Ll}\p{Lo}]/u.test(text) && /\p{Lu}{4}/u.test(text)
  const standsOut =
    size > Math.max(body.size, next.size) * SIZE.larger ||
    (face.font !== body.face?.font && face.font !== next.face?.font) ||
    (face.shade !== body.face?.shade && face.shade !== next.face?.shade) ||
    (isCapitals && /\p{Ll}/u.test(next.text))
  return standsOut && (isNumbered || !followsHeading) && next.size >= body.size * SIZE.least
}
