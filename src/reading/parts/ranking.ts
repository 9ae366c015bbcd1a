import MiniSearch from 'minisearch'

interface Term {
  text: string
  /** A short word inside a longer one is another word. A long one is more often its stem, or part of an identifier. */
  wholeWord: boolean
}

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}ー`
const UNSPACED_RUN = new RegExp(`[${UNSPACED}]+`, 'gu')
const IDENTIFIER = /[\p{L}\p{M}\p{N}]+(?:[_.:/-][\p{L}\p{M}\p{N}]+)*/gu
const WORD_BREAK = /[_.:/-]|(?<=\p{Ll})(?=\p{Lu})/u
const WORD_CHARACTER = /[a-z0-9\u00c0-\u06ff]/
const SHORT_WORD_CHARS = 4
const MAX_TERMS = 96
/** BM25 gives next to nothing for further repeats. */
const MAX_REPEATS = 4

/** Each passage's BM25 score for the question, 0 for no match. */
export function scorePassages(passages: string[], question: string): number[] {
  const terms = termsOf(question)
  // Only the question's terms are indexed, by number, which keeps the index of a huge log tiny.
  const index = new MiniSearch({ fields: ['terms'], tokenize: (numbers) => numbers.split(' ') })
  for (const [id, passage] of passages.entries()) {
    const text = passage.toLowerCase()
    const numbers = terms.map((term, number) => `${number} `.repeat(countTerm(text, term)))
    index.add({ id, terms: numbers.join('').trimEnd() })
  }
  const scores = passages.map(() => 0)
  // Passages are of about one length, so length is left out of the score.
  for (const { id, score, queryTerms } of index.search([...terms.keys()].join(' '), {
    bm25: { k: 1.2, b: 0, d: 0.5 },
  })) {
    // MiniSearch multiplies by the number of terms matched, which would let common words outvote a rare one.
    scores[id] = score / queryTerms.length
  }
  return scores
}

function termsOf(question: string): Term[] {
  const normal = question.normalize('NFKC')
  const terms = new Map<string, boolean>()
  for (const [identifier] of normal.replace(UNSPACED_RUN, ' ').matchAll(IDENTIFIER)) {
    for (const word of [identifier, ...identifier.split(WORD_BREAK)]) {
      terms.set(stem(word.toLowerCase()), word.length <= SHORT_WORD_CHARS || /^\d+$/.test(word))
    }
  }
  for (const [run] of normal.matchAll(UNSPACED_RUN)) {
    const characters = [...run]
    for (let at = 0; at < Math.max(1, characters.length - 1); at++)
      terms.set(characters.slice(at, at + 2).join(''), false)
  }
  const all = [...terms].map(([text, wholeWord]) => ({ text, wholeWord }))
  return all.sort((a, b) => Number(a.wholeWord) - Number(b.wholeWord)).slice(0, MAX_TERMS)
}

const stem = (word: string): string =>
  word.replace(/(?<=\p{L}{4})(?:ing|ed|ies|es|s)$|(?<=\p{sc=Cyrl}{5})\p{sc=Cyrl}{1,2}$/u, '')

function countTerm(text: string, { text: term, wholeWord }: Term): number {
  let count = 0
  for (let at = text.indexOf(term); at >= 0 && count < MAX_REPEATS; at = text.indexOf(term, at + term.length)) {
    if (!wholeWord || !(WORD_CHARACTER.test(text[at - 1] ?? '') || WORD_CHARACTER.test(text[at + term.length] ?? '')))
      count++
  }
  return count
}
