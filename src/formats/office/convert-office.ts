import { readFile } from 'node:fs/promises'
import { type ConvertErrorCode, formatFromBytes, initSync, toDocument } from '@firecrawl/anydoc-wasm'
import type { ConversionRequest, ConverterAssets, Document, Format } from '../../documents/document.ts'
import { DocumentFailure } from '../../documents/problems.ts'
import { revealContent } from './office-package.ts'
import { writeOfficeText } from './office-text.ts'

const FORMATS: [names: RegExp, format: Format][] = [
  [/^doc[xm]?$/, 'Word'],
  [/^xls[xmb]?$/, 'Excel'],
  [/^ppt[xm]?$/, 'PowerPoint'],
  [/^od[tsp]$/, 'OpenDocument'],
  [/^rtf$/, 'RTF'],
  [/^epub$/, 'EPUB'],
]
/** Office wraps a protected file in a container that hides which format is inside. */
const ENCRYPTED_PACKAGE = Buffer.from('EncryptedPackage', 'utf16le')

const formatNamed = (name = ''): Format | undefined => FORMATS.find(([names]) => names.test(name))?.[1]

/** Undefined for a container that holds something else, such as a plain zip. */
export async function convertOffice(
  request: ConversionRequest,
  assets: ConverterAssets,
): Promise<Document | undefined> {
  const { bytes, name } = request
  initSync({ module: await readFile(assets.officeWasmPath) })
  const format = formatNamed(formatFromBytes(bytes))
  if (!format) {
    const claimed = formatNamed(/\.(\w+)$/.exec(name.toLowerCase())?.[1])
    const isEncrypted = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).includes(ENCRYPTED_PACKAGE)
    if (isEncrypted) throw new DocumentFailure({ code: 'password', format: claimed ?? 'Office' })
    if (claimed) throw new DocumentFailure({ code: 'damaged', format: claimed })
    return undefined
  }
  try {
    return { format, text: writeOfficeText(toDocument(revealContent(bytes)), request) }
  } catch (error) {
    const { code, message } = error as Error & { code?: ConvertErrorCode }
    if (!code) throw error
    if (code === 'encrypted') throw new DocumentFailure({ code: 'password', format })
    throw new DocumentFailure(
      code === 'resourceLimit' ? { code: 'inflates-too-far', format } : { code: 'damaged', format, detail: message },
    )
  }
}
