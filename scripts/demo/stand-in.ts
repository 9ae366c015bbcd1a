import { sum } from '../../src/common/text.ts'
import { NO_NOTES } from '../../src/reading/prompt.ts'
import { scoreTerms } from '../../src/reading/ranking/scores.ts'
import { termsOf } from '../../src/reading/ranking/terms.ts'
import { type ModelRequest, type Reply, textOf } from '../dsh/model-server.ts'
import { fieldsReply } from './stand-in-fields.ts'
import { queryReply } from './stand-in-query.ts'

const PASSAGES_SHOWN = 4
/** Enough that the notes still show which words are rare. */
const PASSAGES_NOTED = 80
const MAX_PASSAGE_CHARS = 300
/** A passage this long counts half as much as a very short one with the same words. */
const HALVING_CHARS = 100
const WRAPPED_PROSE_NAME = /\.(?:pdf|txt|md|rst)\b/i

/** Not a model: it quotes the passages that best match the question, unless that asks for a sum. */
export function standInHelper({ text }: Pick<ModelRequest, 'text'>): Reply {
  const question = text.slice(text.lastIndexOf('\nQuestion: ') + 11)
  const sources = [...text.matchAll(/^<(source-\w+) name=(.*)>\n([\s\S]*?)\n<\/\1>$/gm)]
  if (sources.length === 0) return { text: 'OK' }
  const sections = new Map(sources.map(([, , name = '', source = '']) => [JSON.parse(name), source]))
  const filledIn = fieldsReply(text, [...sections.values()].join('\n')) ?? queryReply(question, sections)
  if (filledIn) return { text: filledIn }
  const passages = sources.flatMap(([, , name = '', source = '']) => passagesOf(source, name))
  const scores = scoreTerms(
    passages.map((passage) => ({ text: passage })),
    termsOf({ question }),
  ).map((terms) => sum([...terms.values()]))
  const wantsNotes = text.includes(`write only ${NO_NOTES}.\nQuestion: `)
  const best = passages
    .map((passage, index) => ({ passage, score: (scores[index] ?? 0) / (HALVING_CHARS + passage.length) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, wantsNotes ? PASSAGES_NOTED : PASSAGES_SHOWN)
    .map(({ passage }) => passage)
  if (wantsNotes) return { text: best.join('\n') || NO_NOTES }
  if (best.length === 0) return { text: 'No passage shares a word with the question.' }
  return {
    text: [
      'The passages that best match the question:',
      ...best.map((passage) => `- “${passage.replace(/[“”]/g, '"')}”`),
    ].join('\n'),
  }
}

/** Lines of code, or sentences with the lines that a page wrapped joined again. */
function passagesOf(source: string, name: string): string[] {
  const isWrapped = WRAPPED_PROSE_NAME.test(name) || source.includes('[page ')
  const sentences = source
    .replace(/^\[(?:page|lines?) [\d-]+\]$/gm, '')
    .replace(/(?<=[\p{Ll},]) *\n(?=\p{Ll})/gu, isWrapped ? ' ' : '\n')
    .split(/\n|(?<=[.!?])\s+(?=\p{Lu})|(?<=[。！？])/u)
  const pieces = new RegExp(`\\S.{0,${MAX_PASSAGE_CHARS}}(?=\\s|$)|\\S{${MAX_PASSAGE_CHARS}}`, 'g')
  return [...new Set(sentences.flatMap((sentence) => sentence.match(pieces) ?? []))]
}

/** Not a model either: it calls squeeze once for each message, then repeats the result. */
export function standInAgent({ body, text }: ModelRequest, argumentsFor: () => object): Reply {
  if (body.messages.at(-1)?.role === 'tool') return { text }
  return { calls: [{ id: `call-${body.messages.length}`, name: 'squeeze', args: argumentsFor() }] }
}

const ADVISES_SPLIT = /^Error: .*TOO BIG: .*set `split` to true|^squeeze: PARTIAL READ \(the helper saw only some rows/m

/** Calls once more with `split` where squeeze advises it. Sent from the start, it would turn the helper's queries off. */
export function persistentAgent(request: ModelRequest, argumentsFor: () => object): Reply {
  const { messages } = request.body
  const isFirstResult = messages.at(-1)?.role === 'tool' && messages.at(-3)?.role !== 'tool'
  if (!isFirstResult || !ADVISES_SPLIT.test(request.text)) return standInAgent(request, argumentsFor)
  return { calls: [{ id: `call-${messages.length}`, name: 'squeeze', args: { split: true, ...argumentsFor() } }] }
}

/** Every result that the agent was given, in order. */
export const resultsIn = ({ body }: ModelRequest): string[] =>
  body.messages.filter(({ role }) => role === 'tool').map(textOf)

/** Makes each call in turn, whatever the one before gave. */
export function listAgent(request: ModelRequest, calls: object[]): Reply {
  const made = resultsIn(request).length
  const args = calls[made]
  return args ? { calls: [{ id: `call-${made}`, name: 'squeeze', args }] } : { text: request.text }
}
