import { readFile } from 'node:fs/promises'
import { type ConvertErrorCode, formatFromBytes, initSync, toDocument } from '@firecrawl/anydoc-wasm'
import { type Document, documentOf } from '../../documents/document.ts'
import { DocumentFailure } from '../../documents/problems.ts'
import { asBuffer, type Input, type Options } from '../format.ts'
import { pageNumbers } from '../sections.ts'
import { revealContent } from './office-package.ts'
import { dividePages, type Part } from './office-pages.ts'
import { writeOfficeText } from './office-text.ts'

const FORMATS: [names: RegExp, format: string][] = [
  [/^doc[xm]?$/, 'Word'],
  [/^xls[xmb]?$/, 'Excel'],
  [/^ppt[xm]?$/, 'PowerPoint'],
  [/^od[tsp]$/, 'OpenDocument'],
  [/^rtf$/, 'RTF'],
  [/^epub$/, 'EPUB'],
]
/** Office wraps a protected file in a container that hides which format is inside. */
const ENCRYPTED_PACKAGE = Buffer.from('EncryptedPackage', 'utf16le')
const OLE_FIRST_BYTE = 0xd0

const formatNamed = (name = ''): string | undefined => FORMATS.find(([names]) => names.test(name))?.[1]

/** Undefined for a container that holds something else, such as a plain zip. */
export async function convertOffice(
  { bytes, name, baseUrl }: Input,
  { pages, links, assets }: Options,
): Promise<Document | undefined> {
  initSync({ module: await readFile(assets.officeWasmPath) })
  const kind = formatFromBytes(bytes)
  const format = formatNamed(kind)
  if (!kind || !format) {
    const claimed = formatNamed(/\.(\w+)$/.exec(name.toLowerCase())?.[1])
    const isEncrypted = bytes[0] === OLE_FIRST_BYTE && asBuffer(bytes).includes(ENCRYPTED_PACKAGE)
    if (isEncrypted) throw new DocumentFailure({ code: 'password', format: claimed ?? 'Office' })
    if (claimed) throw new DocumentFailure({ code: 'damaged', format: claimed })
    return undefined
  }
  try {
    const revealed = revealContent(bytes, kind)
    const { blocks, notes } = toDocument(revealed.bytes)
    const { parts, paging } = dividePages(blocks, revealed.listing)
    const wanted =
      paging && pages
        ? [...pageNumbers(pages, paging.count, paging.unit)].map((number) => parts[number - 1] as Part)
        : parts
    const { text, ...structure } = writeOfficeText(wanted, notes, { links, baseUrl }, revealed.usedRows)
    const markChars = structure.marks.reduce((total, { start, end }) => total + end + 1 - start, 0)
    if (paging && text.length === markChars) throw new DocumentFailure({ code: 'empty' })
    return documentOf(format, text, { ...structure, paging })
  } catch (error) {
    const { code, message } = error as Error & { code?: ConvertErrorCode }
    if (!code) throw error
    if (code === 'encrypted') throw new DocumentFailure({ code: 'password', format })
    throw new DocumentFailure(
      code === 'resourceLimit' ? { code: 'inflates-too-far', format } : { code: 'damaged', format, detail: message },
    )
  }
}
