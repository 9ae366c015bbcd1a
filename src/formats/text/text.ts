import type { Contents } from '../../documents/render.ts'
import { decodeSource } from '../decode.ts'
import type { Format, Input } from '../format.ts'
import { delimitedBlocks } from './delimited.ts'
import { jsonBlocks } from './json.ts'
import { isNamedAsLog, looksLikeLog, withoutColours } from './log.ts'
import { markdownBlocks } from './markdown.ts'
import { codeBlocks, isNamedAsCode } from './source-code.ts'
import { verbatim } from './verbatim.ts'

export const text: Format = {
  traits: { isVerbatim: true, mayBeErrorPage: true },
  accepts: () => true,
  async convert(input, { links }) {
    const { text: decoded, ...encoding } = decodeSource(input, 'text')
    const plain = isNamedAsCode(input.name) ? decoded : withoutColours(decoded)
    return { contents: { format: 'text', ...(await structureOf(plain, input, links)), ...encoding } }
  },
}

async function structureOf(text: string, input: Input, links: boolean): Promise<Pick<Contents, 'blocks' | 'isLog'>> {
  const { name, contentType = '', baseUrl } = input
  const isMarkdown = /\.(?:md|mdx|markdown)$/i.test(name)
  // Markdown sent in place of a page is that page, so `links` applies. A Markdown file stays as it is.
  if (!isMarkdown && /markdown/i.test(contentType))
    return { blocks: await markdownBlocks(text, { isMarkdown: true, page: { links, baseUrl } }) }
  if (isMarkdown) return { blocks: await markdownBlocks(text, { isMarkdown }) }

  const code = codeBlocks(text, name)
  if (code && isNamedAsCode(name)) return { blocks: code }
  const json = jsonBlocks(text, name)
  const isNamedAsTable = /\.[ct]sv$/i.test(name) || /csv|tab-separated/i.test(contentType)
  const table = code || json ? undefined : delimitedBlocks(text, isNamedAsTable)
  if (table) return { blocks: table }
  if (isNamedAsLog(name) || looksLikeLog(text, name)) return { blocks: code ?? json ?? [verbatim(text)], isLog: true }
  return { blocks: code ?? json ?? (await markdownBlocks(text, {})) }
}
