import { cropped, type Grey } from './grey.ts'
import type { SeenLine, Word } from './legibility.ts'
import { type Marks, marksOf } from './marks.ts'
import type { AccentModel, Tesseract } from './tesseract.ts'

const ALL_MODELS: AccentModel[] = ['german', 'french', 'portuguese']
const language = (models: AccentModel[], words: string) => ({ models, common: new Set(words.split(' ')) })
/** Common words that are not English. Spanish has its vowels from the Portuguese model, and ñ from the French. */
const LANGUAGES = [
  language(['german'], 'der das und ist nicht von zu dem ein eine im auf sie wir bei zum zur wird sind bitte aus'),
  language(['french'], 'le les des du et est une dans sur pas qui au aux vous nous avec sont cette votre ce'),
  language(['portuguese'], 'da dos das uma um em ao os pelo pela seu sua foi mais na que para por'),
  language(['portuguese', 'french'], 'el los las del una por para que con su sus es se y al en'),
]
/** Of a page's words, and of different ones. A name or a quotation in English text stays below. */
const MIN_COMMON = { share: 1 / 25, count: 2 }
/** Out of 100. The English model is often sure of a word without its accent, so it is no yardstick above this. */
const ENOUGH_CONFIDENCE = 70
/** Below this, a marked word may be a name from another language than the page's. */
const SURE_ACCENT = 88
/** In line heights, around the words that are read again. */
const MARGIN = 0.25
/** Of the width that two readings cover together. With less, they are not of the same word. */
const MIN_OVERLAP = 0.75
/**
 * Added to a reading's confidence. A model that lacks a letter is as sure of the nearest one it has, so a letter that
 * only one model knows says more, and so does agreeing with the picture on whether there are two dots.
 */
const BONUS = { ownLetter: 4, tilde: 8, dots: 8 }

const LATIN_WORD = /[a-zé]/i
const ACCENTED = /[À-ÖØ-öø-ÿŒœ]/
const OWN_LETTER = /[áíóúßœ]/i
const TILDE = /ñ|ã[oe]|õe/i
const TWO_DOTS = /[äëïöü]/i
/** The French model alone has ñ, and in such a word it has to write the Spanish vowels with its own letters. */
const SPANISH_VOWELS: Record<string, string> = { â: 'á', à: 'á', ä: 'á', î: 'í', ï: 'í', ô: 'ó', û: 'ú', ù: 'ú' }
const FIGURE_OR_HAN = /\d\d|\p{sc=Han}/u

const isSureAccent = ({ text, confidence }: Word): boolean => confidence >= SURE_ACCENT && ACCENTED.test(text)

function modelsOfPage(words: Word[]): AccentModel[] {
  const texts = words.map(({ text }) => text.toLowerCase())
  const found = LANGUAGES.map(({ models, common }) => ({ models, hits: texts.filter((text) => common.has(text)) }))
    .filter(({ hits }) => hits.length >= MIN_COMMON.share * texts.length && new Set(hits).size >= MIN_COMMON.count)
    .sort((a, b) => b.hits.length - a.hits.length)
  return found[0]?.models ?? []
}

/** What one model read in a word's place, which may be two words. */
function inPlaceOf({ bbox }: Word, reading: Word[]): Word[] {
  const words = reading.filter(({ bbox: { x0, x1 } }) => (x0 + x1) / 2 >= bbox.x0 && (x0 + x1) / 2 <= bbox.x1)
  const [x0, x1] = [words[0]?.bbox.x0 ?? 0, words.at(-1)?.bbox.x1 ?? 0]
  const shared = Math.min(x1, bbox.x1) - Math.max(x0, bbox.x0)
  if (shared < MIN_OVERLAP * (Math.max(x1, bbox.x1) - Math.min(x0, bbox.x0))) return []
  const confidence = Math.min(...words.map((word) => word.confidence))
  return [{ text: words.map(({ text }) => text).join(' '), confidence, bbox }]
}

function asSpanish(text: string): string {
  if (!text.includes('ñ')) return text
  const vowels = [...text].map((letter) => SPANISH_VOWELS[letter] ?? letter)
  return vowels.join('').replace('ñf', 'ñí').replace('üñ', 'úñ')
}

/** A word changes only for a reading that has an accent, so the rest stays as the English model read it. */
function settled(word: Word, readings: Word[], { hasTwoDots }: Marks): Word {
  const scoreOf = ({ text, confidence }: Word): number =>
    confidence +
    BONUS.ownLetter * Number(OWN_LETTER.test(text)) +
    BONUS.tilde * Number(TILDE.test(text)) +
    BONUS.dots * Number(TWO_DOTS.test(text) === hasTwoDots)
  const digitsOf = ({ text }: Word): string => text.replace(/\D/g, '')
  const [best] = readings
    .filter(({ text, confidence }) => ACCENTED.test(text) && confidence >= Math.min(word.confidence, ENOUGH_CONFIDENCE))
    .filter((reading) => digitsOf(word).includes(digitsOf(reading)))
    .sort((a, b) => scoreOf(b) - scoreOf(a))
  return best ? { ...best, text: asSpanish(best.text) } : word
}

/**
 * The English model drops accents, or takes ü for i. So other models read again every line of a page in their
 * language, and on any page the words that have marks above them. A plain English page is not read again.
 */
export function withAccents(lines: SeenLine[], page: Grey, tesseract: Tesseract): SeenLine[] {
  const isOpen = ({ text }: Word): boolean => LATIN_WORD.test(text) && !FIGURE_OR_HAN.test(text)
  const ofPage = modelsOfPage(lines.flatMap(({ words }) => words.filter(isOpen)))

  function readAgain(words: Word[], line: SeenLine, models: AccentModel[]): Word[][] {
    const margin = Math.round(MARGIN * line.rowAttributes.rowHeight)
    const boxes = words.map(({ bbox }) => bbox)
    const x0 = Math.max(0, Math.min(...boxes.map((box) => box.x0)) - margin)
    const part = cropped(page, {
      x0,
      y0: Math.min(...boxes.map((box) => box.y0)) - margin,
      x1: Math.max(...boxes.map((box) => box.x1)) + margin,
      y1: Math.max(...boxes.map((box) => box.y1)) + margin,
    })
    const onPage = (word: Word): Word => ({
      ...word,
      bbox: { ...word.bbox, x0: word.bbox.x0 + x0, x1: word.bbox.x1 + x0 },
    })
    return models.map((model) => tesseract.readLine(part, model).map(onPage))
  }

  return lines.map((line) => {
    if (!line.words.some(isOpen)) return line
    const ofLine = ofPage.length > 0 ? readAgain(line.words, line, ofPage) : []
    const words = line.words.map((word, at) => {
      if (!isOpen(word)) return word
      const ofWord = (readings: Word[][]): Word[] => readings.flatMap((reading) => inPlaceOf(word, reading))
      const marks = marksOf(word, line, page)
      const own = ofWord(ofLine)
      if (own.some(isSureAccent) || !marks.mayHaveAccent) return settled(word, own, marks)
      const others = ALL_MODELS.filter((model) => own.length === 0 || !ofPage.includes(model))
      return settled(
        word,
        [...own, ...ofWord(readAgain(line.words.slice(Math.max(0, at - 1), at + 2), line, others))],
        marks,
      )
    })
    return { ...line, words }
  })
}
