import { unpackText } from '../documents/document.ts'
import type { ModelChain } from '../models/model-chain.ts'
import { ReadingFailure } from '../models/models.ts'
import type { Size } from '../models/size.ts'
import type { Reading, ReadingCall } from './call.ts'
import { answerFromSelectionTask, pieceRequest } from './prompt.ts'

/** Answers in one request, from the passages that best match `search`. */
export async function readSelection(call: ReadingCall, chain: ModelChain, firstRoom: Size): Promise<Reading> {
  const { workers, sources, question, search, signal } = call
  // Each further round follows a request, of which the chain allows only so many, or passes to another model.
  for (let room = firstRoom, charsBefore = Infinity; ; ) {
    const { parts, partsNeeded, basis, folded } = await workers.run(
      'split',
      { sources, room, question: question.text, search, maxParts: 1 },
      signal,
    )
    const [part] = parts
    if (!part || part.size.chars >= charsBefore)
      throw new ReadingFailure({ code: 'no-model-answered', attempts: [chain.noRoom()] })
    const sections = part.sections.map(({ label, utf8 }) => ({ label, text: unpackText(utf8) }))
    const outcome = await chain.ask(pieceRequest(sections, part.size, answerFromSelectionTask(question)))
    if (outcome.kind === 'failed') throw new ReadingFailure({ code: 'no-model-answered', attempts: outcome.attempts })
    if (outcome.kind === 'answered') {
      const coverage = await workers.run('coverage', { sources, read: [part.extent] }, signal)
      return {
        answer: outcome.answer,
        helper: outcome.helper,
        skipped: chain.skipped,
        seen: part.shown,
        parts: { ...coverage, read: 1, needed: partsNeeded, basis, folded },
      }
    }
    room = outcome.room
    charsBefore = part.size.chars
  }
}
