import type { Box, Matrix } from './engine.ts'
import type { Piece } from './rows.ts'

export interface Drawn {
  str: string
  dir: string
  transform: Matrix
  width: number
  height: number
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

/** A page's text, grouped by the direction in which it runs, the commonest first. Each group is turned upright. */
export function piecesOf(items: Drawn[], annotations: Annotation[], links: boolean): Piece[][] {
  const drawn = [...items, ...annotations.flatMap((annotation) => drawnFor(annotation, links))]
  const byAngle = new Map<number, Piece[]>()
  for (const [order, { str, dir, transform, width, height }] of drawn.entries()) {
    const text = str.trim()
    if (text === '') continue
    const [a, b, c, d, x, y] = transform
    const isVertical = dir === 'ttb'
    const step = (Math.round(Math.atan2(b, a) / ANGLE_STEP) + (isVertical ? 54 : 72)) % 72
    const [cos, sin] = [Math.cos(step * ANGLE_STEP), Math.sin(step * ANGLE_STEP)]
    const left = x * cos + y * sin
    const piece = {
      text,
      left,
      right: left + Math.abs(isVertical ? height : width),
      baseline: x * sin - y * cos,
      size: Math.hypot(c, d) || 1,
      order,
    }
    if (!byAngle.get(step)?.push(piece)) byAngle.set(step, [piece])
  }
  return [...byAngle.values()].sort((first, second) => second.length - first.length)
}

/** What someone typed into a form or wrote in a note is not in the page's own text. */
function drawnFor(annotation: Annotation, links: boolean): Drawn[] {
  const str = annotation.hidden ? '' : textOf(annotation, links).replace(/\s+/g, ' ')
  if (str.trim() === '') return []
  const [left, bottom, right, top] = annotation.rect
  const size = FIELD_TEXT_SIZE
  const baseline = Math.max(top - size * 1.5, (top + bottom) / 2 - size * 0.35)
  const width = Math.min(right - left, str.length * size * 0.5)
  return [
    {
      str,
      dir: 'ltr',
      transform: [size, 0, 0, size, annotation.url ? right + 2 : left + 2, baseline],
      width: annotation.url ? 0 : width,
      height: size,
    },
  ]
}

function textOf(annotation: Annotation, links: boolean): string {
  const { subtype, fieldValue, contentsObj, url } = annotation
  if (subtype === 'Link') return links && url ? `(${url})` : ''
  if (subtype === 'FreeText') return contentsObj?.str ?? ''
  if (subtype !== 'Widget') return subtype !== 'Popup' && contentsObj?.str ? `[note: ${contentsObj.str}]` : ''
  if (annotation.pushButton || annotation.password) return ''
  if (annotation.checkBox || annotation.radioButton) {
    return fieldValue && fieldValue !== 'Off' && fieldValue === (annotation.exportValue ?? annotation.buttonValue)
      ? '[x]'
      : '[ ]'
  }
  const shown = (value: string): string =>
    annotation.options?.find(({ exportValue }) => exportValue === value)?.displayValue ?? value
  return [fieldValue ?? []].flat().map(shown).join(', ')
}
