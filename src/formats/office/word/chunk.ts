import { toDocument } from '@firecrawl/anydoc-wasm'
import { decodeText } from '../../decode.ts'
import { asBuffer } from '../../format.ts'
import { renderFragment } from '../../html/fragment.ts'
import type { LinkOptions } from '../../links.ts'
import { decodePart, leavesOf, parseMime, typeOf } from '../../mail/parts.ts'
import { writeOfficeText } from '../office-text.ts'
import { reviseRtf } from '../revise/rtf.ts'

const HEAD_BYTES = 2048

/** The text of an RTF, MHTML, HTML or plain file that Word shows as a part of the body. */
export async function chunkText(bytes: Uint8Array, name: string, options: LinkOptions): Promise<string> {
  const head = asBuffer(bytes).toString('latin1', 0, HEAD_BYTES).toLowerCase()
  if (head.startsWith('{\\rtf')) {
    const { blocks, notes } = toDocument(reviseRtf(bytes), 'rtf')
    return writeOfficeText([{ blocks }], notes, options).text
  }
  if (/\.mht(?:ml)?$/i.test(name) || head.startsWith('mime-version:')) {
    const pages = leavesOf(await parseMime(asBuffer(bytes))).filter((part) => typeOf(part) === 'text/html')
    return pages.map((page) => renderFragment(decodePart(page).text, options)).join('\n\n')
  }
  const isHtml = /\.x?html?$/i.test(name) || (!/\.txt$/i.test(name) && head.includes('<'))
  return isHtml
    ? renderFragment(decodeText({ bytes }, 'html'), options)
    : decodeText({ bytes }, 'text').replaceAll('\r\n', '\n')
}
