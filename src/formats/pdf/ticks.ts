// Ticks and crosses that a page draws as lines or outlines, where it could have used a character.
import { sum } from '../../common/text.ts'
import type { Backdrop } from './backdrop.ts'
import type { Box } from './engine.ts'
import { boxOf, boxOfLines, type Figure, type Point } from './painter.ts'
import type { Drawn } from './pieces.ts'

interface Mark {
  text: string
  box: Box
}

type Stroke = [Point, Point]

/** In points. */
const SIZE = { least: 3, most: 30 }
const MAX_POINTS = 200
/** More than this are a pattern or a chart's points. */
const MAX_MARKS = 600
/** As shares of a mark's size: how far its outline may lie from the ideal strokes, and they from it. */
const MAX_STRAY = 0.24
const SAMPLES = [0, 0.25, 0.5, 0.75, 1]
/** How much larger than its mark a box may be, and how much smaller. */
const BOX_SIZE = { least: 0.6, most: 2.6 }
/** In ems: how far from the middle of a line of text a mark may be, beside one line and beside a wrapped cell. */
const ON_LINE = 0.6
const IN_ROW = 1.3
/** A chart's crosses lie level with a label only by chance. */
const MIN_SHARE_IN_ROWS = 0.8
const IN_BOX: Record<string, string> = { '✓': '☑', '✗': '[x]' }
const DOT = '◉'
/** Of the ring around it. */
const DOT_SIZE = { least: 0.4, most: 0.75 }

const middleOf = ([left, bottom, right, top]: Box): Point => [(left + right) / 2, (bottom + top) / 2]
const sizeOf = ([left, bottom, right, top]: Box): number => Math.max(right - left, top - bottom)
const touches = (a: Box, b: Box): boolean =>
  a[0] <= b[2] + 1 && b[0] <= a[2] + 1 && a[1] <= b[3] + 1 && b[1] <= a[3] + 1
const holds = (box: Box, [x, y]: Point): boolean => x > box[0] && x < box[2] && y > box[1] && y < box[3]
const pointsAlong = ([[x, y], [toX, toY]]: Stroke): Point[] =>
  SAMPLES.map((share) => [x + (toX - x) * share, y + (toY - y) * share])

function distanceTo([[x, y], [toX, toY]]: Stroke, [pointX, pointY]: Point): number {
  const [wide, high] = [toX - x, toY - y]
  const share = Math.min(1, Math.max(0, ((pointX - x) * wide + (pointY - y) * high) / (wide ** 2 + high ** 2 || 1)))
  return Math.hypot(x + wide * share - pointX, y + high * share - pointY)
}

const follows = (strokes: Stroke[], others: Stroke[]): boolean =>
  strokes.every((stroke) =>
    pointsAlong(stroke).every((point) => others.some((other) => distanceTo(other, point) <= MAX_STRAY)),
  )

/** The mark that these figures make together, told by laying their outline over an ideal one. */
function markOf(figures: Pick<Figure, 'outline' | 'isFilled'>[]): Mark | undefined {
  const box = boxOfLines(figures.flatMap(({ outline }) => outline))
  const [width, height] = [box[2] - box[0], box[3] - box[1]]
  if (Math.min(width, height) < Math.max(SIZE.least, sizeOf(box) / 2)) return undefined
  const strokes = figures.flatMap(({ outline, isFilled }) =>
    outline.flatMap((line) => {
      const points = line.map(([x, y]): Point => [(x - box[0]) / width, (y - box[1]) / height])
      const ends = isFilled ? [...points.slice(1), points[0] as Point] : points.slice(1)
      return ends.map((end, at): Stroke => [points[at] as Point, end])
    }),
  )
  if (strokes.length === 0) return undefined
  const fits = (...ideal: Stroke[]): boolean => follows(strokes, ideal) && follows(ideal, strokes)
  const rising: Stroke = [
    [0, 0],
    [1, 1],
  ]
  if (
    fits(rising, [
      [0, 1],
      [1, 0],
    ])
  )
    return { text: '✗', box }
  const points = strokes.flat()
  const start = points.reduce((best, point) => (point[0] < best[0] ? point : best))
  const foot = points.reduce((best, point) => (point[1] < best[1] ? point : best))
  // The short arm sets a tick apart from a slash, and from an arrowhead, whose arms are alike.
  const hasShortArm = start[1] > 0.2 && start[1] < 0.75 && foot[0] > 0.15 && foot[0] < 0.55
  return hasShortArm && fits([start, foot], [foot, [1, 1]]) ? { text: '✓', box } : undefined
}

/** A square or a ring. */
function isBox({ outline, box }: Figure): boolean {
  const [[x, y], size] = [middleOf(box), sizeOf(box)]
  if (!(Math.min(box[2] - box[0], box[3] - box[1]) > Math.max(SIZE.least, size * 0.8))) return false
  const points = outline.flat()
  return (
    points.length >= 4 &&
    points.every((point) => Math.hypot(point[0] - x, point[1] - y) > size * 0.35) &&
    !markOf([{ outline, isFilled: false }])
  )
}

/** An icon is often one path: a disc or a square, and the mark within it. */
function partsOf(figure: Figure): Figure[] {
  if (figure.outline.length < 2) return [figure]
  const frames = figure.outline.filter((line) => isBox({ ...figure, outline: [line], box: boxOf(line) }))
  const inner = figure.outline.filter((line) => !frames.includes(line))
  if (frames.length === 0 || inner.length === 0) return [figure]
  return [frames, inner].map((outline) => ({ ...figure, outline, box: boxOf(outline.flat()) }))
}

/** In a word that is drawn as outlines, an x has other letters close on either side. */
function isLetterBeside(mark: Box, other: Figure | undefined): boolean {
  if (!other?.isFilled || other.box[3] - other.box[1] < SIZE.least) return false
  const gap = Math.max(other.box[0] - mark[2], mark[0] - other.box[2])
  return Math.abs(gap) < sizeOf(mark) / 3 && Math.abs(other.box[1] - mark[1]) < sizeOf(mark) / 2
}

function marksIn(figures: Figure[], backdrop: Backdrop): Mark[] {
  const small = figures
    .filter(({ box, outline }) => sizeOf(box) <= SIZE.most && sum(outline.map(({ length }) => length)) <= MAX_POINTS)
    .flatMap(partsOf)
  const marks: Mark[] = []
  const rest: Figure[] = []
  for (let at = 0; at < small.length && marks.length <= MAX_MARKS; at++) {
    const [figure, next] = [small[at] as Figure, small[at + 1]]
    const single = markOf([figure])
    // Each of its two strokes may be drawn by itself.
    const mark = single ?? (next && touches(figure.box, next.box) && !markOf([next]) && markOf([figure, next]))
    if (!mark) rest.push(figure)
    else if (!single) at++
    const isRepeat = mark && marks.at(-1) && holds((marks.at(-1) as Mark).box, middleOf(mark.box))
    const isLetter =
      single && figure.isFilled && [small[at - 1], next].some((other) => isLetterBeside(single.box, other))
    if (mark && !isRepeat && !isLetter && !backdrop.hidesFigure(figure)) marks.push(mark)
  }
  const boxes = rest.filter(isBox).slice(0, MAX_MARKS * 2)
  const dots = new Set(
    boxes.filter(
      (dot) => dot.isFilled && boxes.some((ring) => isAround(ring.box, dot.box)) && !backdrop.hidesFigure(dot),
    ),
  )
  for (const { box } of dots) marks.push({ text: DOT, box })
  if (marks.length === 0 || marks.length > MAX_MARKS) return []
  return withBoxes(
    marks,
    boxes.filter((box) => !dots.has(box)),
  )
}

/** As the ring of a chosen radio button is around its dot. */
function isAround(ring: Box, dot: Box): boolean {
  const [[x, y], [dotX, dotY], share] = [middleOf(ring), middleOf(dot), sizeOf(dot) / sizeOf(ring)]
  return share >= DOT_SIZE.least && share <= DOT_SIZE.most && Math.hypot(x - dotX, y - dotY) < sizeOf(dot) / 6
}

/** Where some boxes are marked, the empty ones like them are answers too. */
function withBoxes(marks: Mark[], boxes: Figure[]): Mark[] {
  const sizes = new Set<number>()
  const found = marks.map((mark) => {
    const around = boxes.find(({ box }) => {
      const ratio = sizeOf(box) / sizeOf(mark.box)
      return holds(box, middleOf(mark.box)) && ratio >= BOX_SIZE.least && ratio <= BOX_SIZE.most
    })
    if (!around) return mark
    // A cross on a coloured disc is a sign for "no", and one in a square is a choice.
    const isSquare = around.outline
      .flat()
      .some(([x, y]) => Math.hypot(x - around.box[0], y - around.box[1]) < sizeOf(around.box) * 0.15)
    if (!isSquare && mark.text !== DOT) return mark
    sizes.add(Math.round(sizeOf(around.box)))
    return { text: IN_BOX[mark.text] ?? mark.text, box: around.box }
  })
  for (const { box } of boxes) {
    const isEmpty = sizes.has(Math.round(sizeOf(box))) && !found.some((mark) => holds(mark.box, middleOf(box)))
    if (isEmpty) found.push({ text: '[ ]', box })
  }
  return found
}

/** The items with the page's ticks and crosses among them, each beside the text of its row. */
export function withTicks(items: Drawn[], figures: Figure[], backdrop: Backdrop): Drawn[] {
  const marks = marksIn(figures, backdrop)
  if (marks.length === 0) return items
  const texts = items.filter(({ str, transform }) => str.trim() !== '' && transform[0] > 0 && transform[1] === 0)
  const placed = marks.map((mark) => ({ mark, place: placeOf(mark, texts) }))
  const crosses = placed.filter(({ mark }) => mark.text === '✗')
  const isChart = crosses.filter(({ place }) => place).length < crosses.length * MIN_SHARE_IN_ROWS
  const beside = new Map<Drawn, Drawn[]>()
  for (const { mark, place } of placed) {
    if (!place || (isChart && mark.text === '✗')) continue
    beside.set(place.neighbour, [...(beside.get(place.neighbour) ?? [place.neighbour]), place.item])
  }
  return items.flatMap((item) => beside.get(item)?.sort((a, b) => a.transform[4] - b.transform[4]) ?? item)
}

function placeOf({ text, box }: Mark, texts: Drawn[]): { neighbour: Drawn; item: Drawn } | undefined {
  const [x, y] = middleOf(box)
  const offsetOf = ({ transform, height }: Drawn): number => Math.abs(transform[5] + height * 0.35 - y) / height
  const near = texts.filter((item) => offsetOf(item) <= IN_ROW)
  const level = near.filter((item) => offsetOf(item) <= ON_LINE)
  // A figure that text lies on is a part of that text, or a frame around it.
  const liesOn = ({ transform, width }: Drawn): boolean => x > transform[4] && x < transform[4] + width
  if (level.some(liesOn)) return undefined
  const row = level.length > 0 ? level : near
  const gapTo = ({ transform, width }: Drawn): number => Math.max(transform[4] - x, x - transform[4] - width)
  const nearest = row.reduce<Drawn | undefined>(
    (best, item) => (best && gapTo(best) < gapTo(item) ? best : item),
    undefined,
  )
  if (!nearest) return undefined
  const size = nearest.height
  const baseline = level.length > 0 ? nearest.transform[5] : y - size * 0.35
  // Narrower than it is drawn, so that a space parts it from its label.
  const width = (box[2] - box[0]) * 0.8
  const transform: Drawn['transform'] = [size, 0, 0, size, x - width / 2, baseline]
  return { neighbour: nearest, item: { str: text, content: text, dir: 'ltr', transform, width, height: size } }
}
