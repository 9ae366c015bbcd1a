import { makePdf } from '../test/support/make-pdf.ts'
import { logLines, proseLines } from '../test/support/material.ts'
import { seededRandom } from '../test/support/random.ts'

export const FACT_PATTERN = /The\s+\w+\s+locker\s+opens\s+with\s+the\s+code\s+\d+\./g

/** Facts about made-up names, each with a question that shares the name with it. */
export function makeFacts(count, seed) {
  const random = seededRandom(seed)
  return Array.from({ length: count }, () => {
    const name = Array.from({ length: 4 }, () => random.pick([...'bdgklmnprstvz']) + random.pick([...'aeiou'])).join('')
    const code = String(100_000 + random.below(900_000))
    return {
      code,
      statement: `The ${name} locker opens with the code ${code}.`,
      question: `Which code opens the ${name} locker for the worker who signed in?`,
    }
  })
}

/** Spreads the facts evenly, from the very first place to the very last. */
function plant(lines, facts) {
  const planted = [...lines]
  for (const [index, { statement }] of facts.entries())
    planted[Math.round((index * (lines.length - 1)) / (facts.length - 1))] = statement
  return planted
}

export const MATERIALS = {
  'prose.txt': (chars, facts, seed) => plant(proseLines(chars, seed), facts).join('\n'),
  'one-line.txt': (chars, facts, seed) => plant(proseLines(chars, seed), facts).join(' '),
  // Lines of a few words, so that every fact spans several of the places where a part may be cut.
  'wrapped.txt': (chars, facts, seed) =>
    plant(proseLines(chars, seed), facts)
      .join(' ')
      .replace(/(.{12,}?) /g, '$1\n'),
  'server.log': (chars, facts, seed) => plant(logLines(chars, seed), facts).join('\n'),
  'report.pdf'(chars, facts, seed) {
    const lines = plant(proseLines(chars, seed), facts)
    return makePdf(
      Array.from({ length: Math.ceil(lines.length / 25) }, (_, page) =>
        lines.slice(page * 25, page * 25 + 25).join(' '),
      ),
    )
  },
}
