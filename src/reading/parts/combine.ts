import { characterBoundary } from '../../common/text.ts'
import type { ModelChain } from '../../models/model-chain.ts'
import type { Helper } from '../../models/models.ts'
import type { Answer } from '../../models/provider-queues.ts'
import { addSizes, loadOf, NO_SIZE, type Size, sizeOf } from '../../models/size.ts'
import type { PartsReport, ReadingCall } from '../call.ts'
import {
  answerFromNotesTask,
  fenceSize,
  NO_NOTES,
  notesTask,
  pieceRequest,
  type Section,
  withoutEchoes,
} from '../prompt.ts'

interface Combined extends Pick<PartsReport, 'uncombined' | 'notesCut'> {
  answer: Answer
  helper?: Helper
}

const MAX_ROUNDS = 6
/** A round that leaves more than this share of the notes shows that they will never fit. */
const MAX_SHARE_LEFT = 0.9
const NO_PASSAGES: Section = { label: 'notes', text: '(No part held a passage that bears on the question.)' }

export const isEmptyNote = (text: string): boolean => text.replace(/[^\p{L}\p{N}]/gu, '').toUpperCase() === NO_NOTES

/** Answers from the notes, thinning them in rounds while they do not fit. If that fails, the notes are the answer. */
export async function combineNotes(
  call: ReadingCall,
  chain: ModelChain,
  firstNotes: Section[],
  whole: boolean,
): Promise<Combined> {
  const cleaned = firstNotes.map(({ label, text }) => ({ label, text: withoutEchoes(text) }))
  // A part whose note was only an echo may well have held the answer.
  const isComplete = whole && cleaned.every(({ text }) => text !== '')
  let notes = joinNotes(cleaned.filter(({ text }) => text !== '' && !isEmptyNote(text)))
  let notesCut: Combined['notesCut']
  const giveUp = (uncombined: Combined['uncombined']): Combined => {
    const text = notes
      .map((note) => (call.sources.length > 1 ? `${note.label}:\n${note.text}` : note.text))
      .join('\n\n')
    return { answer: { text }, uncombined, notesCut }
  }

  for (let round = 0, sizeBefore = Infinity; ; round++) {
    const size = sizeOfNotes(notes)
    const outcome = await chain.ask(
      pieceRequest(notes, size, answerFromNotesTask(call.question, isComplete && !notesCut)),
    )
    if (outcome.kind === 'answered') return { answer: outcome.answer, helper: outcome.helper, notesCut }
    if (outcome.kind === 'failed') return giveUp(outcome.last.problem)
    if (round === MAX_ROUNDS || size.chars > sizeBefore * MAX_SHARE_LEFT) return giveUp('too-many-notes')
    sizeBefore = size.chars

    const task = notesTask(call.question)
    const thinned: Section[] = []
    const waiting = [notes]
    for (let batch = waiting.shift(); batch; batch = waiting.shift()) {
      const reply = await chain.ask(pieceRequest(batch, sizeOfNotes(batch), task))
      if (reply.kind === 'cut') {
        const batches = batchNotes(batch, reply.room)
        if (batches.length === 1) return giveUp('too-many-notes')
        waiting.unshift(...batches)
      } else if (reply.kind === 'failed' || reply.answer.text.length > sizeOfNotes(batch).chars) thinned.push(...batch)
      else if (!isEmptyNote(reply.answer.text)) {
        thinned.push({ label: [...new Set(batch.map(({ label }) => label))].join(', '), text: reply.answer.text })
        notesCut ??= reply.answer.cutShort
      }
    }
    notes = joinNotes(thinned)
  }
}

function joinNotes(notes: Section[]): Section[] {
  const joined: Section[] = []
  for (const { label, text } of notes) {
    const last = joined.at(-1)
    if (last?.label === label) last.text += `\n${text}`
    else joined.push({ label, text })
  }
  return joined.length > 0 ? joined : [NO_PASSAGES]
}

const sizeOfNotes = (notes: Section[]): Size =>
  notes.reduce((size, { label, text }) => addSizes(size, addSizes(sizeOf(text), fenceSize(label))), NO_SIZE)

function batchNotes(notes: Section[], room: Size): Section[][] {
  const maxLineChars = Math.floor(Math.min(room.chars, room.tokens) / 3)
  const batches: Section[][] = [[]]
  let size = NO_SIZE
  for (const { label, text } of notes) {
    for (const line of text.split('\n').flatMap((long) => cutLine(long, maxLineChars))) {
      const lineSize = sizeOf(`${line}\n`)
      const opening = addSizes(lineSize, fenceSize(label))
      if (size !== NO_SIZE && loadOf(addSizes(size, opening), room) > 1) {
        batches.push([])
        size = NO_SIZE
      }
      const batch = batches.at(-1) as Section[]
      size = addSizes(size, batch.at(-1)?.label === label ? lineSize : opening)
      batch.push({ label, text: line })
    }
  }
  return batches.map(joinNotes)
}

function cutLine(line: string, maxChars: number): string[] {
  const pieces: string[] = []
  for (let start = 0; start < line.length; ) {
    const end = characterBoundary(line, start + maxChars)
    pieces.push(line.slice(start, end))
    start = end
  }
  return pieces
}
