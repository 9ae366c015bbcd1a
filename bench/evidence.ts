const MIN_SHARE_RECEIVED = 0.7
const MIN_FIGURE_CHARS = 4
/** A piece with fewer figures than this is judged by its words. */
const MIN_FIGURES = 5
const WORDS_IN_RUN = 4

const isYear = (figure) => /^(?:19|20)\d\d$/.test(figure)
const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []

/** Whole figures, so that 1,577 is not found in 21,577. */
function figuresOf(text) {
  const figures = text.match(/\d(?:[.,]?\d)*/g) ?? []
  return new Set(figures.filter((figure) => figure.length >= MIN_FIGURE_CHARS && !isYear(figure)))
}

/** Without gaps, since two readers of one PDF break its lines, cells and even words differently. */
function runsOf(text) {
  const words = wordsOf(text)
  const count = Math.max(1, words.length - WORDS_IN_RUN + 1)
  return new Set(Array.from({ length: count }, (_, start) => words.slice(start, start + WORDS_IN_RUN).join('')))
}

const isMostlyReceived = (wanted, isReceived) =>
  [...wanted].filter(isReceived).length / wanted.size >= MIN_SHARE_RECEIVED

/** Whether `receivedText` holds most of every piece of the question's evidence. */
export function isEvidenceShown({ evidence }, receivedText) {
  const receivedFigures = figuresOf(receivedText)
  const receivedWords = wordsOf(receivedText).join('')
  return evidence.every(({ text }) => {
    const figures = figuresOf(text)
    return figures.size >= MIN_FIGURES
      ? isMostlyReceived(figures, (figure) => receivedFigures.has(figure))
      : isMostlyReceived(runsOf(text), (run) => receivedWords.includes(run))
  })
}
