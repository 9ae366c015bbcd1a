import type { PDFDocumentProxy, PDFPageProxy } from 'pdfjs-dist'
import type { PageBlock } from './layout.ts'

/** The HTML into which pdf.js lays out an XFA form. */
interface XfaNode {
  name?: string
  value?: string
  attributes?: { class?: string[]; style?: Record<string, string> } & Record<string, unknown>
  children?: (XfaNode | null)[]
}

/** Unless pdf.js lays it out, a dynamic form has only the page that asks for another viewer. */
export async function isUnreadForm(pdf: PDFDocumentProxy): Promise<boolean> {
  if (pdf.isPureXfa) return false
  const metadata = await pdf.getMetadata().catch(() => undefined)
  const { IsXFAPresent, IsAcroFormPresent } = (metadata?.info ?? {}) as Record<string, boolean>
  return Boolean(IsXFAPresent && !IsAcroFormPresent)
}

/** A line for each label or field of a dynamic form's page, and its tables. */
export async function formBlocks(page: PDFPageProxy): Promise<PageBlock[]> {
  const blocks: PageBlock[] = []
  for (const line of linesIn((await page.getXfa()) as XfaNode | null)) {
    if (typeof line === 'string') {
      blocks.push({ kind: 'text', content: line, isTight: true })
      continue
    }
    const [last, row] = [blocks.at(-1), { cells: line.map((content) => ({ content })) }]
    if (last?.kind === 'table') last.rows.push(row)
    else blocks.push({ kind: 'table', rows: [row], headerRows: 0, columns: [], isLaidOut: true, isTight: true })
  }
  return blocks
}

/** A table's row is a list of its cells. */
function linesIn(node: XfaNode | null): (string | string[])[] {
  if (!node) return []
  const { name, value, attributes = {}, children = [] } = node
  const { class: classes = [], style, type } = attributes
  if (style?.display === 'none' || style?.visibility === 'hidden' || name === 'button' || type === 'password') return []
  if (type === 'checkbox' || type === 'radio') return [attributes.checked ? '[x]' : '[ ]']
  if (name === 'option' && !attributes.selected) return []
  if (classes.includes('xfaRow')) return [children.map((cell) => linesIn(cell).flat().join(' '))]
  const own = String(value ?? attributes.textContent ?? attributes.value ?? '').replace(/\s+/g, ' ')
  const lines = [own.trim(), ...children.flatMap(linesIn)].filter(Boolean)
  const isOneLine = name !== 'div' || classes.includes('xfaField')
  return isOneLine && lines.length > 0 ? [lines.flat().join(' ')] : lines
}
