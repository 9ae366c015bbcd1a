import type { Element } from 'domhandler'
import { BLOCKS, UNSHOWN } from './tags.ts'
import { walk } from './tree.ts'

const LINE_NUMBER_NAME = /(?:^|\s)(?:linenos?|line-?number|ln)(?:\s|$)/

/** The lines of a `<pre>`, exactly as indented, between fences. */
export function fencedCode(pre: Element): string[] {
  let code = ''
  let atLineStart = true
  const add = (text: string): void => {
    code += text
    if (text !== '') atLineStart = text.endsWith('\n')
  }
  // Highlighters often make each line a block, with no line break in the text.
  const endLine = ({ name }: Element): void => add(BLOCKS.has(name) && !atLineStart ? '\n' : '')
  walk(pre, {
    enter(element) {
      const { name, attribs } = element
      if (name === 'br') add('\n')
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
  const fence = body.includes('```') ? '````' : '```'
  return body === '' ? [] : [fence, body, fence]
}
