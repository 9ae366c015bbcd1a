import type { Backdrop } from './backdrop.ts'
import { withoutRadicals, withoutShapes } from './characters.ts'
import type { ActualText, Corrections, Drawing, Letter } from './drawing.ts'
import type { Box } from './engine.ts'
import { type LetterLine, lettersIn, linesByDirection, splitWhere, turned } from './letter-lines.ts'
import type { Shape } from './painter.ts'
import { inReadingOrder, RIGHT_TO_LEFT } from './reading-order.ts'
import { COVER, isFaint, MAX_STRIKE_HEIGHT, STAMP, STRIKE } from './thresholds.ts'

export interface Appearance {
  corrections: Corrections
  /** The indexes of the glyphs that are struck out. */
  struck: Set<number>
  /** Watermarks and stamps, taken out of the text that they lie across. */
  stamps: string[]
  hasUnseenText: boolean
}

const MEANINGLESS = /[\p{Co}\ufffd]/u
/** In ems. */
const MAX_DOUBLE_SHIFT = 0.15
const WORD_GAP = 0.15
const CELL_GAP = 1
/** A rule that goes on past the text strikes it only if it is drawn over at least this many letters. */
const MIN_STRUCK_ROW = 8
const MAX_OVERDRAWN = 8

/** Where the text that a person sees differs from the glyphs that the page draws. */
export function appearanceOf(
  { letters, actualTexts, painter }: Drawing,
  strikeOuts: Box[],
  backdrop: Backdrop,
): Appearance {
  const unseen = new Set(letters.filter((letter) => letter.isHidden || backdrop.hidesLetter(letter, 'all')))
  const struck = new Set<Letter>()
  const directions = linesByDirection(letters)
  for (const [degrees, lines] of directions) {
    if (degrees % 90 !== 0) continue
    for (const shape of painter.shapes) {
      const box = turned(shape.box, degrees)
      for (const letter of coveredBy(shape, box, lines)) unseen.add(letter)
      for (const letter of struckBy(shape, box, lines)) struck.add(letter)
    }
    for (const area of strikeOuts) {
      const [left, bottom, right, top] = turned(area, degrees)
      const slack = (top - bottom) / 4
      for (const letter of lettersIn(lines, [left, bottom - slack, right, top - slack * 2])) struck.add(letter)
    }
  }
  const doubles = doublesIn([...directions.values()].flat(), letters, unseen)
  const seen = without(without(letters, unseen), doubles)
  const stamps = stampsIn(seen, directions, unseen)
  const corrections: Corrections = new Map()
  for (const { index } of [...unseen, ...doubles, ...stamps.flat()]) corrections.set(index, null)
  replaceByActual(actualTexts, letters, corrections)
  return {
    corrections,
    struck: new Set(struck.size > 0 ? struckWords(seen, struck) : []),
    stamps: [...new Set(stamps.map(textOf).map(asRead))],
    hasUnseenText: unseen.size > 0,
  }
}

const without = (letters: Letter[], others: Set<Letter>): Letter[] =>
  others.size > 0 ? letters.filter((letter) => !others.has(letter)) : letters

const textOf = (letters: Letter[]): string =>
  splitWhere(letters, (a, b) => b.index > a.index + 1 || b.left - a.right > WORD_GAP * a.size)
    .map((word) => word.map(({ text }) => text).join(''))
    .join(' ')

const asRead = (drawn: string): string =>
  inReadingOrder([...drawn].map((text) => ({ text })))
    .map(({ text }) => text)
    .join('')

function coveredBy({ isOpaque, after }: Shape, [left, bottom, right, top]: Box, lines: LetterLine[]): Letter[] {
  if (!isOpaque || after === 0) return []
  return lettersIn(lines, [left, bottom - 2, right, top]).filter(
    ({ index, baseline, size, paint, left: start, right: end }) =>
      index < after &&
      Math.max(left - start, end - right) <= COVER.side * size &&
      !paint.isInvisible &&
      bottom <= baseline + COVER.bottom * size &&
      top >= baseline + COVER.top * size,
  )
}

function struckBy({ isWhite, after }: Shape, [left, bottom, right, top]: Box, lines: LetterLine[]): Letter[] {
  const [height, thickness] = [(bottom + top) / 2, top - bottom]
  if (isWhite || thickness < 0 || right - left < thickness * 2 || thickness > MAX_STRIKE_HEIGHT / 2) return []
  const crossed = lettersIn(lines, [left, height - MAX_STRIKE_HEIGHT, right, height]).filter(
    ({ baseline, size, paint }) =>
      height >= baseline + STRIKE.lowest * size &&
      height <= baseline + STRIKE.highest * size &&
      thickness <= STRIKE.maxThickness * size &&
      !paint.isInvisible,
  )
  const [first, last] = [crossed[0], crossed.at(-1)]
  if (!first || !last) return []
  const fits = Math.max(first.left - left, right - last.right) <= STRIKE.maxOverhang * first.size
  return fits || (crossed.length >= MIN_STRUCK_ROW && last.index < after) ? crossed : []
}

/** A rule through nothing but dots or dashes strikes nothing out. */
function struckWords(seen: Letter[], struck: Set<Letter>): number[] {
  const stretches = splitWhere(
    seen,
    (a, b) =>
      struck.has(a) !== struck.has(b) ||
      Math.abs(a.baseline - b.baseline) > a.size / 2 ||
      Math.abs(b.left - a.right) > CELL_GAP * a.size * 0.6,
  )
  return stretches
    .filter((stretch) => stretch.some((letter) => struck.has(letter) && /[\p{L}\p{N}\p{Sc}]/u.test(letter.text)))
    .flatMap((stretch) => stretch.map(({ index }) => index))
}

/** Bold and shadows are faked by drawing text again, a hair aside. */
function doublesIn(lines: LetterLine[], letters: Letter[], unseen: Set<Letter>): Set<Letter> {
  const twins = new Map<Letter, Letter>()
  for (const line of lines) {
    for (let at = 1; at < line.length; at++) {
      const letter = line[at] as Letter
      const reach = Math.min(MAX_DOUBLE_SHIFT * letter.size, (letter.right - letter.left) / 2)
      for (let back = at - 1; back >= Math.max(0, at - MAX_OVERDRAWN); back--) {
        const other = line[back] as Letter
        if (letter.left - other.left >= reach) break
        const isAlike = other.text === letter.text && Math.abs(other.size - letter.size) < letter.size / 10
        if (!isAlike || unseen.has(other) || unseen.has(letter)) continue
        if (other.index < letter.index) twins.set(letter, other)
        else twins.set(other, letter)
      }
    }
  }
  if (twins.size === 0) return new Set()
  // Two different texts that overlap may share a letter by chance, so the whole word must be drawn again.
  const words = splitWhere(letters, (a, b) => a.run !== b.run || b.index > a.index + 1)
  return new Set(
    words.flatMap((word) =>
      word.every((letter) => twins.has(letter)) ? word : word.filter((letter) => twins.get(letter)?.run === letter.run),
    ),
  )
}

function stampsIn(seen: Letter[], directions: Map<number, LetterLine[]>, unseen: Set<Letter>): Letter[][] {
  const stretches = splitWhere(
    seen,
    (a, b) =>
      a.size !== b.size ||
      a.isWatermark !== b.isWatermark ||
      a.paint.lightness !== b.paint.lightness ||
      Math.abs(a.baseline - b.baseline) > a.size / 2 ||
      Math.abs(b.left - a.right) > CELL_GAP * a.size,
  )
  return stretches.filter((stretch) => {
    const [first, last] = [stretch[0] as Letter, stretch.at(-1) as Letter]
    if (first.isWatermark) return true
    const minLetters = first.right - first.left >= first.size * 0.99 ? 2 : STAMP.minLetters
    if (stretch.length < minLetters || stretch.length > STAMP.maxLetters || first.paint.isInvisible) return false
    const { baseline, size } = first
    const faint = isFaint(first)
    const beneath = (left: number, right: number, ratio: number): Letter[] =>
      lettersIn(directions.get(first.degrees) ?? [], [
        left,
        baseline - size * STAMP.below,
        right,
        baseline + size * STAMP.above,
      ]).filter(
        (other) =>
          (other.index < first.index || other.index > last.index) &&
          other.size * ratio <= size &&
          !(faint && other.size * STAMP.size > size && (isFaint(other) || other.text === first.text)) &&
          !unseen.has(other) &&
          !other.isWatermark,
      )
    if (beneath(first.left, last.right, faint ? 1 : STAMP.size).length >= STAMP.minCrossed)
      return stretch.some(({ text }) => /\p{L}/u.test(text))
    // Between a table's cells it touches none of them, but would still join their row.
    return (
      faint &&
      stretch.some(({ text }) => /\p{L}/u.test(text)) &&
      beneath(-Infinity, Infinity, STAMP.sizeBetweenCells).length >= STAMP.minCrossed
    )
  })
}

const bare = (text: string): string => text.normalize('NFKC').replace(/[\s\p{Cc}\p{Cf}]/gu, '')

function replaceByActual(actualTexts: ActualText[], letters: Letter[], corrections: Corrections): void {
  if (actualTexts.length === 0) return
  const drawn: string[] = []
  for (const { index, text } of letters) drawn[index] = text
  for (const { start, end, text } of actualTexts) {
    const indexes = Array.from({ length: end - start }, (_, offset) => start + offset)
    const shown = indexes.filter((index) => corrections.get(index) !== null)
    const isLeftOut = shown.length < indexes.length && !shown.some((index) => index in drawn)
    const glyphs = indexes.map((index) => drawn[index] ?? '').join('')
    // Right-to-left text is put in order later, from how it is drawn. One glyph may stand for several like letters.
    const isOrdered = end - start > 1 && RIGHT_TO_LEFT.test(text) && RIGHT_TO_LEFT.test(glyphs)
    if (isLeftOut || isOrdered || MEANINGLESS.test(text) || bare(text) === bare(glyphs)) continue
    const plain = withoutShapes(withoutRadicals(text))
      .replace(/\p{Cc}/gu, ' ')
      .replaceAll('\u00ad', '')
    const actual = RIGHT_TO_LEFT.test(plain) ? [...plain].reverse().join('') : plain
    for (const [at, index] of shown.entries()) corrections.set(index, at === 0 ? actual : '')
  }
}
