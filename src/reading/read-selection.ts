import { unpackText } from '../documents/document.ts'
import type { ModelChain } from '../models/model-chain.ts'
import { type Attempt, type Helper, ReadingFailure } from '../models/models.ts'
import type { Answer } from '../models/provider-queues.ts'
import { addSizes, loadOf, NO_SIZE, type Size, sizeOf } from '../models/size.ts'
import type { Reading, ReadingCall } from './call.ts'
import { type Extent, joinExtents, type Part, type Split } from './parts/split.ts'
import { askForPhrases, choosePassages } from './phrases.ts'
import {
  answerAgainTask,
  answerFromSelectionTask,
  fenceSize,
  lacksAnswer,
  pieceRequest,
  type Section,
  taskSize,
} from './prompt.ts'

interface Round {
  selection: Split
  part: Part
  answer: Answer
  helper: Helper
  room: Size
}

interface Search {
  search?: string[]
  /** Set in the second round, which gets the first one's reply and none of its passages. */
  after?: { reply: Section; unseen: Extent }
}

/** The first reply may hold half of the answer, so the second round needs it whole, and room beside it. */
const MAX_REPLY_SHARE = 0.4

/**
 * Answers from the passages that best match `search`. At most four requests are planned: phrases if `search` finds next
 * to nothing, the answer, and both once more if the helper says that the answer was not there.
 */
export async function readSelection(call: ReadingCall, chain: ModelChain, room: Size): Promise<Reading> {
  const { split, search, phrases, isByHelper } = await choosePassages(call, chain, room, (search) =>
    select(call, room, { search }),
  )
  const first = await answerFrom(call, chain, room, { search }, split)
  if ('attempts' in first) throw new ReadingFailure({ code: 'no-model-answered', attempts: first.attempts })

  const tried = [...(call.search ?? []), ...phrases]
  const again = lacksAnswer(first.answer.text) ? await lookAgain(call, chain, first, tried) : undefined
  const rounds = again?.round ? [first, again.round] : [first]
  const { answer, helper, selection } = again?.round ?? first
  const read = rounds.map(({ part }) => part.extent)
  const coverage = await call.workers.run('coverage', { sources: call.sources, read }, call.signal)
  return {
    answer: { ...answer, dropped: answer.dropped ?? first.answer.dropped },
    helper,
    skipped: chain.skipped,
    seen: joinExtents(rounds.map(({ part }) => part.shown)),
    remarks: rounds.flatMap(({ part }) => part.remarks),
    parts: {
      ...coverage,
      read: rounds.length,
      needed: Math.max(rounds.length, first.selection.partsNeeded),
      basis: selection.basis ?? first.selection.basis,
      folded: first.selection.folded,
      isWeak: selection.isWeak,
      isByHelper: isByHelper || rounds.length > 1,
      phrases: [...phrases, ...(again?.phrases ?? [])],
    },
  }
}

/** Whatever goes wrong here, the first answer stands. */
async function lookAgain(
  call: ReadingCall,
  chain: ModelChain,
  { answer, part, room }: Round,
  tried: string[],
): Promise<{ phrases: string[]; round?: Round } | undefined> {
  const reply = { label: 'your first reply', text: answer.text }
  const roomLeft = chain.roomFor(taskSize(answerAgainTask(call.question)))
  if (!roomLeft || loadOf(sizeOfReply(reply), roomLeft) > MAX_REPLY_SHARE) return undefined
  const phrases = await askForPhrases(call, chain, room, tried)
  if (phrases.length === 0) return undefined
  const unseen = await call.workers.run('unread', { sources: call.sources, read: [part.extent] }, call.signal)
  const search = { search: phrases, after: { reply, unseen } }
  const selection = await select(call, roomLeft, search)
  if (selection.isWeak) return { phrases }
  const round = await answerFrom(call, chain, roomLeft, search, selection)
  return { phrases, round: 'attempts' in round ? undefined : round }
}

async function answerFrom(
  call: ReadingCall,
  chain: ModelChain,
  firstRoom: Size,
  search: Search,
  firstSelection: Split,
): Promise<Round | { attempts: Attempt[] }> {
  const reply = search.after?.reply
  const task = (reply ? answerAgainTask : answerFromSelectionTask)(call.question)
  // Each further try follows a request, of which the chain allows only so many, or passes to another model.
  for (let room = firstRoom, selection = firstSelection, charsBefore = Infinity; ; ) {
    const [part] = selection.parts
    if (!part || part.size.chars >= charsBefore) return { attempts: [chain.noRoom()] }
    const sections = part.sections.map(({ label, utf8 }) => ({ label, text: unpackText(utf8) }))
    const size = addSizes(part.size, sizeOfReply(reply))
    const outcome = await chain.ask(pieceRequest(reply ? [...sections, reply] : sections, size, task))
    if (outcome.kind === 'failed') return outcome
    if (outcome.kind === 'answered') return { ...outcome, selection, part, room }
    room = outcome.room
    charsBefore = part.size.chars
    selection = await select(call, room, search)
  }
}

function select(
  { workers, sources, question, signal }: ReadingCall,
  room: Size,
  { search, after }: Search,
): Promise<Split> {
  const taken = sizeOfReply(after?.reply)
  const left = { chars: Math.max(1, room.chars - taken.chars), tokens: Math.max(1, room.tokens - taken.tokens) }
  return workers.run(
    'split',
    { sources, room: left, question: question.text, search, maxParts: 1, within: after?.unseen },
    signal,
  )
}

const sizeOfReply = (reply?: Section): Size => (reply ? addSizes(sizeOf(reply.text), fenceSize(reply.label)) : NO_SIZE)
