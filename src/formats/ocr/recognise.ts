import type { Assets } from '../format.ts'
import { type PagedKind, type PageText, unreadPage } from '../paged/paged.ts'
import { layOut } from '../pdf/layout.ts'
import { decodePicture, type Grey } from './grey.ts'
import { isLegible } from './legibility.ts'
import { phrasesOf } from './phrases.ts'
import { withoutShading } from './shading.ts'
import { withoutRules } from './table-rules.ts'
import { startTesseract } from './tesseract.ts'

export interface ScannedPage {
  kind: PagedKind
  bytes: Uint8Array
  number: number
}

export type Recogniser = (page: ScannedPage) => Promise<PageText>

const pictureOf = async ({ kind, bytes, number }: ScannedPage, assets: Assets): Promise<Grey> =>
  kind === 'PDF' ? (await import('./draw-page.ts')).drawPage(bytes, number, assets) : decodePicture(bytes)

export async function startRecogniser(assets: Assets): Promise<Recogniser> {
  const linesIn = await startTesseract(assets)
  return async (page) => {
    const { number } = page
    const picture = await pictureOf(page, assets).catch(() => undefined)
    if (!picture) return unreadPage(number, 'damaged')
    const seen = linesIn(withoutRules(withoutShading(picture)))
    if (!isLegible(seen)) return unreadPage(number, 'illegible')
    return { number, blocks: layOut(phrasesOf(seen)), notes: [], isRecognised: true }
  }
}
