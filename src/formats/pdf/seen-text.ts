import type { PDFDocumentProxy, PDFPageProxy } from 'pdfjs-dist'
import { type Appearance, appearanceOf } from './appearance.ts'
import { Backdrop } from './backdrop.ts'
import { Drawing, type Pass } from './drawing.ts'
import { type Helpers, watching } from './engine.ts'
import type { LinkAreas } from './link-areas.ts'
import { withMergedCells } from './merged-cells.ts'
import type { Figure } from './painter.ts'
import { type Annotation, areasOf, type Drawn } from './pieces.ts'
import { isPlainPage } from './plain-page.ts'
import { type Rules, rulesIn } from './rules.ts'
import { withTicks } from './ticks.ts'

type SeenText = Omit<Appearance, 'corrections' | 'struck'> & { items: Drawn[]; rules: Rules; figures: Figure[] }
export type TextReader = (page: PDFPageProxy, annotations: Annotation[], links: LinkAreas) => Promise<SeenText>

/** After this many pages in a row that needed a close look, the rest get one without a quick look first. */
const MAX_WASTED_LOOKS = 3

/** The text with what the page says by drawing: its ticks, and the rows that a cell belongs to. */
function withFigures(
  items: Drawn[],
  { painter: { figures } }: Drawing,
  backdrop: Backdrop,
): Pick<SeenText, 'items' | 'rules' | 'figures'> {
  const rules = rulesIn(figures)
  return { items: withMergedCells(withTicks(items, figures, backdrop), rules), rules, figures }
}

/** Reads pages as a person sees them. Only a page whose drawing may change its text is extracted again. */
export async function textReaderFor(pdf: PDFDocumentProxy): Promise<TextReader> {
  const layers = await pdf.getOptionalContentConfig().catch(() => undefined)
  const isVisible = (layer: unknown): boolean => layers?.isVisible(layer) ?? true

  async function extract(page: PDFPageProxy, links: LinkAreas, pass: Pass): Promise<[Drawn[], Drawing]> {
    let drawing: Drawing | undefined
    const start = (helpers: Helpers): Drawing => {
      drawing = new Drawing(helpers, isVisible, links, pass)
      return drawing
    }
    await watching(pdf.loadingTask.docId, start, () => page.getTextContent())
    if (!drawing) throw new Error('pdf.js extracted a page without its watcher.')
    return [drawing.items as Drawn[], drawing]
  }

  let wastedLooks = 0
  return async (page, annotations, links) => {
    const strikeOuts = annotations.filter(({ subtype, hidden }) => subtype === 'StrikeOut' && !hidden).flatMap(areasOf)
    if (wastedLooks < MAX_WASTED_LOOKS) {
      const [items, outline] = await extract(page, links, 'stretches')
      const backdrop = new Backdrop(outline)
      const mayHide = outline.letters.some((stretch) => backdrop.hidesLetter(stretch, 'some'))
      wastedLooks = strikeOuts.length === 0 && !mayHide && isPlainPage(outline) ? 0 : wastedLooks + 1
      if (wastedLooks === 0) return { ...withFigures(items, outline, backdrop), stamps: [], hasUnseenText: false }
    }
    const [items, drawing] = await extract(page, links, 'letters')
    const backdrop = new Backdrop(drawing)
    const { corrections, struck, ...appearance } = appearanceOf(drawing, strikeOuts, backdrop)
    const [seen] = corrections.size + struck.size === 0 ? [items] : await extract(page, links, { corrections, struck })
    return { ...appearance, ...withFigures(seen, drawing, backdrop) }
  }
}
