import type { PDFDocumentProxy, PDFPageProxy } from 'pdfjs-dist'
import { type Appearance, appearanceOf } from './appearance.ts'
import { Drawing, type Pass } from './drawing.ts'
import { type Box, type Helpers, watching } from './engine.ts'
import { boxOf } from './painter.ts'
import type { Annotation, Drawn } from './pieces.ts'
import { isPlainPage } from './plain-page.ts'

type SeenText = Omit<Appearance, 'corrections'> & { items: Drawn[] }
export type TextReader = (page: PDFPageProxy, annotations: Annotation[]) => Promise<SeenText>

const QUAD_NUMBERS = 8
/** After this many pages in a row that needed a close look, the rest get one without a quick look first. */
const MAX_WASTED_LOOKS = 3

/** Reads pages as a person sees them. Only a page whose drawing may change its text is extracted again. */
export async function textReaderFor(pdf: PDFDocumentProxy): Promise<TextReader> {
  const layers = await pdf.getOptionalContentConfig().catch(() => undefined)
  const isVisible = (layer: unknown): boolean => layers?.isVisible(layer) ?? true

  async function extract(page: PDFPageProxy, pass: Pass): Promise<[Drawn[], Drawing]> {
    let drawing: Drawing | undefined
    const start = (helpers: Helpers): Drawing => {
      drawing = new Drawing(helpers, isVisible, pass)
      return drawing
    }
    await watching(pdf.loadingTask.docId, start, () => page.getTextContent())
    if (!drawing) throw new Error('pdf.js extracted a page without its watcher.')
    return [drawing.items as Drawn[], drawing]
  }

  let wastedLooks = 0
  return async (page, annotations) => {
    const strikeOuts = annotations.flatMap(struckAreas)
    if (wastedLooks < MAX_WASTED_LOOKS) {
      const [items, outline] = await extract(page, 'stretches')
      wastedLooks = strikeOuts.length === 0 && isPlainPage(outline) ? 0 : wastedLooks + 1
      if (wastedLooks === 0) return { items, stamps: [], hasUnseenText: false }
    }
    const [items, drawing] = await extract(page, 'letters')
    const { corrections, ...appearance } = appearanceOf(drawing, strikeOuts)
    return { ...appearance, items: corrections.size > 0 ? (await extract(page, corrections))[0] : items }
  }
}

function struckAreas({ subtype, hidden, rect, quadPoints }: Annotation): Box[] {
  if (subtype !== 'StrikeOut' || hidden) return []
  if (!quadPoints) return [rect]
  return Array.from({ length: quadPoints.length / QUAD_NUMBERS }, (_, quad) => {
    const corner = (at: number) => [...quadPoints.subarray(at, at + 2)] as [number, number]
    return boxOf([0, 2, 4, 6].map((offset) => corner(quad * QUAD_NUMBERS + offset)))
  })
}
