import { decodeText } from './decode.ts'
import type { ConversionRequest, Document } from './document.ts'
import { rewriteLinks } from './links.ts'
import { findDelimitedHeader } from './tables.ts'

export function convertText(request: ConversionRequest): Document {
  const { name, contentType = '' } = request
  const text = decodeText(request, 'text')
  // Markdown sent in place of a page is that page, so `links` applies. A Markdown file stays as it is.
  if (/markdown/i.test(contentType) && !/\.(?:md|mdx|markdown)$/i.test(name)) {
    return { format: 'text', text: rewriteLinks(text, request) }
  }
  const namedAsTable = /\.[ct]sv$/i.test(name) || /csv|tab-separated/i.test(contentType)
  return { format: 'text', text, header: findDelimitedHeader(text, namedAsTable) }
}
