import type { Format } from '@firecrawl/anydoc-wasm'
import { unzipSync, zipSync } from 'fflate'
import { type Listing, listPages } from './office-pages.ts'
import { closeOdsGaps, closeXlsxGaps } from './sheet-gaps.ts'
import { type UsedRows, usedRowsIn } from './sheet-rows.ts'

type Parts = Record<string, Uint8Array>

const MAX_UNPACKED_BYTES = 400 * 2 ** 20
const PICTURE = /\.(?:png|jpe?g|gif|tiff?|bmp|emf|wmf|mp4)$/i
/** What raises a run, a run's start or end, and the opening of a text that is a number. */
const RUN_PART =
  /(vertAlign (?:w:)?val="superscript"|baseline="[1-9])|<\/?(?:[wa]:)?r[ >]|(<(?:[wa]:)?t(?: xml:space="preserve")?>)(?=(?:-|\xe2\x88\x92)?\d)/g
const SHEET = /^xl\/worksheets\/[^/]+\.xml$/

const EDITS: [part: RegExp, change: (xml: string) => string][] = [
  // Excel saves the rows that a filter leaves out as hidden, and the converter skips what an xlsx hides.
  [SHEET, (xml) => xml.replace(/<(?:\w+:)?(?:row|col) [^<>]*/g, (tag) => tag.replace(/\shidden="(?:1|true)"/, ''))],
  [SHEET, closeXlsxGaps],
  [/^content\.xml$/, closeOdsGaps],
  [/^xl\/workbook\.xml$/, (xml) => xml.replace(/<(?:\w+:)?sheet [^<>]*/g, showSheet)],
  [/^(?:word\/document|xl\/sharedStrings|ppt\/slides\/[^/]+)\.xml$/, markPowers],
]
const WORD_MARGINS: [part: RegExp, label: string][] = [
  [/^word\/header\d*\.xml$/, 'Page header'],
  [/^word\/footer\d*\.xml$/, 'Page footer'],
  [/^word\/comments\.xml$/, 'Comment'],
]

/** Edits a zipped Office file so that the converter passes nothing over. Anything else is returned as it is. */
export function revealContent(
  bytes: Uint8Array,
  format: Format,
): { bytes: Uint8Array; listing?: Listing; usedRows?: UsedRows } {
  const parts = unpack(bytes)
  // From the parts as they were saved, since closing gaps renumbers rows.
  const usedRows = format === 'xlsx' || format === 'ods' ? usedRowsIn({ ...parts }, format) : undefined
  let changed = false
  const edit = (name: string, change: (xml: string) => string): void => {
    // Latin-1 keeps every byte as it is, and what we add is ASCII or comes from the same file.
    const xml = latin1(parts[name])
    const edited = change(xml)
    if (edited === xml) return
    parts[name] = Buffer.from(edited, 'latin1')
    changed = true
  }
  for (const [part, change] of EDITS) {
    for (const name of Object.keys(parts)) if (part.test(name)) edit(name, change)
  }
  edit('word/document.xml', (xml) => xml.replace('</w:body>', (end) => marginParagraphs(parts) + end))
  const { listing, rewritten } = listPages(parts, format)
  return { bytes: changed || rewritten ? zipSync({ ...parts, ...rewritten }, { level: 0 }) : bytes, listing, usedRows }
}

function showSheet(tag: string): string {
  const shown = tag.replace(/\sstate="(?:veryH|h)idden"/, '')
  return shown === tag ? tag : shown.replace(/\sname="[^"]*/, '$& (hidden)')
}

/** The converter runs a power into its base, so that 10 with a raised 6 would read as 106. */
function markPowers(xml: string): string {
  let isRaised = false
  return xml.replace(RUN_PART, (part, raises?: string, opensNumber?: string) => {
    const marked = isRaised && opensNumber ? `${part}^` : part
    isRaised = raises !== undefined
    return marked
  })
}

/** Empty where the file is no sound zip of a sane size: the converter then names what is wrong with it. */
function unpack(bytes: Uint8Array): Parts {
  let unpackedBytes = 0
  try {
    const parts = unzipSync(bytes, {
      filter({ name, originalSize }) {
        if (PICTURE.test(name)) return false
        unpackedBytes += originalSize
        return unpackedBytes <= MAX_UNPACKED_BYTES
      },
    })
    return unpackedBytes <= MAX_UNPACKED_BYTES ? parts : {}
  } catch {
    return {}
  }
}

/** A Word file's headers, footers and comments, as paragraphs for the end of its body. */
function marginParagraphs(parts: Parts): string {
  const texts = WORD_MARGINS.flatMap(([part, label]) =>
    Object.keys(parts)
      .filter((name) => part.test(name))
      .flatMap((name) => latin1(parts[name]).split('</w:p>'))
      .map((paragraph) =>
        [...paragraph.matchAll(/<w:t(?: [^<>]*)?>([^<]*)|<w:tab\/>/g)].map((run) => run[1] ?? ' ').join(''),
      )
      .filter((text) => /[^\d\s]/.test(text))
      .map((text) => `${label}: ${text}`),
  )
  return [...new Set(texts)].map((text) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`).join('')
}

const latin1 = (bytes: Uint8Array = new Uint8Array()): string =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1')
