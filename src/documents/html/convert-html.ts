import type { ConversionRequest, Document } from '../document.ts'
import { parseHtml } from './parse.ts'
import { BLOCKS } from './tags.ts'
import { walk } from './tree.ts'

export function convertHtml(html: string, _options: Pick<ConversionRequest, 'links' | 'baseUrl'>): Document {
  const parts: string[] = []
  walk(parseHtml(html), {
    enter: ({ name }) => name !== 'script' && name !== 'style',
    text: (text) => parts.push(text.replace(/\s+/g, ' ')),
    leave: ({ name }) => parts.push(BLOCKS.has(name) || name === 'title' ? '\n' : ''),
  })
  return { format: 'HTML', text: parts.join('').trim() }
}
