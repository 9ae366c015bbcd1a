/** OpenDocument mixes text with elements, so here text is a child like any other, and keeps its place among them. */
import { Parser } from 'htmlparser2'
import { DocumentFailure } from '../../../documents/problems.ts'
import { localName, type OfficePackage, type XmlElement } from '../open-xml.ts'

export const TEXT = '#text'

/** Keeps recursion over a tree safe. */
const MAX_DEPTH = 256
const MAX_HELD_ELEMENTS = 3_000_000
const CHUNK_BYTES = 2 ** 16
const NO_CHILDREN: XmlElement[] = []
const NO_ATTRIBUTES = {}

/**
 * A part's root, with prefixes taken off all names. `take` is offered each element as it ends, with those around it.
 * One that it takes is left out of the tree, so that a large sheet is never held whole.
 */
export function readXml(
  file: OfficePackage,
  part: string,
  take?: (element: XmlElement, ancestors: XmlElement[]) => boolean,
): XmlElement | undefined {
  const open: XmlElement[] = [{ name: '', attributes: {}, children: [], text: '' }]
  const heldBefore: number[] = []
  let held = 0
  let isEnding = false
  const parser = new Parser(
    {
      onopentag(tag, prefixed) {
        heldBefore.push(held++)
        if (open.length > MAX_DEPTH || held > MAX_HELD_ELEMENTS)
          throw new DocumentFailure({ code: 'inflates-too-far', format: file.format })
        const element: XmlElement = { name: localName(tag), attributes: {}, children: [], text: '' }
        for (const key in prefixed) element.attributes[localName(key)] ??= prefixed[key]
        open.push(element)
      },
      ontext(text) {
        const { children } = open.at(-1) as XmlElement
        const last = children.at(-1)
        if (last?.name === TEXT) last.text += text
        else children.push({ name: TEXT, attributes: NO_ATTRIBUTES, children: NO_CHILDREN, text })
      },
      onclosetag() {
        if (isEnding) throw file.damaged(`${part} is cut short`)
        const [element, before] = [open.pop() as XmlElement, heldBefore.pop() as number]
        if (take?.(element, open)) held = before
        else open.at(-1)?.children.push(element)
      },
    },
    { xmlMode: true },
  )
  const bytes = file.read(part) ?? new Uint8Array()
  const decoder = new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8')
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES)
    parser.write(decoder.decode(bytes.subarray(start, start + CHUNK_BYTES), { stream: true }))
  isEnding = true
  parser.end()
  return open[0]?.children.find(({ name }) => name !== TEXT)
}

export const textIn = (element: XmlElement | undefined): string =>
  element ? element.text + element.children.map(textIn).join('') : ''
