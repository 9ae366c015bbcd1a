import { type Element, isTag } from 'domhandler'
import type { Block } from '../../documents/blocks.ts'
import { BLOCKS, UNSHOWN } from './tags.ts'
import { walk } from './tree.ts'

const LINE_NUMBER_NAME = /(?:^|\s)(?:linenos?|line-?number|ln)(?:\s|$)/
const LINE_NAME = /(?:^|\s)(?:(?:code|token|ec|cm|view|hljs)[-_]{1,2})?line(?:\s|$)/i
const BLOCK_STYLE = /display ?: ?(?:block|flex|table-row)/i

/** Highlighters often make each line an element, with no line break in the text. */
export function startsCodeLine({ name, attribs, prev, parent }: Element): boolean {
  if (name === 'code' && prev && isTag(prev) && prev.name === 'code') return (parent as Element).name === 'pre'
  return (
    LINE_NAME.test(attribs.class ?? '') || attribs['data-line'] !== undefined || BLOCK_STYLE.test(attribs.style ?? '')
  )
}

/** A `<pre>` exactly as it is indented, or nothing for an empty one. */
export function codeBlocks(pre: Element): Block[] {
  let code = ''
  let atLineStart = true
  const add = (text: string): void => {
    code += text
    if (text !== '') atLineStart = text.endsWith('\n')
  }
  const endLine = ({ name }: Element): void => add(BLOCKS.has(name) && !atLineStart ? '\n' : '')
  walk(pre, {
    enter(element) {
      const { name, attribs } = element
      if (name === 'br') add('\n')
      if (!atLineStart && startsCodeLine(element)) add('\n')
      endLine(element)
      return !(
        UNSHOWN.has(name) ||
        name === 'button' ||
        (name === 'span' && LINE_NUMBER_NAME.test(attribs.class ?? ''))
      )
    },
    text: add,
    leave: endLine,
  })
  const body = code.replace(/\r\n?/g, '\n').replace(/^\n+/, '').replaceAll('\u00a0', ' ').trimEnd()
  return body === '' ? [] : [{ kind: 'code', text: body }]
}
