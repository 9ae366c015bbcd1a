import { sum } from '../../common/text.ts'
import { comparable, type Term } from './terms.ts'

export interface Rankable {
  text: string
  /** Its headings, or its file's name. What they say, all of it is about. */
  title?: string
}

/** BM25's constants: how soon repeats stop counting, and how much length counts against a text. */
const SATURATION = 1.2
const LENGTH_EFFECT = 0.5
const TITLE_REPEATS = 3
const MAX_REPEATS = 12

/** What each term adds to each text's BM25 score, by the term's index. Phrases rule out a library's word index. */
export function scoreTerms(items: Rankable[], terms: Term[]): Map<number, number>[] {
  const meanLength = sum(items.map(({ text }) => text.length)) / items.length
  const holders = terms.map(() => 0)
  const counted = items.map(({ text, title = '' }) => {
    const [body, heading] = [comparable(text), comparable(title)]
    const counts = new Map<number, number>()
    for (const [index, term] of terms.entries()) {
      const count = countIn(body, term.text) + (heading.includes(term.text) ? TITLE_REPEATS : 0)
      if (count === 0) continue
      counts.set(index, count)
      holders[index] = (holders[index] as number) + 1
    }
    return counts
  })
  const worth = terms.map(({ weight }, index) => {
    const count = holders[index] as number
    return weight * Math.log(1 + (items.length - count + 0.5) / (count + 0.5))
  })
  for (const [item, counts] of counted.entries()) {
    const length = 1 - LENGTH_EFFECT + (LENGTH_EFFECT * (items[item] as Rankable).text.length) / meanLength
    for (const [index, count] of counts)
      counts.set(index, ((worth[index] as number) * count * (SATURATION + 1)) / (count + SATURATION * length))
  }
  return counted
}

function countIn(text: string, term: string): number {
  let count = 0
  for (let at = text.indexOf(term); at >= 0 && count < MAX_REPEATS; at = text.indexOf(term, at + 1)) count++
  return count
}
