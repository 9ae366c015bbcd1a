import { decodeSource } from '../decode.ts'
import type { Format, Sniffed } from '../format.ts'

const HTML_TYPE = /^\s*(?:text\/html|application\/xhtml\+xml)\b/i
const MARKDOWN_TYPE = /^\s*text\/(?:x-)?markdown\b/i
const HTML_EXTENSION = /\.(?:html?|xhtml?|shtml)$/i
/** Source code that may well open with a doctype, and whose tags are what the reader wants to see. */
const TEMPLATE_EXTENSION =
  /\.(?:vue|[jt]sx|xml|xslt?|svelte|astro|php|erb|ejs|hbs|mustache|njk|j2|jinja2?|twig|liquid|jsp|cshtml|tmpl|tpl)$/i

export const html: Format = {
  traits: { mayBeErrorPage: true },
  accepts: isHtml,
  async convert(input, { links }) {
    const { convertHtml } = await import('./convert-html.ts')
    const { text, ...encoding } = decodeSource(input, 'html')
    return { contents: { ...convertHtml(text, { links, baseUrl: input.baseUrl }), ...encoding } }
  },
}

function isHtml({ name, contentType = '', head }: Sniffed): boolean {
  // Without its NULs, the markup in UTF-16 reads like that in any other encoding.
  const opening = head.replaceAll('\0', '').replace(/^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*/, '')
  // Many servers call everything text/html, their JSON and plain text included.
  const isData = /^(?:\{\s*"|\[\s*(?:\{\s*)?")/.test(opening)
  const hasMarkup = /<[a-z!/]|&#?\w+;/i.test(opening) || opening === ''
  if (isData || !hasMarkup) return false
  if (HTML_TYPE.test(contentType)) return true
  if (opensAsPage(opening)) return !TEMPLATE_EXTENSION.test(name)
  if (!HTML_EXTENSION.test(name) || MARKDOWN_TYPE.test(contentType)) return false
  // Raw file hosts send HTML as text/plain, and so do some sites the Markdown that we asked for in place of a page.
  return !contentType || opening.startsWith('<') || !/^(?:#{1,6} |```)|\]\(/m.test(opening)
}

function opensAsPage(opening: string): boolean {
  const afterProlog = opening.replace(/^(?:<\?xml[^>]*>\s*|<!--[\s\S]*?-->\s*)*/, '')
  return /^<(?:!doctype\s+html|html)[\s>]/i.test(afterProlog)
}
