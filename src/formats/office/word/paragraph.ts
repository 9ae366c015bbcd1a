import type { Block, Inline } from '@firecrawl/anydoc-wasm'
import { mathText } from '../math.ts'
import { child, descendants, type Relationship, relationshipId, type XmlElement } from '../open-xml.ts'
import { MIN_LIFT_HALF_POINTS, type Position, shift } from '../raised-text.ts'
import { addressOf, boxFor, drawnFor, type Field } from './fields.ts'
import { isOn, type RunFormat, type Styles } from './styles.ts'
import { drawnIn, insertedSign } from './symbol-text.ts'

/** What a paragraph needs of the part that it stands in. */
export interface Surroundings {
  styles: Styles
  relationships: Map<string, Relationship>
  /** Those that are open. A field may run over several paragraphs. */
  fields: Field[]
  /** The text boxes, charts and diagrams in a drawing. */
  blocksIn(drawing: XmlElement): Block[]
  citeNote(id: string): void
}

const CHARACTERS = new Map(Object.entries({ tab: '\t', ptab: '\t', noBreakHyphen: '-', br: '\n', cr: '\n' }))

const isDeletion = ({ name }: XmlElement): boolean => name === 'del' || name === 'moveFrom'

const withoutDeletions = (element: XmlElement): XmlElement => ({
  ...element,
  children: element.children.filter((one) => !isDeletion(one)).map(withoutDeletions),
})

/** The children that count: none of a tracked deletion, and only one of several renderings of the same thing. */
export function shownChildren(element: XmlElement): XmlElement[] {
  if (isDeletion(element) || element.name.endsWith('Pr')) return []
  if (element.name !== 'AlternateContent') return element.children
  const choice = child(element, 'Choice')
  const isReadable = ['drawing', 't'].some((name) => descendants(choice, name).length > 0)
  return ((isReadable ? choice : child(element, 'Fallback')) ?? choice)?.children ?? []
}

/** `anchored` is what floats beside the paragraph. */
export function readParagraph(paragraph: XmlElement, around: Surroundings): { content: Inline[]; anchored: Block[] } {
  const { styles, fields, relationships } = around
  const outer = styles.ofParagraph(paragraph)
  const content: Inline[] = []
  const anchored: Block[] = []
  let hyperlink: string | undefined

  function add(inline: Inline): void {
    if (fields.some(({ isInResult }) => !isInResult)) return
    const field = fields.at(-1)
    if (field) field.hasResult = true
    const address = hyperlink ?? fields.map(addressOf).find(Boolean)
    if (address && content.at(-1)?.target?.value !== address)
      content.push({ kind: 'link', target: { kind: 'external', value: address }, content: [] })
    const siblings = (address && content.at(-1)?.content) || content
    const last = siblings.at(-1)
    if (inline.kind === 'text' && last?.kind === 'text' && last.style?.strike === inline.style?.strike)
      last.text = `${last.text}${inline.text}`
    else siblings.push(inline)
  }

  function write(text: string, format?: RunFormat): void {
    if (text === '') return
    const strike = Boolean(format?.has('strike') || format?.has('dstrike'))
    const style = { strike, bold: false, italic: false, code: false }
    add({ kind: 'text', text: shift(text, format && positionOf(format)), style })
  }

  function closeField(format?: RunFormat): void {
    const field = fields.pop()
    if (field && !field.hasResult && !format?.has('vanish')) write(drawnFor(field), format)
  }

  function readRun(run: XmlElement): void {
    const format = styles.formatOf(run, outer)
    const isHidden = format.has('vanish')
    for (const element of run.children) {
      const field = fields.at(-1)
      const step = element.name === 'fldChar' && element.attributes.fldCharType
      if (step === 'begin') fields.push({ instruction: '', form: child(element, 'ffData') })
      else if (step === 'separate' && field) field.isInResult = true
      else if (step === 'end') closeField(format)
      else if (element.name === 'instrText' && field) field.instruction += element.text
      else if (!isHidden) read(element, format)
    }
  }

  function read(element: XmlElement, format?: RunFormat): void {
    const { name, attributes } = element
    const readChildren = (owner = element): void => {
      for (const one of shownChildren(owner)) read(one, format)
    }
    const character = CHARACTERS.get(name)
    if (character) write(character, format)
    else if (name === 'r') readRun(element)
    else if (name === 't') write(format ? typedText(element.text, format) : element.text, format)
    else if (name === 'sym') write(insertedSign(attributes.font, Number.parseInt(attributes.char ?? '', 16)), format)
    else if (name === 'oMath') add({ kind: 'math', text: mathText(withoutDeletions(element)) })
    else if (name === 'footnoteReference' || name === 'endnoteReference') {
      const noteId = `${name.replace('Reference', '')} ${attributes.id}`
      around.citeNote(noteId)
      add({ kind: 'noteRef', noteId })
    } else if (name === 'hyperlink') {
      const target = relationships.get(relationshipId(element))?.target
      hyperlink = target && attributes.anchor ? `${target}#${attributes.anchor}` : target
      readChildren()
      hyperlink = undefined
    } else if (name === 'fldSimple') {
      fields.push({ instruction: attributes.instr ?? '', isInResult: true })
      readChildren()
      closeField()
    } else if (name === 'ruby') {
      readChildren(child(element, 'rubyBase') ?? element)
      const guide = descendants(child(element, 'rt'), 't').map(({ text }) => text)
      if (guide.length > 0) write(`(${guide.join('')})`, format)
    } else if (name === 'drawing' || name === 'pict' || name === 'object') {
      const alt = descendants(element, 'docPr')[0]?.attributes.descr ?? child(element, 'shape')?.attributes.alt
      if (alt) add({ kind: 'image', alt })
      for (const block of around.blocksIn(element)) anchored.push(block)
    } else if (name === 'sdt' && child(element, 'sdtPr', 'checkbox', 'checked'))
      write(boxFor(isOn(child(element, 'sdtPr', 'checkbox', 'checked'))))
    else readChildren()
  }

  read(paragraph)
  return { content, anchored }
}

function positionOf(format: RunFormat): Position | undefined {
  const alignment = format.setting('vertAlign')
  if (alignment === 'subscript') return 'lowered'
  const lift = format.setting('position') ?? '0'
  const halfPoints = Number.parseFloat(lift) * (lift.endsWith('pt') ? 2 : 1)
  return alignment === 'superscript' || halfPoints >= MIN_LIFT_HALF_POINTS ? 'raised' : undefined
}

/** A run names one font for ASCII and another for the characters past it. */
function typedText(text: string, format: RunFormat): string {
  const ascii = format.setting('rFonts', 'ascii')
  const other = format.setting('rFonts', 'hAnsi') ?? ascii
  if (ascii === other) return drawnIn(ascii, text)
  return Array.from(text, (character) =>
    character < '\x7f'
      ? drawnIn(ascii, character)
      : drawnIn(character >= '\uf000' ? ascii : undefined, drawnIn(other, character)),
  ).join('')
}
