import { escapeUTF8 } from 'entities'
import { Parser } from 'htmlparser2'
import { CONTENT, chartOf, contentOf, type Edit, paragraphOf, withEdits } from '../open-content.ts'
import { type Attributes, child, descendants, localName, OfficePackage, type XmlElement } from '../open-xml.ts'
import { type Position, shift } from '../raised-text.ts'
import { drawnIn } from '../word/symbol-text.ts'

interface Look {
  position?: Position
  isHidden?: boolean
  font?: string
}

/** Text moved up by less than this share of the line is only adjusted. */
const MIN_LIFT_PERCENT = 15
const MAX_BASE_STYLES = 32

/** Takes out hidden text, and spells out raised text, symbols, comments and charts, which the converter passes over. */
export function reviseOdt(bytes: Uint8Array): Uint8Array {
  const parts = new OfficePackage(bytes, 'OpenDocument')
  if (descendants(parts.tree('META-INF/manifest.xml'), 'encryption-data').length > 0) return bytes
  const styles = new Map<string, XmlElement>()
  for (const part of ['styles.xml', CONTENT])
    parts.each(
      part,
      (name) => name === 'style',
      (style) => styles.set(`${style.attributes.family} ${style.attributes.name}`, style),
    )

  function lookOf(family: string, name: string | undefined, outer: Look, depth = 0): Look {
    const style = styles.get(`${family} ${name}`)
    if (!style || depth > MAX_BASE_STYLES) return outer
    const base = lookOf(family, style.attributes['parent-style-name'], outer, depth + 1)
    return { ...base, ...lookFrom(child(style, 'text-properties')?.attributes ?? {}) }
  }

  const xml = contentOf(parts)
  const edits: Edit[] = []
  const looks: Look[] = []
  /** Paragraphs and tables for the end of the text. */
  const additions: string[] = []
  const replace = (start: number, end: number, text: string): void => void edits.push({ start, end, text })
  let comment: string[] | undefined
  const parser = new Parser(
    {
      onopentag(tag, attributes) {
        const [name, style] = [localName(tag), attributes['text:style-name']]
        if (name === 'annotation') comment = []
        if (name === 'p') comment?.push(' ')
        const outer = looks.at(-1) ?? {}
        if (name === 'p' || name === 'h') looks.push(lookOf('paragraph', style, {}))
        else looks.push(name === 'span' ? lookOf('text', style, outer) : outer)
      },
      ontext(text) {
        const { isHidden, font, position } = looks.at(-1) ?? {}
        const shown = isHidden ? '' : shift(drawnIn(font, text), position)
        if (comment?.length) comment.push(shown)
        if (comment || shown !== text) replace(parser.startIndex, parser.endIndex + 1, comment ? '' : escapeUTF8(shown))
      },
      onclosetag(tag) {
        looks.pop()
        if (tag === 'office:annotation') {
          additions.push(paragraphOf(`Comment: ${comment?.join('').trim()}`))
          comment = undefined
        }
        if (tag === 'office:text' && additions.length > 0)
          replace(parser.startIndex, parser.startIndex, additions.join(''))
      },
    },
    { xmlMode: true },
  )
  for (const name of parts.names.filter((one) => one.endsWith(`/${CONTENT}`))) {
    const chart = chartOf(parts, name)
    if (chart) additions.push(chart)
  }
  parser.end(xml)
  return edits.length === 0 ? bytes : withEdits(parts, xml, edits)
}

function lookFrom({ display, 'text-position': place, 'font-name': font }: Attributes): Look {
  const lift = place?.startsWith('super') ? 100 : place?.startsWith('sub') ? -100 : Number.parseFloat(place ?? '')
  const position = lift >= MIN_LIFT_PERCENT ? 'raised' : lift <= -MIN_LIFT_PERCENT ? 'lowered' : undefined
  return { ...(display && { isHidden: display === 'none' }), ...(place && { position }), ...(font && { font }) }
}
