import { sum } from '../../common/text.ts'
import { type Content, note, ours, plainText } from '../../documents/blocks.ts'
import type { Box, Face, Look, Matrix } from './engine.ts'
import { boxOf } from './painter.ts'
import type { Piece } from './rows.ts'
import { joinRuledCells } from './ruled-cells.ts'
import type { Rules } from './rules.ts'

export interface Drawn {
  str: string
  dir: string
  transform: Matrix
  width: number
  height: number
  look?: Look
  face?: Face
  /** Set where it is more than `str` in one look. */
  content?: Content
}

export interface Annotation {
  subtype: string
  rect: Box
  quadPoints?: Float32Array | null
  fileId?: string
  file?: { filename: string }
  hidden?: boolean
  url?: string
  contentsObj?: { str: string }
  fieldValue?: string | string[] | null
  checkBox?: boolean
  radioButton?: boolean
  pushButton?: boolean
  password?: boolean
  exportValue?: string
  buttonValue?: string
  options?: { exportValue: string; displayValue: string }[]
}

const ANGLE_STEP = Math.PI / 36
const FIELD_TEXT_SIZE = 10
const QUAD_NUMBERS = 8

/** An annotation that runs over several lines has a box for each. */
export function areasOf({ rect, quadPoints }: Annotation): Box[] {
  if (!quadPoints) return [rect]
  return Array.from({ length: quadPoints.length / QUAD_NUMBERS }, (_, quad) => {
    const corner = (at: number) => [...quadPoints.subarray(at, at + 2)] as [number, number]
    return boxOf([0, 2, 4, 6].map((offset) => corner(quad * QUAD_NUMBERS + offset)))
  })
}

/** A page's text, grouped by the direction in which it runs, the commonest first. Each group is turned upright. */
export function piecesOf(items: Drawn[], annotations: Annotation[], rules?: Rules): Piece[][] {
  const drawn = [...items, ...annotations.flatMap(drawnFor)]
  const byAngle = new Map<number, Piece[]>()
  for (const [order, { str, dir, transform, width, height, look, face, content }] of drawn.entries()) {
    const text = str.trim()
    if (text === '') continue
    const [a, b, c, d, x, y] = transform
    const isVertical = dir === 'ttb'
    const step = (Math.round(Math.atan2(b, a) / ANGLE_STEP) + (isVertical ? 54 : 72)) % 72
    const [cos, sin] = [Math.cos(step * ANGLE_STEP), Math.sin(step * ANGLE_STEP)]
    const left = x * cos + y * sin
    const piece = {
      text,
      content: content ?? (look ? [{ text, ...look }] : text),
      left,
      right: left + Math.abs(isVertical ? height : width),
      baseline: x * sin - y * cos,
      size: Math.hypot(c, d) || 1,
      order,
      face,
      isAsDrawn: content === undefined,
    }
    if (!byAngle.get(step)?.push(piece)) byAngle.set(step, [piece])
  }
  const upright = byAngle.get(0)
  if (upright && rules) byAngle.set(0, joinRuledCells(upright, rules))
  const charsIn = (pieces: Piece[]): number => sum(pieces.map(({ text }) => text.length))
  return [...byAngle.values()].sort((first, second) => charsIn(second) - charsIn(first))
}

/** What someone typed into a form or wrote in a note is not in the page's own text. */
function drawnFor(annotation: Annotation): Drawn[] {
  const content = annotation.hidden ? '' : contentOf(annotation)
  const str = plainText(content)
  if (str === '') return []
  const [left, bottom, right, top] = annotation.rect
  const size = FIELD_TEXT_SIZE
  const baseline = Math.max(top - size * 1.5, (top + bottom) / 2 - size * 0.35)
  const width = Math.min(right - left, str.length * size * 0.5)
  return [
    {
      str,
      content,
      dir: 'ltr',
      transform: [size, 0, 0, size, annotation.url ? right + 2 : left + 2, baseline],
      width: annotation.url ? 0 : width,
      height: size,
    },
  ]
}

const oneLine = (text = ''): string => text.replace(/\s+/g, ' ').trim()

function contentOf(annotation: Annotation): Content {
  const { subtype, fieldValue, contentsObj, url } = annotation
  if (subtype === 'Link') return url ? [{ ...ours('link'), href: url }] : ''
  const written = oneLine(contentsObj?.str)
  if (subtype === 'FreeText') return written
  if (subtype !== 'Widget') return subtype !== 'Popup' && written ? note('note', written) : ''
  if (annotation.pushButton || annotation.password) return ''
  if (annotation.checkBox || annotation.radioButton) {
    return fieldValue && fieldValue !== 'Off' && fieldValue === (annotation.exportValue ?? annotation.buttonValue)
      ? '[x]'
      : '[ ]'
  }
  const shown = (value: string): string =>
    annotation.options?.find(({ exportValue }) => exportValue === value)?.displayValue ?? value
  return oneLine([fieldValue ?? []].flat().map(shown).join(', '))
}
