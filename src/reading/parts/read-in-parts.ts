import { unpackText } from '../../documents/document.ts'
import type { ModelChain } from '../../models/model-chain.ts'
import { type Attempt, type Helper, ReadingFailure } from '../../models/models.ts'
import type { Answer } from '../../models/provider-queues.ts'
import type { Size } from '../../models/size.ts'
import type { PartsReport, Reading, ReadingCall } from '../call.ts'
import { notesTask, pieceRequest, type Section } from '../prompt.ts'
import { asksForSummary } from '../ranking/terms.ts'
import { combineNotes, isEmptyNote } from './combine.ts'
import { type Extent, joinExtents, type Part } from './split.ts'

interface ReadPart {
  extent: Extent
  shown: Extent
  note: Section
  answer: Answer
  helper: Helper
}

/** Parts that a model calls too long are split again, up to this many times `maxParts` in all. */
const RESPLIT_ALLOWANCE = 4

export async function readInParts(call: ReadingCall, chain: ModelChain, room: Size): Promise<Reading> {
  const { read, failures, ...choice } = await takeNotes(call, chain, room)
  const [first] = read
  if (!first) {
    const attempts = [
      ...chain.skipped.filter(({ nickname }) => nickname !== failures[0]?.nickname),
      ...failures.slice(0, 1),
    ]
    throw new ReadingFailure({ code: 'no-model-answered', attempts })
  }
  const { workers, sources, signal } = call
  const coverage = await workers.run('coverage', { sources, read: read.map(({ extent }) => extent) }, signal)
  const dropped = read.find(({ answer }) => answer.dropped)?.answer.dropped
  const notes = read.map(({ note }) => note).filter(({ text }) => !isEmptyNote(text))
  const cutShort = read.find(({ answer }) => answer.cutShort)?.answer.cutShort
  if (notes.length === 0 && failures.length === 0 && asksForSummary(call.question.text)) {
    throw new ReadingFailure({
      code: 'no-model-answered',
      attempts: [{ nickname: first.helper.setting.nickname, problem: { code: 'empty-answer' } }],
    })
  }
  const combined = await combineNotes(call, chain, notes, coverage.share === 1 && !dropped && !cutShort)
  return {
    answer: { ...combined.answer, dropped: dropped ?? combined.answer.dropped },
    helper: combined.helper ?? first.helper,
    skipped: chain.skipped,
    seen: joinExtents(read.map(({ shown }) => shown)),
    parts: {
      ...coverage,
      read: read.length,
      ...choice,
      noNotes: notes.length === 0,
      failure: failures[0],
      notesCut: combined.notesCut ?? cutShort,
      uncombined: combined.uncombined,
    },
  }
}

/** One part at a time, so that other calls get their turn in the provider's queue between two parts. */
async function takeNotes(
  { workers, sources, question, search, settings, signal }: ReadingCall,
  chain: ModelChain,
  firstRoom: Size,
): Promise<{ read: ReadPart[]; failures: Attempt[] } & Pick<PartsReport, 'needed' | 'basis' | 'folded'>> {
  const read: ReadPart[] = []
  const failures: Attempt[] = []
  const waiting: Part[] = []
  const choice: Pick<PartsReport, 'needed' | 'basis' | 'folded'> = { needed: 1 }
  const split = async (room: Size, maxParts: number, whole?: Part): Promise<void> => {
    const request = { sources, room, question: question.text, search, maxParts, within: whole?.extent }
    const { parts, partsNeeded, basis, folded } = await workers.run('split', request, signal)
    // With next to no room, a part is mostly its source's name, and splitting it would never end.
    if (whole && parts.some(({ size }) => size.chars >= whole.size.chars)) return void failures.push(chain.noRoom())
    waiting.unshift(...parts)
    choice.needed += partsNeeded - 1
    choice.basis ??= basis
    choice.folded ??= folded
  }

  await split(firstRoom, settings.maxParts)
  for (let part = waiting.shift(); part; part = waiting.shift()) {
    const sections = part.sections.map(({ label, utf8 }) => ({ label, text: unpackText(utf8) }))
    const number = read.length + failures.length + 1
    const outcome = await chain.ask({
      ...pieceRequest(sections, part.size, notesTask(question)),
      part: { number, count: number + waiting.length },
    })
    if (outcome.kind === 'answered') {
      const note = { label: sections.map(({ label }) => label).join(', '), text: outcome.answer.text }
      read.push({ extent: part.extent, shown: part.shown, note, answer: outcome.answer, helper: outcome.helper })
    } else if (outcome.kind === 'failed') failures.push(outcome.last)
    else {
      const left = RESPLIT_ALLOWANCE * settings.maxParts - read.length - failures.length
      await split(outcome.room, Math.max(1, Math.floor(left / (waiting.length + 1))), part)
    }
  }
  return { read, failures, ...choice }
}
