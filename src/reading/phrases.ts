/** Has the helper word a search as the material would, which an agent that has not seen the material cannot. */
import type { ModelChain } from '../models/model-chain.ts'
import { addSizes, type Size, sizeOf } from '../models/size.ts'
import type { ReadingCall } from './call.ts'
import { isEmptyNote } from './parts/combine.ts'
import type { Split } from './parts/split.ts'
import { fenceSize, phrasesTask, pieceRequest, withoutEchoes } from './prompt.ts'

const SAMPLE = { label: 'sample', chars: 4000 }
const MAX_PHRASES = 8
/** A longer line is a sentence about the task. */
const MAX_PHRASE_CHARS = 60

interface Chosen {
  split: Split
  /** What chose it: the agent's phrases, if any, or the helper's. */
  search?: string[]
  /** Those that the helper gave, whether or not they were used. */
  phrases: string[]
  isByHelper: boolean
}

/** Chooses passages by the agent's words, or where those find next to nothing by the helper's, if they find more. */
export async function choosePassages(
  call: ReadingCall,
  chain: ModelChain,
  room: Size,
  choose: (search?: string[]) => Promise<Split>,
): Promise<Chosen> {
  const asGiven = await choose(call.search)
  const phrases = asGiven.isWeak ? await askForPhrases(call, chain, room, call.search ?? []) : []
  // Judged by themselves, since the agent's phrases would count against them.
  const byPhrases = phrases.length > 0 ? await choose(phrases) : undefined
  return byPhrases && !byPhrases.isWeak
    ? { split: byPhrases, search: phrases, phrases, isByHelper: true }
    : { split: asGiven, search: call.search, phrases, isByHelper: false }
}

/** None where the helper gives none that is new, or fails: the search then goes on with what it has. */
export async function askForPhrases(
  call: ReadingCall,
  chain: ModelChain,
  room: Size,
  tried: string[],
): Promise<string[]> {
  // Half the room in tokens holds the sample in any script.
  const chars = Math.floor(Math.min(SAMPLE.chars, room.chars / 2, room.tokens / 2))
  const text = await call.workers.run('sample', { sources: call.sources, chars }, call.signal)
  const size = addSizes(sizeOf(text), fenceSize(SAMPLE.label))
  const outcome = await chain.ask(
    pieceRequest([{ label: SAMPLE.label, text }], size, phrasesTask(call.question, tried)),
  )
  if (outcome.kind !== 'answered') return []
  const known = new Set(tried.map((phrase) => phrase.toLowerCase()))
  const isNew = (phrase: string): boolean =>
    !known.has(phrase.toLowerCase()) && Boolean(known.add(phrase.toLowerCase()))
  return phrasesIn(outcome.answer.text).filter(isNew).slice(0, MAX_PHRASES)
}

/** Models add bullets, numbers, quotation marks, whole sentences of their own and translations in brackets. */
export function phrasesIn(reply: string): string[] {
  const lines = withoutEchoes(reply)
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line && !/[:：.。!]$|^```/.test(line) && !isEmptyNote(line))
  return (lines.length === 1 ? lines.join().split(/, |[，、;；]/) : lines)
    .filter(({ length }) => length <= MAX_PHRASE_CHARS * 2)
    .map((line) =>
      line
        .trim()
        .replace(/^(?:[-*•] |\d{1,2}(?:[.)] |、))/, '')
        .replace(/ [(（][^()（）]{1,80}[)）]$/, '')
        .replace(/["“”「」`*]/g, '')
        .trim(),
    )
    .filter((phrase) => phrase.length <= MAX_PHRASE_CHARS && /[\p{L}\p{N}]/u.test(phrase))
}
