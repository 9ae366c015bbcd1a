import { readFileSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { gunzipSync } from 'node:zlib'
import createCore, { type TessBaseApi } from 'tesseract.js-core/tesseract-core-relaxedsimd-lstm.js'
import type { Assets } from '../format.ts'
import { asPgm, type Grey, turned } from './grey.ts'
import { charactersIn, confidenceOf, type SeenLine, type Word } from './legibility.ts'
import { recognisedLines } from './recognised-lines.ts'

const LSTM_ONLY = 1
/** Finds words wherever they are. The automatic layout takes a ruled table's cells for pictures, and drops them. */
const SPARSE_TEXT = '11'
const ONE_LINE = '7'
const EXIF_UPRIGHT = 1
/** Upright, on either side, and upside down. */
const QUARTER_TURNS = [0, 1, 3, 2]
/** A page that is read this surely is the right way up. */
const UPRIGHT_CONFIDENCE = 75
/** Of the characters seen another way up. A reading with fewer has lost the text, however sure it is of a scrap. */
const MIN_SEEN_SHARE = 1 / 4

/** In pixels. With the rules gone, ink this long and dark is a ground, and may have light text on it. */
const DARK_GROUND = { length: 40, light: 128 }
/** Where a model's table of contents gives the place of its word list. */
const WORD_LIST_ENTRY = 4 + 8 * 19

export type AccentModel = 'german' | 'french' | 'portuguese'

export interface Tesseract {
  /** The lines of a picture whichever way up it is, and the picture turned as they were read. */
  readPage(picture: Grey): { lines: SeenLine[]; upright: Grey }
  readLine(picture: Grey, model: AccentModel): Word[]
}

function hasDarkGround({ data }: Grey): boolean {
  for (let at = 0, length = 0; at < data.length; at++) {
    length = (data[at] as number) < DARK_GROUND.light ? length + 1 : 0
    if (length >= DARK_GROUND.length) return true
  }
  return false
}

/** Its memory is given back only when its process ends. */
export async function startTesseract({ ocr }: Assets): Promise<Tesseract> {
  const silent = (): void => {}
  const core = await createCore({ wasmBinary: await readFile(ocr.tesseract), print: silent, printErr: silent })

  function start(models: Record<string, Uint8Array>, layout: string): TessBaseApi {
    for (const [name, model] of Object.entries(models)) core.FS.writeFile(`/${name}.traineddata`, model)
    const api = new core.TessBaseAPI()
    api.Init('/', Object.keys(models).join('+'), LSTM_ONLY)
    api.SetVariable('tessedit_pageseg_mode', layout)
    return api
  }

  function linesIn(picture: Grey, api: TessBaseApi): SeenLine[] {
    // Tesseract would read every doubted word a second time as a negative.
    api.SetVariable('tessedit_do_invert', hasDarkGround(picture) ? '1' : '0')
    core.FS.writeFile('/input', asPgm(picture))
    api.SetImageFile(EXIF_UPRIGHT, 0)
    api.Recognize(null)
    return recognisedLines(core, api)
  }

  const unpacked = (path: string): Buffer => gunzipSync(readFileSync(path))
  const pageReader = start({ eng: unpacked(ocr.english), chi_sim: unpacked(ocr.chinese) }, SPARSE_TEXT)
  const lineReaders: Partial<Record<AccentModel, TessBaseApi>> = {}

  function startLineReader(name: AccentModel): TessBaseApi {
    const model = unpacked(ocr[name])
    // The bundle has no room for these word lists, and a checkout must read as the bundle does.
    model.writeBigInt64LE(-1n, WORD_LIST_ENTRY)
    return start({ [name]: model }, ONE_LINE)
  }

  return {
    readPage(picture) {
      let best = { lines: [] as SeenLine[], upright: picture, confidence: -1 }
      for (const quarters of QUARTER_TURNS) {
        const upright = turned(picture, quarters)
        const lines = linesIn(upright, pageReader)
        if (charactersIn(lines) < MIN_SEEN_SHARE * charactersIn(best.lines)) continue
        const confidence = confidenceOf(lines)
        if (confidence > best.confidence) best = { lines, upright, confidence }
        if (confidence >= UPRIGHT_CONFIDENCE) break
      }
      return best
    },
    readLine(picture, model) {
      lineReaders[model] ??= startLineReader(model)
      return linesIn(picture, lineReaders[model]).flatMap(({ words }) => words)
    },
  }
}
