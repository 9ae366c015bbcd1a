import type { Block } from '../../documents/blocks.ts'
import type { MarkdownOptions } from './parse-markdown.ts'
import { verbatim } from './verbatim.ts'

/** A heading, a heading's underline, or the rule under a table's header. */
const SIGN_OF_MARKDOWN = /^[ \t>]{0,12}(?:#{1,6}[ \t]|[-=|:~][-=|:~ \t]{0,2000}$|\|[ :]{0,2}-{3})/m
const SIGN_OF_TABLE = /\|[ \t:]{0,8}-|-[ \t:]{0,8}\|/

/** The text, cut at its headings and tables. The parser is loaded only for a text that may have some. */
export async function markdownBlocks(text: string, options: MarkdownOptions): Promise<Iterable<Block>> {
  if (!options.page && !SIGN_OF_MARKDOWN.test(text)) return [verbatim(text)]
  return (await import('./parse-markdown.ts')).parseMarkdown(text, options)
}

/** For a text inside a document that has sections of its own, such as a notebook's cell. It ends its last line. */
export async function blocksWithTables(text: string): Promise<Block[]> {
  const ended = text === '' || text.endsWith('\n') ? text : `${text}\n`
  if (!SIGN_OF_TABLE.test(text)) return [verbatim(ended)]
  return Array.from(await markdownBlocks(ended, {}), (block) => ({ ...block, opens: undefined }))
}
