import MiniSearch from 'minisearch'

const wordsOf = (text: string): string[] => text.toLowerCase().match(/\p{sc=Han}|[\p{L}\p{N}]+/gu) ?? []

/** How well each passage matches the question, 0 for not at all. */
export function scorePassages(passages: string[], question: string): number[] {
  const terms = new Set(wordsOf(question))
  const index = new MiniSearch({
    fields: ['text'],
    tokenize: (text) => wordsOf(text).filter((word) => terms.has(word)),
  })
  index.addAll(passages.map((text, id) => ({ id, text })))
  const scores = passages.map(() => 0)
  for (const { id, score, queryTerms } of index.search(question)) scores[id] = score / queryTerms.length
  return scores
}
