import type { ConversionRequest, Document } from '../../documents/document.ts'
import { decodeSource } from '../decode.ts'
import { rewriteLinks } from '../links.ts'
import { findDelimitedHeader } from './delimited.ts'

export function convertText(request: ConversionRequest): Document {
  const { name, contentType = '' } = request
  const { text, ...encoding } = decodeSource(request, 'text')
  // Markdown sent in place of a page is that page, so `links` applies. A Markdown file stays as it is.
  if (/markdown/i.test(contentType) && !/\.(?:md|mdx|markdown)$/i.test(name)) {
    return { format: 'text', text: rewriteLinks(text, request), ...encoding }
  }
  const namedAsTable = /\.[ct]sv$/i.test(name) || /csv|tab-separated/i.test(contentType)
  return { format: 'text', text, header: findDelimitedHeader(text, namedAsTable), ...encoding }
}
