import type { Block } from '../../../documents/blocks.ts'
import { decodeText } from '../../decode.ts'
import { asBuffer } from '../../format.ts'
import { fragmentBlocks } from '../../html/fragment.ts'
import { decodePart, leavesOf, parseMime, typeOf } from '../../mail/parts.ts'
import { converterBlocks } from '../converter-blocks.ts'

const HEAD_BYTES = 2048
const DOC_SIGNATURE = '\xd0\xcf\x11\xe0'

/** Reads an RTF, .doc, MHTML, HTML or plain file that Word shows as a part of the body. */
export async function chunkBlocks(bytes: Uint8Array, name: string): Promise<Block[]> {
  const head = asBuffer(bytes).toString('latin1', 0, HEAD_BYTES)
  if (/^\{\\rtf/i.test(head) || head.startsWith(DOC_SIGNATURE)) return converterBlocks(bytes)
  if (/\.mht(?:ml)?$/i.test(name) || /^mime-version:/i.test(head)) {
    const pages = leavesOf(await parseMime(asBuffer(bytes))).filter((part) => typeOf(part) === 'text/html')
    return pages.flatMap((page) => fragmentBlocks(decodePart(page).text))
  }
  const isHtml = /\.x?html?$/i.test(name) || (!/\.txt$/i.test(name) && head.includes('<'))
  if (isHtml) return fragmentBlocks(decodeText({ bytes }, 'html'))
  return [{ kind: 'text', content: decodeText({ bytes }, 'text').replaceAll('\r\n', '\n') }]
}
