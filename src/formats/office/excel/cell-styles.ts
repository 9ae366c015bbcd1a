/** What a workbook's styles and rich text do to the meaning of a cell. */
import { type Run, writeRuns } from '../blocks.ts'
import { builtInFormat, numberWriter } from '../number-format.ts'
import { child, childrenNamed, isTrue, type XmlElement } from '../open-xml.ts'

type Look = Omit<Run, 'text'>

export interface CellStyle {
  look: Look
  writeNumber(value: number): string
}

/** A run with no look of its own has the cell's. */
export type RichText = string | { text: string; look?: Look }[]

export const PLAIN_STYLE: CellStyle = { look: {}, writeNumber: numberWriter() }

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
      writeNumber: numberWriter(codes.get(numFmtId) ?? builtInFormat(Number(numFmtId)), isFrom1904),
    }
  })
}

function lookOf(font: XmlElement): Look {
  const strike = child(font, 'strike')
  return {
    isStruck: strike !== undefined && isTrue(strike.attributes.val ?? '1'),
    isRaised: child(font, 'vertAlign')?.attributes.val === 'superscript',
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

export function writeRichText(rich: RichText, cell: Look = {}): string {
  if (typeof rich !== 'string') return writeRuns(rich.map(({ text, look = cell }) => ({ text, ...look })))
  return cell.isStruck ? writeRuns([{ text: rich, isStruck: true }]) : rich
}

/** Excel spells a control character as `_x000D_`. */
export const unescapeText = (text: string): string =>
  text.replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
