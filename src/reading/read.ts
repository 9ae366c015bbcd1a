import { unpackText } from '../documents/document.ts'
import { requireRoom, roomFor } from '../models/budget.ts'
import { type Member, ModelChain } from '../models/model-chain.ts'
import {
  type Attempt,
  allowsFallback,
  type Helper,
  isAboutSize,
  modelProblemOf,
  type Prompt,
  ReadingFailure,
} from '../models/models.ts'
import type { Reading, ReadingCall } from './call.ts'
import { readInParts } from './parts/read-in-parts.ts'
import { answerTask, buildPrompt, notesTask, type Section, taskSize } from './prompt.ts'

/** Asks each candidate that can take the whole material. Only when none does is it read in parts. */
export async function readMaterial(call: ReadingCall): Promise<Reading> {
  const { queues, settings, signal } = call
  const task = answerTask(call.question)
  const attempts: Attempt[] = []
  const tooSmall: Member[] = []
  let prompt: Prompt | undefined

  for (const setting of call.candidates) {
    let helper: Helper | undefined
    try {
      helper = await queues.helperFor(setting, settings, signal)
      requireRoom(call.size, roomFor(helper, settings, taskSize(task)))
      prompt ??= await buildPrompt(await showSources(call), call.size, task)
      return { answer: await queues.ask(helper, prompt, settings, signal), helper, skipped: attempts }
    } catch (error) {
      const problem = modelProblemOf(error)
      attempts.push({ nickname: setting.nickname, problem })
      if (!allowsFallback(problem)) throw new ReadingFailure({ code: 'no-model-answered', attempts })
      if (helper && isAboutSize(problem))
        tooSmall.push({ helper, refused: problem.code === 'too-long' ? call.size : undefined })
    }
  }

  const outages = attempts.filter(({ problem }) => !isAboutSize(problem))
  const chain = new ModelChain(call, tooSmall, outages)
  const room = chain.roomFor(notesTask(call.question))
  if (room && call.split) return readInParts(call, chain, room)
  const partsNeeded = room && (await call.workers.run('countParts', { sources: call.sources, room }, signal))
  throw new ReadingFailure({ code: 'no-model-answered', attempts, partsNeeded })
}

async function showSources({ sources, workers, signal }: ReadingCall): Promise<Section[]> {
  const sections: Section[] = []
  for (const source of sources) {
    sections.push({ label: source.label, text: unpackText(await workers.run('show', source, signal)) })
  }
  return sections
}
