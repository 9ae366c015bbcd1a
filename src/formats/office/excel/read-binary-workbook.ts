/** Reads .xls and .xlsb files. SheetJS gives the values and their formats, and they are shown as those of an .xlsx are. */
import { type CellObject, read, SSF, set_cptable, utils, type WorkBook } from '@e965/xlsx'
import * as codePages from '@e965/xlsx/dist/cpexcel.full.mjs'
import { zipSync } from 'fflate'
import { clip } from '../../../common/text.ts'
import { type Cell, plainText } from '../../../documents/blocks.ts'
import type { Range } from '../../../documents/document.ts'
import { DocumentFailure } from '../../../documents/problems.ts'
import type { Contents } from '../../../documents/render.ts'
import { asBuffer } from '../../format.ts'
import { commentLine } from '../comments.ts'
import { joined, onOneLine } from '../inlines.ts'
import { builtInFormat, numberReader } from '../number-format.ts'
import { type OfficePackage, targetsOf } from '../open-xml.ts'
import { type NamedSheet, workbookContents } from '../shared-blocks.ts'
import { cellAt, setCell } from './places.ts'
import { addTickBoxes } from './sheet-overlays.ts'
import { xlsTickBoxes } from './xls-tick-boxes.ts'

const FORMAT = 'Excel'
const MAX_LABEL_CHARS = 60
const [DATE_ID, TIME_ID, TENTHS_ID] = [14, 21, 47]
/** The library keeps one table of formats for all files, so each file starts from a copy of the first. */
const BUILT_IN_FORMATS = { ...SSF.get_table(), [TENTHS_ID]: builtInFormat(TENTHS_ID) }

set_cptable(codePages)

/** `file` is given for an .xlsb, which is a zip. */
export function readBinaryWorkbook(
  bytes: Uint8Array,
  file: OfficePackage | undefined,
  pages: Range[] | undefined,
): Contents {
  const book = parse(file ? unpacked(file) : bytes)
  const tickBoxes = file ? [] : xlsTickBoxes(bytes)
  const main = file && (targetsOf(file.relationships(''), 'officeDocument')[0] ?? 'xl/workbook.bin')
  const readers = new Map<string, ReturnType<typeof numberReader>>()

  function cellOf({ t: type, v: stored, z: code, w: written = '', l: link }: CellObject): Cell {
    let cell: Cell = { content: type === 's' ? String(stored ?? '').replace(/\r\n?|\n/g, ' ') : written }
    if (type === 'b') cell = { content: stored ? 'TRUE' : 'FALSE', value: Boolean(stored) }
    if (type === 'n') {
      // The library has no code for East Asian and Thai dates, but its own text of one tells what it is.
      const format = String(
        code ?? builtInFormat(written.includes(':') ? TIME_ID : /\/\d{1,2}\//.test(written) ? DATE_ID : 0) ?? 'General',
      )
      if (!readers.has(format)) readers.set(format, numberReader(format, book.Workbook?.WBProps?.date1904))
      cell = readers.get(format)?.(String(stored)) ?? cell
    }
    return link ? { ...cell, content: [{ text: plainText(cell.content), href: link.Target }] } : cell
  }

  return workbookContents(FORMAT, book.SheetNames.length, pages, (index) => {
    const name = book.SheetNames[index] as string
    const entry: { Hidden?: number; strRelID?: string } = book.Workbook?.Sheets?.[index] ?? {}
    const source = book.Sheets[name]
    const merges = (source?.['!merges'] ?? []).map(({ s, e }) => ({
      first: { row: s.r + 1, column: s.c + 1 },
      last: { row: e.r + 1, column: e.c + 1 },
    }))
    const sheet: NamedSheet = { name, isHidden: Boolean(entry.Hidden), cells: new Map(), merges, overlays: [] }
    const rows: CellObject[][] = source?.['!data'] ?? []
    rows.forEach((row, r) => {
      row?.forEach((cell, c) => {
        setCell(sheet.cells, { row: r + 1, column: c + 1 }, cellOf(cell))
        for (const { t: text, a: author } of cell.c ?? []) {
          const [column = 1] = sheet.cells.get(r + 1)?.keys() ?? []
          const label = plainText(onOneLine(cellAt(sheet.cells, { row: r + 1, column }).content))
          const about = utils.encode_cell({ r, c }) + (label && ` "${clip(label, MAX_LABEL_CHARS)}"`)
          sheet.overlays.push({ kind: 'text', content: commentLine(text, author, about) })
        }
      })
    })
    for (const { place, label } of tickBoxes[index] ?? []) {
      const { content, value } = cellAt(sheet.cells, place)
      setCell(sheet.cells, place, { content: onOneLine(joined([content, label], ' ')), value })
    }
    const part = main && file.relationships(main).get(entry.strRelID ?? '')?.target
    if (part) addTickBoxes(file, file.relationships(part), sheet.cells)
    return sheet
  })
}

/** The library would unpack a zip without any limit, so it is given one that is unpacked already. */
function unpacked(file: OfficePackage): Uint8Array {
  const names = file.names.filter((name) => /\.(?:bin|xml|rels|vml)$/i.test(name))
  return zipSync(Object.fromEntries(names.map((name) => [name, file.read(name) ?? new Uint8Array()])), { level: 0 })
}

function parse(bytes: Uint8Array): WorkBook {
  const formats = SSF.get_table()
  for (const id in formats) delete formats[id]
  Object.assign(formats, BUILT_IN_FORMATS)
  try {
    return read(asBuffer(bytes), { dense: true, cellNF: true, cellFormula: false, cellHTML: false })
  } catch (error) {
    const { message } = error as Error
    throw new DocumentFailure(
      /password|encryption/i.test(message)
        ? { code: 'password', format: FORMAT }
        : { code: 'damaged', format: FORMAT, detail: message },
    )
  }
}
