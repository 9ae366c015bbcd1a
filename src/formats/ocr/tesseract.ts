import { readFile } from 'node:fs/promises'
import { gunzipSync } from 'node:zlib'
import createCore from 'tesseract.js-core/tesseract-core-relaxedsimd-lstm.js'
import { sum } from '../../common/text.ts'
import type { Assets } from '../format.ts'
import { asPgm, type Grey } from './grey.ts'

interface Corners {
  x0: number
  y0: number
  x1: number
  y1: number
}

export interface Word {
  text: string
  /** From 0 to 100. */
  confidence: number
  bbox: Corners
}

export interface SeenLine {
  baseline: Corners
  rowAttributes: { rowHeight: number }
  words: Word[]
}

const LSTM_ONLY = 1
/** Finds words wherever they are. The automatic layout takes a ruled table's cells for pictures, and drops them. */
const SPARSE_TEXT = '11'
/** As Exif numbers them: upright, on either side, and upside down. */
const ORIENTATIONS = [1, 8, 6, 3]
/** A page that is read this surely is the right way up. */
const UPRIGHT_CONFIDENCE = 75
/** Below this, the words are Tesseract's inventions: handwriting, another script or a photo. */
const MIN_CONFIDENCE = 70
/** A few letters are easily seen in anything, so they must be read more surely. */
const FEW_LETTERS = { count: 20, minConfidence: 88 }

/** The lines of a picture in reading position, whichever way up it is. */
export async function linesIn(picture: Grey, { ocr }: Assets): Promise<SeenLine[] | 'illegible'> {
  const silent = (): void => {}
  const core = await createCore({ wasmBinary: await readFile(ocr.tesseract), print: silent, printErr: silent })
  core.FS.writeFile('/eng.traineddata', gunzipSync(await readFile(ocr.english)))
  core.FS.writeFile('/chi_sim.traineddata', gunzipSync(await readFile(ocr.chinese)))
  core.FS.writeFile('/input', asPgm(picture))
  const api = new core.TessBaseAPI()
  api.Init('/', 'eng+chi_sim', LSTM_ONLY)
  api.SetVariable('tessedit_pageseg_mode', SPARSE_TEXT)
  let best = { lines: [] as SeenLine[], confidence: 0 }
  try {
    for (const orientation of ORIENTATIONS) {
      api.SetImageFile(orientation, 0)
      api.Recognize(null)
      const { blocks } = JSON.parse(api.GetJSONText()) as { blocks: { paragraphs: { lines: SeenLine[] }[] }[] }
      const lines = blocks.flatMap(({ paragraphs }) => paragraphs.flatMap((paragraph) => paragraph.lines))
      const confidence = confidenceOf(lines)
      if (confidence > best.confidence) best = { lines, confidence }
      if (confidence >= UPRIGHT_CONFIDENCE) break
    }
  } finally {
    api.End()
  }
  return best.confidence >= MIN_CONFIDENCE ? best.lines : 'illegible'
}

/** By letter. Tesseract reads some lines that stand on end, but their places are then of no use. */
function confidenceOf(lines: SeenLine[]): number {
  const letters = sum(lines.flatMap(({ words }) => words.map(({ text }) => text.trim().length)))
  const level = lines.filter(({ baseline: { x0, y0, x1, y1 } }) => Math.abs(x1 - x0) > Math.abs(y1 - y0))
  const weighted = level.flatMap(({ words }) => words.map(({ text, confidence }) => text.trim().length * confidence))
  const confidence = sum(weighted) / (letters || 1)
  return letters < FEW_LETTERS.count && confidence < FEW_LETTERS.minConfidence ? 0 : confidence
}
