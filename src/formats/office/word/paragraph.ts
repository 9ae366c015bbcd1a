import { type Block, type Inline, ours, type Run } from '../../../documents/blocks.ts'
import { mathText } from '../math.ts'
import { child, descendants, relationshipId, type XmlElement } from '../open-xml.ts'
import { shownIn } from './drawn.ts'
import { addressOf, boxFor, drawnFor, type Field, isPageNumber } from './fields.ts'
import { isDeletion, type Part, shownChildren } from './part.ts'
import { isOn, MIN_LIFT_HALF_POINTS, type RunFormat } from './styles.ts'
import { drawnIn, insertedSign } from './symbol-text.ts'

const CHARACTERS = new Map(Object.entries({ tab: '\t', ptab: '\t', noBreakHyphen: '-', br: '\n', cr: '\n' }))

const withoutDeletions = (element: XmlElement): XmlElement => ({
  ...element,
  children: element.children.filter((one) => !isDeletion(one)).map(withoutDeletions),
})

interface Anchored {
  drawing: XmlElement
  /** Its embedded sheets, and the text of its pictures. */
  blocks: Block[]
}

/** Adds the paragraph's text to `content`, and returns the drawings anchored in it. `fields` are those still open. */
export function readParagraph(paragraph: XmlElement, part: Part, fields: Field[], content: Inline[]): Anchored[] {
  const { styles } = part
  const outer = styles.ofParagraph(paragraph)
  const drawings: Anchored[] = []
  let hyperlink: string | undefined

  function write(inline: Inline, format?: RunFormat): void {
    if (inline === '' || fields.some(({ isInResult }) => !isInResult)) return
    const field = fields.at(-1)
    if (field) field.hasResult = true
    const run = typeof inline === 'string' ? { text: inline } : inline
    const href = hyperlink ?? fields.map(addressOf).find(Boolean)
    const script = format && scriptOf(format)
    const isStruck = format?.has('strike') || format?.has('dstrike')
    // A header keeps the number of whichever page was drawn last, which is no evidence for anything.
    const isOurs = run.isOurs || (part.isRepeated && fields.some(isPageNumber))
    content.push(href || script || isStruck || isOurs ? { ...run, href, script, isStruck, isOurs } : inline)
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
    else if (name === 'oMath') write(`$${mathText(withoutDeletions(element))}$`)
    else if (name === 'footnoteReference' || name === 'endnoteReference')
      write(ours(`[^${part.cite(`${name.replace('Reference', '')} ${attributes.id}`)}]`))
    else if (name === 'hyperlink') {
      const target = part.targetOf(relationshipId(element))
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
      const { mark, blocks } = shownIn(element, part)
      for (const inline of mark) write(inline)
      drawings.push({ drawing: element, blocks })
    } else if (name === 'sdt' && child(element, 'sdtPr', 'checkbox', 'checked'))
      write(boxFor(isOn(child(element, 'sdtPr', 'checkbox', 'checked'))))
    else readChildren()
  }

  read(paragraph)
  return drawings
}

function scriptOf(format: RunFormat): Run['script'] {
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
