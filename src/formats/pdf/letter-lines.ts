import { firstFrom } from '../../common/first-from.ts'
import type { Letter } from './drawing.ts'
import type { Box } from './engine.ts'
import { boxOf } from './painter.ts'

/** Letters that share a direction and nearly a baseline, from left to right. */
export type LetterLine = Letter[]

/** In ems. */
const SAME_BASELINE = 0.15

const middleOf = ({ left, right }: Letter): number => (left + right) / 2

/** The lines of each direction, from the bottom. */
export function linesByDirection(letters: Letter[]): Map<number, LetterLine[]> {
  const stretches = splitWhere(letters, (a, b) => a.baseline !== b.baseline || a.degrees !== b.degrees)
  const first = (stretch: Letter[]): Letter => stretch[0] as Letter
  stretches.sort((a, b) => first(a).baseline - first(b).baseline)
  const directions = new Map<number, LetterLine[]>()
  for (const [degrees, group] of Map.groupBy(stretches, (stretch) => first(stretch).degrees)) {
    const lines: LetterLine[] = []
    for (const stretch of group) {
      const line = lines.at(-1)
      const { baseline, size } = first(stretch)
      if (line && baseline - first(line).baseline <= SAME_BASELINE * Math.min(size, first(line).size))
        for (const letter of stretch) line.push(letter)
      else lines.push(stretch)
    }
    for (const line of lines) line.sort((a, b) => a.left - b.left)
    directions.set(degrees, lines)
  }
  return directions
}

export function splitWhere(letters: Letter[], parts: (before: Letter, after: Letter) => boolean): Letter[][] {
  const stretches: Letter[][] = []
  let start = 0
  for (let end = 1; end <= letters.length; end++) {
    if (end < letters.length && !parts(letters[end - 1] as Letter, letters[end] as Letter)) continue
    stretches.push(letters.slice(start, end))
    start = end
  }
  return stretches
}

const heightOf = (line: LetterLine): number => (line[0] as Letter).baseline

export function linesBetween(lines: LetterLine[], bottom: number, top: number): LetterLine[] {
  const start = firstFrom(lines, heightOf, bottom)
  let end = start
  while (end < lines.length && heightOf(lines[end] as LetterLine) <= top) end++
  return lines.slice(start, end)
}

/** The letters whose middles lie between a box's sides, and whose lines lie between its bottom and top. */
export function lettersIn(lines: LetterLine[], [left, bottom, right, top]: Box): Letter[] {
  const found: Letter[] = []
  for (const line of linesBetween(lines, bottom, top)) {
    for (let at = firstFrom(line, middleOf, left); at < line.length && middleOf(line[at] as Letter) <= right; at++)
      found.push(line[at] as Letter)
  }
  return found
}

/** A box of the page in the frame of letters that are turned by a multiple of 90 degrees. */
export function turned(box: Box, degrees: number): Box {
  if (degrees === 0) return box
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)]
  const turn = (x: number, y: number): [number, number] => [x * cos + y * sin, y * cos - x * sin]
  return boxOf([turn(box[0], box[1]), turn(box[2], box[3])])
}
