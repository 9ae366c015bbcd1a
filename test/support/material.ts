import { seededRandom } from './random.ts'

const WORDS = `account after against already always answer around balance because before between bridge budget carried
  change company council country decided during early evening factory family following general government harbour
  however important included later letter market meeting morning never number office other people perhaps period
  project public question railway reason remained report river school second service several station street summer
  system their there through together under until village water weather which while winter without the of and to in
  a was for on with that by at from the of and`.split(/\s+/)
const EVENTS = [
  'request served',
  'cache refreshed',
  'connection opened',
  'job finished',
  'retrying upload',
  'user signed in',
]

export function sentence(random) {
  const words = Array.from({ length: 8 + random.below(12) }, () => random.pick(WORDS)).join(' ')
  return `${words[0].toUpperCase()}${words.slice(1)}.`
}

function linesUpTo(chars, seed, lineFor) {
  const random = seededRandom(seed)
  const lines = []
  for (let length = 0; length < chars; length += lines.at(-1).length + 1) lines.push(lineFor(random, lines.length))
  return lines
}

export const proseLines = (chars, seed = 1) => linesUpTo(chars, seed, sentence)

export const logLines = (chars, seed = 1) =>
  linesUpTo(chars, seed, (random, index) => {
    const time = new Date(1_700_000_000_000 + index * 250).toISOString()
    const hash = random.below(2 ** 32).toString(16) + random.below(2 ** 32).toString(16)
    return `${time} ${random.below(20) ? 'INFO' : 'WARN'} worker-${random.below(16)} ${random.pick(EVENTS)} id=${hash} in ${random.below(900)}ms`
  })

/** A helper that only repeats what it was shown: each stretch of the material that matches `pattern`. */
export const repeating = (pattern) => (request) => {
  const material = request.text.slice(0, request.text.lastIndexOf('</source-'))
  return [...new Set(material.match(pattern))].join('\n') || 'NOTHING'
}

export const isForNotes = ({ system }) => system.startsWith('You copy passages')

export const isForPhrases = (request) => request.includes('Write up to 8 short phrases')

/** Some 100,000 characters, with `fact` once among them. */
export const chineseReport = (fact) =>
  Array.from({ length: 4000 }, (_, n) => `第${n}条 船舶应当在港口登记，并接受年度检验。`)
    .with(40, '2023年度报告')
    .with(2345, fact)
    .join('\n')
