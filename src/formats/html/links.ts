import type { Element } from 'domhandler'
import { oneLine } from '../../common/text.ts'
import type { Block } from '../../documents/blocks.ts'
import { BLOCKS, UNSHOWN } from './tags.ts'
import { elementsIn, type Visitor, walk } from './tree.ts'

type LinkBlock = Extract<Block, { kind: 'link' }>

const MAX_TEXT_CHARS = 120

export const leadsToNextPage = ({ attribs }: Element): boolean => /(?:^|\s)next(?:\s|$)/i.test(attribs.rel ?? '')

/** Of the `<link>` elements, only one to the next page is for a reader to follow. */
export const isLink = (element: Element): boolean =>
  element.attribs.href !== undefined &&
  (element.name === 'a' || element.name === 'area' || (element.name === 'link' && leadsToNextPage(element)))

/** A link with no words, such as an icon, goes by its label. */
export function linkBlock(element: Element, words: string): LinkBlock {
  const { href = '', title, alt, 'aria-label': label } = element.attribs
  const text = oneLine(words.trim() || (label ?? title ?? alt ?? ''), MAX_TEXT_CHARS)
  return { kind: 'link', href: href.trim(), text, ...(leadsToNextPage(element) && { isNext: true }) }
}

export const pictureLabelIn = (link: Element): string =>
  elementsIn(link).find(({ name, attribs }) => name === 'img' && attribs.alt)?.attribs.alt ?? ''

/** The links in an element whose text is left out or written whole, itself included. */
export function linksIn(root: Element): LinkBlock[] {
  const found: { element: Element; words: string }[] = []
  const open: typeof found = []
  const visitor: Visitor = {
    enter(element) {
      if (UNSHOWN.has(element.name)) return false
      if (isLink(element)) {
        const link = { element, words: '' }
        found.push(link)
        open.push(link)
      } else if (element.name === 'img') visitor.text(` ${element.attribs.alt ?? ''} `)
      else if (element.name === 'br' || BLOCKS.has(element.name)) visitor.text(' ')
      return true
    },
    text(text) {
      const link = open.at(-1)
      if (link) link.words += text
    },
    leave(element) {
      if (open.at(-1)?.element === element) open.pop()
    },
  }
  if (visitor.enter(root)) walk(root, visitor)
  return found.map(({ element, words }) => linkBlock(element, words))
}
