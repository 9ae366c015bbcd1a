import { readFile } from 'node:fs/promises'
import { gunzipSync } from 'node:zlib'
import createCore from 'tesseract.js-core/tesseract-core-relaxedsimd-lstm.js'
import type { Assets } from '../format.ts'
import { asPgm, type Grey } from './grey.ts'
import { charactersIn, confidenceOf, type SeenLine } from './legibility.ts'

const LSTM_ONLY = 1
/** Finds words wherever they are. The automatic layout takes a ruled table's cells for pictures, and drops them. */
const SPARSE_TEXT = '11'
/** As Exif numbers them: upright, on either side, and upside down. */
const ORIENTATIONS = [1, 8, 6, 3]
/** A page that is read this surely is the right way up. */
const UPRIGHT_CONFIDENCE = 75
/** Of the characters seen another way up. A reading with fewer has lost the text, however sure it is of a scrap. */
const MIN_SEEN_SHARE = 1 / 4

/** The lines of a picture in reading position, whichever way up it is. */
type LineReader = (picture: Grey) => SeenLine[]

/** Its memory is given back only when its process ends. */
export async function startTesseract({ ocr }: Assets): Promise<LineReader> {
  const silent = (): void => {}
  const core = await createCore({ wasmBinary: await readFile(ocr.tesseract), print: silent, printErr: silent })
  core.FS.writeFile('/eng.traineddata', gunzipSync(await readFile(ocr.english)))
  core.FS.writeFile('/chi_sim.traineddata', gunzipSync(await readFile(ocr.chinese)))
  const api = new core.TessBaseAPI()
  api.Init('/', 'eng+chi_sim', LSTM_ONLY)
  api.SetVariable('tessedit_pageseg_mode', SPARSE_TEXT)

  return (picture) => {
    core.FS.writeFile('/input', asPgm(picture))
    let best = { lines: [] as SeenLine[], confidence: -1 }
    for (const orientation of ORIENTATIONS) {
      api.SetImageFile(orientation, 0)
      api.Recognize(null)
      const { blocks } = JSON.parse(api.GetJSONText()) as { blocks: { paragraphs: { lines: SeenLine[] }[] }[] }
      const lines = blocks.flatMap(({ paragraphs }) => paragraphs.flatMap((paragraph) => paragraph.lines))
      if (charactersIn(lines) < MIN_SEEN_SHARE * charactersIn(best.lines)) continue
      const confidence = confidenceOf(lines)
      if (confidence > best.confidence) best = { lines, confidence }
      if (confidence >= UPRIGHT_CONFIDENCE) break
    }
    return best.lines
  }
}
