import type { Assets } from '../format.ts'
import type { PagedKind, PageText } from '../paged/paged.ts'
import { layOut } from '../pdf/layout.ts'
import { decodePicture, type Grey } from './grey.ts'
import { phrasesOf } from './phrases.ts'
import { withoutShading } from './shading.ts'
import { withoutRules } from './table-rules.ts'
import { linesIn } from './tesseract.ts'

export interface ScannedPage {
  kind: PagedKind
  bytes: Uint8Array
  number: number
}

/** Out of 100. A figure that is read less surely is no evidence. */
const MIN_FIGURE_CONFIDENCE = 80

const pictureOf = async ({ kind, bytes, number }: ScannedPage, assets: Assets): Promise<Grey> =>
  kind === 'PDF' ? (await import('./draw-page.ts')).drawPage(bytes, number, assets) : decodePicture(bytes)

export async function recognise(page: ScannedPage, assets: Assets): Promise<PageText> {
  const { number } = page
  const picture = await pictureOf(page, assets).catch(() => undefined)
  const seen = picture ? await linesIn(withoutRules(withoutShading(picture)), assets) : 'damaged'
  if (typeof seen === 'string') return { number, lines: [], notes: [], gap: seen }
  const doubted = seen
    .flatMap(({ words }) => words)
    .filter(({ text, confidence }) => confidence < MIN_FIGURE_CONFIDENCE && /\d/.test(text))
    .map(({ text }) => text.trim())
  return { number, lines: layOut(phrasesOf(seen)), notes: [], doubted: [...new Set(doubted)] }
}
