import { documentOf } from '../../documents/document.ts'
import { decodeSource } from '../decode.ts'
import type { Format } from '../format.ts'
import { rewriteLinks } from '../links.ts'
import { findDelimitedTable } from './delimited.ts'
import { isNamedAsLog, looksLikeLog, withoutColours } from './log.ts'
import { markdownStructure } from './markdown.ts'
import { isNamedAsCode, structureOfCode } from './source-code.ts'

export const text: Format = {
  traits: { isVerbatim: true, mayBeErrorPage: true },
  accepts: () => true,
  async convert(input, { links }) {
    const { name, contentType = '', baseUrl } = input
    const { text: decoded, ...encoding } = decodeSource(input, 'text')
    // Markdown sent in place of a page is that page, so `links` applies. A Markdown file stays as it is.
    const isPage = /markdown/i.test(contentType) && !/\.(?:md|mdx|markdown)$/i.test(name)
    const isCode = isNamedAsCode(name)
    const plain = isCode ? decoded : withoutColours(decoded)
    const written = isPage ? rewriteLinks(plain, { links, baseUrl }) : plain
    const namedAsTable = /\.[ct]sv$/i.test(name) || /csv|tab-separated/i.test(contentType)
    const code = structureOfCode(written, name)
    const table = code || isPage ? undefined : findDelimitedTable(written, namedAsTable)
    const mayBeLog = !(isCode || isPage || namedAsTable || table)
    const isLog = mayBeLog && (isNamedAsLog(name) || looksLikeLog(written, name))
    const structure = code ?? (table ? { tables: [table] } : markdownStructure(written))
    return { document: documentOf('text', written, { ...structure, ...encoding, ...(isLog && { isLog }) }) }
  },
}
