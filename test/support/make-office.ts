import { crc32 } from 'node:zlib'
import { strToU8, Zip, zipSync } from 'fflate'
import { deflatedSpaces } from './make-pdf.ts'

const OPEN_XML = 'http://schemas.openxmlformats.org'
const RELATIONS = `${OPEN_XML}/officeDocument/2006/relationships`

const escapeXml = (text) => String(text).replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;')

export function makeZip(files: Record<string, string | Uint8Array>): Buffer {
  const entries = Object.entries(files).map(([name, data]) => [name, typeof data === 'string' ? strToU8(data) : data])
  return Buffer.from(zipSync(Object.fromEntries(entries), { mtime: '2020-01-01' }))
}

/** Each `[type, target]` gets the id rId1, rId2 and so on. */
export function relationships(targets) {
  const entries = targets.map(([type, target], index) => {
    const mode = type === 'hyperlink' ? ' TargetMode="External"' : ''
    return `<Relationship Id="rId${index + 1}" Type="${RELATIONS}/${type}" Target="${escapeXml(target)}"${mode}/>`
  })
  return `<Relationships xmlns="${OPEN_XML}/package/2006/relationships">${entries.join('')}</Relationships>`
}

function packageParts(mainPart, kind) {
  const type = `application/vnd.openxmlformats-officedocument.${kind}.main+xml`
  return {
    '[Content_Types].xml': `<Types xmlns="${OPEN_XML}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/><Override PartName="/${mainPart}" ContentType="${type}"/></Types>`,
    '_rels/.rels': relationships([['officeDocument', mainPart]]),
  }
}

export const wordPart = (root, xml) =>
  `<w:${root} xmlns:w="${OPEN_XML}/wordprocessingml/2006/main" xmlns:r="${RELATIONS}">${xml}</w:${root}>`
export const wordRun = (text, style = '') =>
  `<w:r><w:rPr>${style}</w:rPr><w:t xml:space="preserve">${escapeXml(text)}</w:t></w:r>`
export const wordParagraph = (text) => `<w:p>${wordRun(text)}</w:p>`

export function makeRawDocx(bodyXml: string, otherParts = {}): Buffer {
  return makeZip({
    ...packageParts('word/document.xml', 'wordprocessingml.document'),
    'word/document.xml': wordPart('document', `<w:body>${bodyXml}</w:body>`),
    ...otherParts,
  })
}

export const makeDocx = (paragraphs: string[]): Buffer => makeRawDocx(paragraphs.map(wordParagraph).join(''))

/** A docx of a few MB whose main part inflates to gigabytes. */
export function makeDocxBomb(mebibytes = 3072): Buffer {
  const chunks = []
  const zip = new Zip((_error, chunk) => chunks.push(chunk))
  const add = (entry, data) => {
    zip.add(entry)
    entry.ondata(null, data, true)
  }
  for (const [filename, xml] of Object.entries(packageParts('word/document.xml', 'wordprocessingml.document'))) {
    add({ filename, compression: 0, size: xml.length, crc: crc32(xml) }, strToU8(xml))
  }
  add({ filename: 'word/document.xml', compression: 8, size: mebibytes * 2 ** 20, crc: 0 }, deflatedSpaces(mebibytes))
  zip.end()
  return Buffer.concat(chunks)
}

const columnName = (index) =>
  (index >= 26 ? columnName(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26))

function sheetXml(rows) {
  const cell = (value, place) =>
    typeof value === 'number'
      ? `<c r="${place}"><v>${value}</v></c>`
      : `<c r="${place}" t="inlineStr"><is><t xml:space="preserve">${escapeXml(value)}</t></is></c>`
  const row = (values, index) =>
    `<row r="${index + 1}">${values.map((value, column) => cell(value, columnName(column) + (index + 1))).join('')}</row>`
  return `<worksheet xmlns="${OPEN_XML}/spreadsheetml/2006/main"><sheetData>${rows.map(row).join('')}</sheetData></worksheet>`
}

/** `edit` may change the XML of any part before it is packed. */
export function makeXlsx(sheets: Record<string, (string | number)[][]>, edit = (xml) => xml): Buffer {
  const names = Object.keys(sheets)
  const path = (index) => `worksheets/sheet${index + 1}.xml`
  const list = names.map(
    (name, index) => `<sheet name="${escapeXml(name)}" sheetId="${index + 1}" r:id="rId${index + 1}"/>`,
  )
  const parts = {
    ...packageParts('xl/workbook.xml', 'spreadsheetml.sheet'),
    'xl/workbook.xml': `<workbook xmlns="${OPEN_XML}/spreadsheetml/2006/main" xmlns:r="${RELATIONS}"><sheets>${list.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relationships(names.map((_, index) => ['worksheet', path(index)])),
    ...Object.fromEntries(names.map((name, index) => [`xl/${path(index)}`, sheetXml(sheets[name])])),
  }
  return makeZip(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, edit(xml)])))
}

export function makeOds(contentXml: string): Buffer {
  const namespaces = ['office', 'table', 'text', 'style']
    .map((name) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`)
    .join(' ')
  return makeZip({
    mimetype: 'application/vnd.oasis.opendocument.spreadsheet',
    'content.xml': `<office:document-content ${namespaces}>${contentXml}</office:document-content>`,
  })
}
