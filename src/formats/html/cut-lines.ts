import type { Element } from 'domhandler'
import { BLOCKS, UNSHOWN } from './tags.ts'
import { type Visitor, walk } from './tree.ts'

const endsLine = ({ name }: Element): boolean => BLOCKS.has(name) || name === 'br' || name === 'option'

/** The words of an element that is left out, a line for each block. It is only searched, so it needs no structure. */
export function cutLines(root: Element): string[] {
  const lines: string[] = []
  let line = ''
  let last = ''
  let isAtEdge = false
  const endLine = (): void => {
    if (line.trim() !== '')
      lines.push(
        line
          .replace(/[\u00ad\u200b\ufeff]/g, '')
          .replace(/\s+/g, ' ')
          .trim(),
      )
    line = ''
  }
  const edge = (element: Element): void => {
    if (endsLine(element)) endLine()
    else if (element.name === 'a' || element.name === 'button') visitor.text(' ')
    isAtEdge = true
  }
  const visitor: Visitor = {
    enter(element) {
      if (UNSHOWN.has(element.name) || element.name === 'template') return false
      edge(element)
      if (element.name === 'img') visitor.text(` ${element.attribs.alt ?? ''} `)
      return true
    },
    text(text) {
      // Two elements' figures must not run together into one that the page does not have.
      line += isAtEdge && /^\p{Nd}{2}/u.test(last + text.charAt(0)) ? ` ${text}` : text
      last = text.slice(-1)
      isAtEdge = false
    },
    leave: edge,
  }
  if (visitor.enter(root)) walk(root, visitor)
  endLine()
  return lines
}
