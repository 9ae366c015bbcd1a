import { scorePassages } from '../../src/reading/parts/ranking.ts'
import { NO_NOTES } from '../../src/reading/prompt.ts'
import { type ModelRequest, type Reply, textOf } from '../dsh/model-server.ts'

const PASSAGES_SHOWN = 3
const MAX_PASSAGE_CHARS = 300

/** Not a model: it quotes the passages that best match the question. */
export function standInHelper({ text }: Pick<ModelRequest, 'text'>): Reply {
  const question = text.slice(text.lastIndexOf('\nQuestion: ') + 11)
  const sources = [...text.matchAll(/^<(source-\w+) name=.*>\n([\s\S]*?)\n<\/\1>$/gm)].map(
    (match) => match[2] as string,
  )
  if (sources.length === 0) return { text: 'OK' }
  const passages = sources.flatMap(passagesOf)
  const scores = scorePassages(passages, question)
  const best = [...passages.keys()]
    .filter((index) => scores[index])
    .sort((a, b) => (scores[b] as number) - (scores[a] as number))
    .slice(0, PASSAGES_SHOWN)
    .map((index) => passages[index] as string)
  if (text.includes(`write only ${NO_NOTES}.\nQuestion: `)) return { text: best.join('\n') || NO_NOTES }
  if (best.length === 0) return { text: 'No passage shares a word with the question.' }
  return {
    text: [
      'The passages that best match the question:',
      ...best.map((passage) => `- “${passage.replace(/[“”]/g, '"')}”`),
    ].join('\n'),
  }
}

/** Sentences, with the lines that a page wrapped joined again. */
function passagesOf(source: string): string[] {
  const sentences = source
    .replace(/^\[(?:page|lines?) [\d-]+\]$/gm, '')
    .replace(/(?<=[\p{Ll},]) *\n(?=\p{Ll})/gu, ' ')
    .split(/\n|(?<=[.!?])\s+(?=\p{Lu})|(?<=[。！？])/u)
  const pieces = new RegExp(`\\S.{0,${MAX_PASSAGE_CHARS}}(?=\\s|$)|\\S{${MAX_PASSAGE_CHARS}}`, 'g')
  return [...new Set(sentences.flatMap((sentence) => sentence.match(pieces) ?? []))]
}

/** Not a model either: it calls squeeze once for each message, then repeats the answer. */
export function standInAgent({ body, text }: ModelRequest, argumentsFor: (message: string) => object): Reply {
  if (body.messages.at(-1)?.role === 'tool') return { text: text.replace(/\n\nsqueeze: [\s\S]*$/, '') }
  // DSH adds messages of its own, in tags, after the user's.
  const typed = body.messages.filter(({ role }) => role === 'user').map(textOf)
  const message = typed.findLast((each) => !/^(?:<|Current runtime context)/.test(each)) ?? ''
  return { calls: [{ id: `call-${body.messages.length}`, name: 'squeeze', args: argumentsFor(message) }] }
}
