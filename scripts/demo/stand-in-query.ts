import { SECTION_NAMES } from '../../src/reading/query-prompt.ts'

const ASKS_FOR_SUM = /\b(?:total|sum)\b|总|合计/i
const NUMBER_COLUMN = /[:,] ("(?:[^"]|"")+") number\b/g

/**
 * Where the question asks for a sum and names one listed column of numbers, a query that adds that column up.
 * Once it is shown a result, it repeats that. `sections` holds the prompt's material by name.
 */
export function queryReply(question: string, sections: Map<string, string>): string | undefined {
  const result = sections.get(SECTION_NAMES.result)
  if (result !== undefined) return `I added up the whole column, with no filter. The query gave:\n\n${result.trim()}`
  if (!ASKS_FOR_SUM.test(question)) return undefined
  const columns = (sections.get(SECTION_NAMES.tables) ?? '')
    .split('\n')
    .flatMap((line) => [...line.matchAll(NUMBER_COLUMN)].map(([, column = '']) => ({ line, column })))
  const [named, ...others] = columns.filter(({ column }) => mentions(question, column.slice(1, -1)))
  if (!named || others.length > 0) return undefined
  return `\`\`\`sql\nSELECT sum(${named.column}) AS total FROM ${named.line.split(/[ ,]/)[0]}\n\`\`\``
}

/** By whole words, so that a column "id" is not found in "paid". */
function mentions(question: string, name: string): boolean {
  const segmenter = new Intl.Segmenter('en', { granularity: 'word' })
  const spaced = (text: string): string =>
    ` ${[...segmenter.segment(text.toLowerCase())].flatMap((word) => (word.isWordLike ? word.segment : [])).join(' ')} `
  return spaced(question).includes(spaced(name))
}
