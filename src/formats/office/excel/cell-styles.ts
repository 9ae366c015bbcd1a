/** What a workbook's styles and rich text do to the meaning of a cell. */
import type { Content, Run } from '../../../documents/blocks.ts'
import { builtInFormat, numberReader, type ShownNumber } from '../number-format.ts'
import { child, childrenNamed, isTrue, type XmlElement } from '../open-xml.ts'

type Look = Omit<Run, 'text'>

export interface CellStyle {
  look: Look
  readNumber(stored: string): ShownNumber
}

/** A run with no look of its own has the cell's. */
export type RichText = string | { text: string; look?: Look }[]

export const PLAIN_STYLE: CellStyle = { look: {}, readNumber: numberReader() }

export function cellStyles(root: XmlElement | undefined, isFrom1904: boolean): CellStyle[] {
  const codes = new Map(
    childrenNamed(child(root, 'numFmts'), 'numFmt').map(({ attributes }) => [
      attributes.numFmtId,
      attributes.formatCode,
    ]),
  )
  const fonts = child(root, 'fonts')?.children.map(lookOf) ?? []
  // Each child counts, since a program may wrap a style in an element of its own.
  return (child(root, 'cellXfs')?.children ?? []).map((entry) => {
    const { numFmtId = '0', fontId = '0' } = (child(entry, 'Fallback', 'xf') ?? entry).attributes
    return {
      look: fonts[Number(fontId)] ?? {},
      readNumber: numberReader(codes.get(numFmtId) ?? builtInFormat(Number(numFmtId)), isFrom1904),
    }
  })
}

function lookOf(font: XmlElement): Look {
  const strike = child(font, 'strike')
  const alignment = child(font, 'vertAlign')?.attributes.val
  return {
    isStruck: strike !== undefined && isTrue(strike.attributes.val ?? '1'),
    script: alignment === 'superscript' ? 'raised' : alignment === 'subscript' ? 'lowered' : undefined,
  }
}

/** Leaves out the phonetic guides, which repeat the text. */
export function richText(element: XmlElement | undefined): RichText {
  const text = unescapeText(child(element, 't')?.text ?? '')
  const runs = childrenNamed(element, 'r').map((run) => {
    const font = child(run, 'rPr')
    return { text: unescapeText(child(run, 't')?.text ?? ''), look: font && lookOf(font) }
  })
  return runs.length === 0 ? text : [{ text }, ...runs]
}

/** A cell that is raised as a whole is no power of anything, so plain text takes only the cell's strike. */
export function styled(rich: RichText, cell: Look = {}): Content {
  if (typeof rich !== 'string') return rich.map(({ text, look = cell }) => ({ text, ...look }))
  return cell.isStruck ? [{ text: rich, isStruck: true }] : rich
}

/** Excel spells a control character as `_x000D_`. A line break becomes a space: it only fits a phrase to its column. */
export const unescapeText = (text: string): string =>
  text
    .replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\r\n?|\n/g, ' ')
