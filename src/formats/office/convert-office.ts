import { readFile } from 'node:fs/promises'
import { type ConvertErrorCode, type Format, formatFromBytes, initSync } from '@firecrawl/anydoc-wasm'
import CFB from 'cfb'
import type { Range } from '../../documents/document.ts'
import { DocumentFailure } from '../../documents/problems.ts'
import type { Contents } from '../../documents/render.ts'
import { asBuffer, type Converted, type Input, type Options } from '../format.ts'
import { converterBlocks } from './converter-blocks.ts'
import { convertEpub } from './epub.ts'
import { readWorkbook } from './excel/read-workbook.ts'
import { readOpenDocument } from './open-document/read-open-document.ts'
import { OfficePackage, targetsOf } from './open-xml.ts'
import { Pictures } from './pictures.ts'
import { readDeck } from './slides/read-deck.ts'
import { convertWord } from './word/read-word.ts'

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
  { bytes, name }: Input,
  { pages, assets, pictureTexts }: Options,
): Promise<Converted | undefined> {
  initSync({ module: await readFile(assets.officeWasmPath) })
  const kind = formatFromBytes(bytes) ?? (holdsWorkbook(bytes) ? 'xlsx' : undefined)
  const format = formatNamed(kind)
  if (!kind || !format) {
    const claimed = formatNamed(/\.(\w+)$/.exec(name.toLowerCase())?.[1])
    const isEncrypted = bytes[0] === OLE_FIRST_BYTE && asBuffer(bytes).includes(ENCRYPTED_PACKAGE)
    if (isEncrypted) throw new DocumentFailure({ code: 'password', format: claimed ?? 'Office' })
    if (claimed) throw new DocumentFailure({ code: 'damaged', format: claimed })
    return undefined
  }
  try {
    const pictures = new Pictures(pictureTexts)
    const contents = await read(bytes, kind, format, pages, pictures)
    return { contents: { ...contents, ...pictures.facts }, pictureParts: pictures.readable }
  } catch (error) {
    const { code, message } = error as Error & { code?: ConvertErrorCode }
    if (!code) throw error
    if (code === 'encrypted') throw new DocumentFailure({ code: 'password', format })
    throw new DocumentFailure(
      code === 'resourceLimit' ? { code: 'inflates-too-far', format } : { code: 'damaged', format, detail: message },
    )
  }
}

async function read(
  bytes: Uint8Array,
  kind: Format,
  format: string,
  pages: Range[] | undefined,
  pictures: Pictures,
): Promise<Contents> {
  if (kind === 'docx') return convertWord(bytes, pictures)
  if (kind === 'epub') return convertEpub(bytes)
  if (kind === 'odt' || kind === 'ods' || kind === 'odp') return readOpenDocument(bytes, pages, pictures)
  if (kind !== 'xlsx' && kind !== 'pptx') return { format, blocks: converterBlocks(bytes) }
  const file = bytes[0] === OLE_FIRST_BYTE ? undefined : new OfficePackage(bytes, format)
  const usual = kind === 'xlsx' ? 'xl/workbook.xml' : 'ppt/presentation.xml'
  const main = (file && targetsOf(file.relationships(''), 'officeDocument')[0]) ?? usual
  if (file?.has(main) && !main.endsWith('.bin'))
    return kind === 'xlsx' ? readWorkbook(file, main, pages) : readDeck(file, main, pages, pictures)
  if (kind === 'pptx') return { format, blocks: converterBlocks(bytes) }
  // The converter calls .xls and .xlsb files xlsx too.
  return (await import('./excel/read-binary-workbook.ts')).readBinaryWorkbook(bytes, file, pages)
}

/** The converter refuses a container with a slightly wrong sector table, which web applications export as .xls. */
function holdsWorkbook(bytes: Uint8Array): boolean {
  try {
    return bytes[0] === OLE_FIRST_BYTE && CFB.find(CFB.parse(asBuffer(bytes)), '/Workbook') !== null
  } catch {
    return false
  }
}
