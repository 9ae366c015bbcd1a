import { oneLine } from '../../common/text.ts'
import { DocumentFailure } from '../../documents/problems.ts'
import { Draft } from '../draft.ts'
import type { Converted } from '../format.ts'
import { convertHtml } from '../html/convert-html.ts'
import type { LinkOptions } from '../links.ts'
import { markdownStructure } from '../text/markdown.ts'
import { bytesOf, decodePart, headerOf, leavesOf, type Part, typeOf } from './parts.ts'

const isHtml = (part: Part): boolean => ['text/html', 'application/xhtml+xml'].includes(typeOf(part))

/** A mail with pictures is `multipart/related` too, but it passes between people. */
export const isSavedPage = (root: Part): boolean =>
  !headerOf(root, 'To') &&
  !headerOf(root, 'From').includes('@') &&
  (typeOf(root) === 'multipart/related' || headerOf(root, 'Content-Location') !== '') &&
  leavesOf(root).some(isHtml)

export function convertSavedPage(root: Part, links: boolean, isCutOff: boolean): Converted {
  const pages = leavesOf(root).filter(isHtml)
  const [only] = pages
  if (only && pages.length === 1 && !isCutOff) {
    const contentType = only.contentType.value
    return { wrapped: { name: 'page.html', contentType, baseUrl: addressOf(only), read: () => bytesOf(only) } }
  }
  // Frames and a workbook's sheets are parts of their own.
  const draft = new Draft()
  const encoding: { guessedEncoding?: string } = {}
  for (const [index, page] of pages.entries()) {
    const { text: html, ...guess } = decodePart(page)
    Object.assign(encoding, guess)
    const text = textOf(html, { links, baseUrl: addressOf(page) })
    if (!text.trim()) continue
    const name = oneLine(headerOf(page, 'Content-Location').split('/').at(-1) ?? '', 80)
    draft.mark(`part ${index + 1}${name && `: ${name}`}`)
    draft.write(`${text}\n`)
  }
  if (isCutOff) draft.mark('the file is cut off here')
  return { document: draft.finish('HTML', { ...markdownStructure(draft.text), ...encoding }) }
}

function addressOf(page: Part): string | undefined {
  const address = URL.parse(headerOf(page, 'Content-Location'))
  return address?.protocol.startsWith('http') ? address.href : undefined
}

function textOf(html: string, options: LinkOptions): string {
  try {
    return convertHtml(html, options).text
  } catch (error) {
    if (error instanceof DocumentFailure && error.problem.code === 'needs-scripts') return ''
    throw error
  }
}
