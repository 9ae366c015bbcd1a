import { unpackText } from '../documents/document.ts'
import { isWhole } from '../documents/source.ts'
import { ModelChain } from '../models/model-chain.ts'
import { allowsFallback, type Prompt, ReadingFailure } from '../models/models.ts'
import { addSizes } from '../models/size.ts'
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
  throw new ReadingFailure({ code: 'no-model-answered', attempts, partsNeeded })
}

export async function showSources({ sources, workers, signal }: ReadingCall): Promise<Section[]> {
  const texts = sources.every(isWhole)
    ? sources.map(({ document }) => document.utf8)
    : await workers.run('show', sources, signal)
  return sources.map(({ label }, index) => ({ label, text: unpackText(texts[index] as Uint8Array) }))
}
