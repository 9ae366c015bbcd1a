import { ours } from '../../documents/blocks.ts'
import type { Assets } from '../format.ts'
import { type PagedKind, type PageText, type PictureArea, unreadPage } from '../paged/paged.ts'
import { layOut } from '../pdf/layout.ts'
import { withAccents } from './accents.ts'
import { darkOnLight } from './dark-on-light.ts'
import { type Decoded, decodePicture } from './decode-picture.ts'
import { confidenceOf, hasWords, isLegible, isOtherScript } from './legibility.ts'
import { phrasesOf } from './phrases.ts'
import { withoutShading } from './shading.ts'
import { withoutRules } from './table-rules.ts'
import { startTesseract } from './tesseract.ts'
import { atReadingSize } from './text-size.ts'

/** Out of 100. Accents alone do not bring a page below this, so it is not worth reading again. */
const MIN_LATIN_CONFIDENCE = 60

export interface ScannedPage {
  kind: PagedKind
  bytes: Uint8Array
  number: number
  /** Set where only this picture on a PDF's page is to be read. */
  area?: PictureArea
}

export type Recogniser = (page: ScannedPage) => Promise<PageText>

const pictureOf = async ({ kind, bytes, number, area }: ScannedPage, assets: Assets): Promise<Decoded> =>
  kind === 'PDF'
    ? (await import('./draw-page.ts')).drawPage(bytes, number, assets, area)
    : decodePicture(bytes, number, assets)

export async function startRecogniser(assets: Assets): Promise<Recogniser> {
  const tesseract = await startTesseract(assets)
  return async (page) => {
    const { number } = page
    const picture = await pictureOf(page, assets).catch(() => undefined)
    if (!picture) return unreadPage(number, 'damaged')
    const cleaned = withoutRules(withoutShading(darkOnLight(atReadingSize(picture))))
    const { lines, upright } = tesseract.readPage(cleaned)
    const seen = confidenceOf(lines) < MIN_LATIN_CONFIDENCE ? lines : withAccents(lines, upright, tesseract)
    if (!isLegible(seen))
      return {
        ...unreadPage(number, isOtherScript(seen, cleaned) ? 'other-script' : 'illegible'),
        hasWords: hasWords(seen),
      }
    const notes = picture.isAnimated ? [[ours('(This is an animation, of which only the first frame was read.)')]] : []
    return { number, blocks: layOut(phrasesOf(seen)), notes, isRecognised: true }
  }
}
