import { unpackText } from '../../documents/document.ts'
import type { ModelChain } from '../../models/model-chain.ts'
import { type Attempt, type Helper, ReadingFailure } from '../../models/models.ts'
import type { Answer } from '../../models/provider-queues.ts'
import type { Size } from '../../models/size.ts'
import type { PartsReport, Reading, ReadingCall } from '../call.ts'
import { choosePassages } from '../phrases.ts'
import { notesTask, pieceRequest, type Section } from '../prompt.ts'
import { asksForSummary } from '../ranking/terms.ts'
import { combineNotes, isEmptyNote } from './combine.ts'
import { type Extent, joinExtents, type Part, type Split } from './split.ts'

interface ReadPart {
  extent: Extent
  shown: Extent
  remarks: string[]
  note: Section
  answer: Answer
  helper: Helper
}

type Choice = Pick<PartsReport, 'needed' | 'basis' | 'folded' | 'isWeak' | 'phrases' | 'isByHelper'>

interface Slot {
  part: Part
  isStarted?: boolean
  read?: ReadPart
  failure?: Attempt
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
    remarks: read.flatMap(({ remarks }) => remarks),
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

/** Asks for only as many parts as the model takes at once, so that other calls get their turn in the provider's queue. */
async function takeNotes(
  call: ReadingCall,
  chain: ModelChain,
  firstRoom: Size,
): Promise<{ read: ReadPart[]; failures: Attempt[] } & Choice> {
  const { workers, sources, question, settings, signal } = call
  // In document order, whichever part is answered first.
  const slots: Slot[] = []
  const cut = (room: Size, maxParts: number, search?: string[], within?: Extent): Promise<Split> =>
    workers.run('split', { sources, room, question: question.text, search, maxParts, within }, signal)
  const { split, search, phrases, isByHelper } = await choosePassages(call, chain, firstRoom, (search) =>
    cut(firstRoom, settings.maxParts, search),
  )
  const choice: Choice = { needed: 1, phrases, isByHelper }
  const place = ({ parts, partsNeeded, basis, folded, isWeak }: Split, whole?: Slot): void => {
    // With next to no room, a part is mostly its source's name, and splitting it would never end.
    if (whole && parts.some(({ size }) => size.chars >= whole.part.size.chars)) {
      whole.failure = chain.noRoom()
      return
    }
    slots.splice(whole ? slots.indexOf(whole) : 0, 1, ...parts.map((part) => ({ part })))
    choice.needed += partsNeeded - 1
    choice.basis ??= basis
    choice.folded ??= folded
    choice.isWeak ??= isWeak
  }
  const readSlot = async (slot: Slot): Promise<void> => {
    slot.isStarted = true
    const { part } = slot
    const sections = part.sections.map(({ label, utf8 }) => ({ label, text: unpackText(utf8) }))
    const outcome = await chain.ask({
      ...pieceRequest(sections, part.size, notesTask(question)),
      part: { number: slots.indexOf(slot) + 1, count: slots.length },
    })
    if (outcome.kind === 'answered') {
      const note = { label: sections.map(({ label }) => label).join(', '), text: outcome.answer.text }
      slot.read = {
        extent: part.extent,
        shown: part.shown,
        remarks: part.remarks,
        note,
        answer: outcome.answer,
        helper: outcome.helper,
      }
    } else if (outcome.kind === 'failed') slot.failure = outcome.last
    else {
      const done = slots.filter(({ read, failure }) => read ?? failure).length
      const left = RESPLIT_ALLOWANCE * settings.maxParts - done
      place(await cut(outcome.room, Math.max(1, Math.floor(left / (slots.length - done))), search, part.extent), slot)
    }
  }

  place(split)
  const running = new Set<Promise<unknown>>()
  for (;;) {
    const next = slots.find(({ isStarted }) => !isStarted)
    if (next && running.size < chain.concurrency) {
      const reading: Promise<unknown> = readSlot(next).then(() => running.delete(reading))
      running.add(reading)
    } else if (running.size > 0) await Promise.race(running)
    else break
  }
  return {
    read: slots.flatMap(({ read }) => read ?? []),
    failures: slots.flatMap(({ failure }) => failure ?? []),
    ...choice,
  }
}
