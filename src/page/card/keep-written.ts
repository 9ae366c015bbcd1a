import { isWebAddress } from './web-link.tsx'

/** As much of Markdown's tree as is looked at here. */
interface Node {
  type: string
  children?: Node[]
  position?: { start: { offset: number }; end: { offset: number } }
  value?: string
  url?: string
  align?: (string | null)[]
  data?: object
}

interface Compiler {
  stack: { value: string }[]
  sliceSerialize(token: unknown): string
}

/** These hide, move or renumber their lines, so they stay text. */
const UNPARSED = ['definition', 'gfmFootnoteDefinition', 'tasklistCheck']
const HOLD_BLOCKS = ['root', 'blockquote', 'listItem']
/** A backslash escapes only these signs. Before any other it is kept, as in the path `C:\me\_data`. */
const ESCAPED = '*|$`'

/** A remark plugin. The checks ran on the answer as it was written, so drawing it must drop and change none of it. */
export function keepWritten(this: { data(key: string, value?: unknown): unknown }): (tree: Node, file: object) => Node {
  const extend = (key: string, extension: object): unknown => this.data(key, [this.data(key) ?? [], extension].flat())
  extend('micromarkExtensions', { disable: { null: UNPARSED } })
  extend('fromMarkdownExtensions', { exit: { characterEscapeValue } })
  return (tree, file) => restoreText(tree, String(file))
}

function characterEscapeValue(this: Compiler, token: unknown): void {
  const sign = this.sliceSerialize(token)
  const text = this.stack.pop()
  if (text) text.value += ESCAPED.includes(sign) ? sign : `\\${sign}`
}

function restoreText(node: Node, answer: string, holdsBlocks = false): Node {
  const { start, end } = node.position ?? {}
  const written = start && end ? answer.slice(start.offset, end.offset) : ''
  if (start && isAccidentalMarkup(node, written, answer.charAt(start.offset - 1))) return asWritten(written)
  if (node.type === 'break' || (node.type === 'html' && /^<br ?\/?>$/i.test(written))) return asWritten('\n')
  if (node.type === 'html' && holdsBlocks) return { type: 'paragraph', children: [asWritten(node.value ?? '')] }
  if (node.type === 'html' || node.type === 'text') return asWritten(node.value ?? '')
  if (node.type === 'listItem' && /^\d/.test(written))
    node.data = { hProperties: { value: Number.parseInt(written, 10) } }
  // Where there are alignments, each row is cut or padded to their number.
  if (node.align && node.children?.some((row) => row.children?.length !== node.align?.length)) node.align = undefined
  return {
    ...node,
    children: node.children?.map((child) => restoreText(child, answer, HOLD_BLOCKS.includes(node.type))),
  }
}

/** Outside a paragraph, as in a short list's item, a browser would run the lines of bare text together. */
const asWritten = (value: string): Node => ({
  type: 'text',
  value,
  ...(value.includes('\n') && {
    data: { hName: 'span', hProperties: { className: ['squeeze-written'] }, hChildren: [{ type: 'text', value }] },
  }),
})

/** True for text that only looks like Markdown, such as `handlers[i](event)`, `__init__` and `2*3*4`. */
function isAccidentalMarkup({ type, url }: Node, written: string, before: string): boolean {
  if (url !== undefined) return !isWebAddress(url)
  return (type === 'emphasis' || type === 'strong') && (written.startsWith('__') || /[\w/.]/.test(before))
}
