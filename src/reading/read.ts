import { sum } from '../common/text.ts'
import { unpackText } from '../documents/document.ts'
import { isWhole, type Source } from '../documents/source.ts'
import { ModelChain } from '../models/model-chain.ts'
import { allowsFallback, isAboutSize, type Prompt, ReadingFailure } from '../models/models.ts'
import { addSizes, NO_SIZE } from '../models/size.ts'
import type { Reading, ReadingCall } from './call.ts'
import { readInParts } from './parts/read-in-parts.ts'
import {
  answerFromSelectionTask,
  answerTask,
  buildPrompt,
  fenceSize,
  notesTask,
  type Section,
  steadySize,
  taskSize,
} from './prompt.ts'
import { readSelection } from './read-selection.ts'

const RECORDS_ALONE = 'Of a log, only the records that match are shown, without those before and after them.'

/** Asks each candidate that can take the whole material. Only when none does is it read in parts. */
export async function readMaterial(call: ReadingCall, chain = new ModelChain(call)): Promise<Reading> {
  const { sources, workers, signal } = call
  const task = answerTask(call.question)
  const size = sources.reduce((total, { label }) => addSizes(total, fenceSize(label)), call.size)
  let prompt: Promise<Prompt> | undefined
  const outcome = await chain.ask({
    size,
    overhead: taskSize(task),
    material: { ...call.size, chars: call.chars },
    prompt: () => (prompt ??= showSources(call).then((sections) => buildPrompt(sections, size, task))),
    isPiece: false,
  })
  if (outcome.kind === 'answered') return { answer: outcome.answer, helper: outcome.helper, skipped: chain.skipped }

  const attempts = outcome.kind === 'failed' ? outcome.attempts : []
  const alone =
    attempts.every(({ problem }) => allowsFallback(problem)) &&
    attempts.some(({ problem }) => isAboutSize(problem)) &&
    (await withRecordsAlone(call))
  if (alone) {
    const earlier = chain.partial?.answer
    const reading = await readMaterial(alone, chain)
    return reading.answer === earlier
      ? reading
      : { ...reading, sources: reading.sources ?? alone.sources, chars: alone.chars }
  }
  const selects = call.search !== undefined && !call.split
  const room = attempts.every(({ problem }) => allowsFallback(problem))
    ? chain.roomFor(selects ? taskSize(answerFromSelectionTask(call.question)) : steadySize(notesTask(call.question)))
    : undefined
  if (room && selects) return readSelection(call, chain, room)
  if (room && call.split) return readInParts(call, chain, room)
  if (chain.partial) {
    const own = attempts.find(({ nickname }) => nickname === chain.partial?.helper.setting.nickname)?.problem
    return {
      ...chain.partial,
      skipped: chain.skipped,
      limitChars: own?.code === 'too-small' ? own.limitChars : undefined,
    }
  }
  const partsNeeded = room && (await workers.run('countParts', { sources, room }, signal))
  const offered = sources.some(({ filter }) => filter.recordsAlone) ? { ...call.size, chars: call.chars } : undefined
  throw new ReadingFailure({ code: 'no-model-answered', attempts, partsNeeded, offered })
}

const hasNeighbours = ({ document, filter }: Source): boolean =>
  document.isLog === true && filter.find !== undefined && !filter.recordsAlone

/** The call without the neighbours of what `find` matched in logs, if that makes it smaller. */
async function withRecordsAlone(call: ReadingCall): Promise<ReadingCall | undefined> {
  if (!call.sources.some(hasNeighbours)) return undefined
  const sources = call.sources.map((source) =>
    hasNeighbours(source) ? { ...source, filter: { ...source.filter, recordsAlone: true } } : source,
  )
  const measures = await Promise.all(sources.map((source) => call.workers.run('showMeasured', source, call.signal)))
  const chars = sum(measures.map((measure) => measure.chars))
  if (chars >= call.chars) return undefined
  const size = measures.map((measure) => measure.size).reduce(addSizes, NO_SIZE)
  return {
    ...call,
    sources,
    chars,
    size,
    question: { ...call.question, notices: [...call.question.notices, RECORDS_ALONE] },
  }
}

export async function showSources({ sources, workers, signal }: ReadingCall): Promise<Section[]> {
  const texts = sources.every(isWhole)
    ? sources.map(({ document }) => document.utf8)
    : await workers.run('show', sources, signal)
  return sources.map(({ label }, index) => ({ label, text: unpackText(texts[index] as Uint8Array) }))
}
