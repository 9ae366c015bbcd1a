import { readFile } from 'node:fs/promises'
import { type ConvertErrorCode, type Format, formatFromBytes, initSync, toDocument } from '@firecrawl/anydoc-wasm'
import { type Document, documentOf, type Range } from '../../documents/document.ts'
import { DocumentFailure } from '../../documents/problems.ts'
import type { Contents } from '../../documents/render.ts'
import { asBuffer, type Converted, type Input, type Options } from '../format.ts'
import { pageNumbers } from '../sections.ts'
import { convertEpub } from './epub.ts'
import { readWorkbook } from './excel/read-workbook.ts'
import { withStandardDates } from './excel/xls-dates.ts'
import { dividePages, type Part } from './office-pages.ts'
import { writeOfficeText } from './office-text.ts'
import { type Prepared, prepareOpenDocument } from './open-document.ts'
import { OfficePackage, targetsOf } from './open-xml.ts'
import { revise } from './revise/revise.ts'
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
  { bytes, name, baseUrl }: Input,
  { pages, links, assets }: Options,
): Promise<Converted | undefined> {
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
    if (kind === 'docx') return { contents: await convertWord(bytes) }
    if (kind === 'epub') return { contents: convertEpub(bytes) }
    const direct = readDirectly(bytes, kind, format, pages)
    if (direct) return { contents: direct }
    const revealed = prepare(bytes, kind)
    const { blocks, notes } = toDocument(revealed.bytes)
    const { parts, paging } = dividePages(blocks, revealed.listing)
    const wanted =
      paging && pages
        ? [...pageNumbers(pages, paging.count, paging.unit)].map((number) => parts[number - 1] as Part)
        : parts
    const { text, ...structure } = writeOfficeText(wanted, notes, { links, baseUrl }, revealed.usedRows)
    return { document: unlessEmpty(documentOf(format, text, { ...structure, paging })) }
  } catch (error) {
    const { code, message } = error as Error & { code?: ConvertErrorCode }
    if (!code) throw error
    if (code === 'encrypted') throw new DocumentFailure({ code: 'password', format })
    throw new DocumentFailure(
      code === 'resourceLimit' ? { code: 'inflates-too-far', format } : { code: 'damaged', format, detail: message },
    )
  }
}

/** The converter calls xls and xlsb files xlsx too. Those are left to it. */
function readDirectly(
  bytes: Uint8Array,
  kind: Format,
  format: string,
  pages: Range[] | undefined,
): Contents | undefined {
  if ((kind !== 'xlsx' && kind !== 'pptx') || bytes[0] === OLE_FIRST_BYTE) return undefined
  const file = new OfficePackage(bytes, format)
  const main =
    targetsOf(file.relationships(''), 'officeDocument')[0] ??
    (kind === 'xlsx' ? 'xl/workbook.xml' : 'ppt/presentation.xml')
  if (main.endsWith('.bin') || !file.has(main)) return undefined
  return (kind === 'xlsx' ? readWorkbook : readDeck)(file, main, pages)
}

function prepare(bytes: Uint8Array, kind: Format): Prepared {
  if (kind === 'ods' || kind === 'odp') return prepareOpenDocument(bytes, kind)
  if (kind === 'xlsx' && bytes[0] === OLE_FIRST_BYTE) return { bytes: withStandardDates(bytes) }
  return { bytes: revise(bytes, kind) }
}

function unlessEmpty(document: Document): Document {
  const markChars = document.marks.reduce((total, { start, end }) => total + end + 1 - start, 0)
  if (document.paging && document.text.length === markChars) throw new DocumentFailure({ code: 'empty' })
  return document
}
