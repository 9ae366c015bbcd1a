/** Asks for one document's fields. */
import { type Span, unpackText } from '../../documents/document.ts'
import { isWhole, type Measure, type Source } from '../../documents/source.ts'
import { spanChars } from '../../documents/view.ts'
import type { ChainOutcome, ModelChain } from '../../models/model-chain.ts'
import { type Attempt, allowsFallback, type Helper } from '../../models/models.ts'
import { addSizes, type Size } from '../../models/size.ts'
import type { ReadingCall } from '../call.ts'
import { buildPrompt, fenceSize, fieldsTask, type Task, taskSize, withoutEchoes } from '../prompt.ts'
import { readReply } from './read-reply.ts'
import type { Values } from './rows.ts'

/** Each of its sources gets a row. */
export interface FieldsCall extends ReadingCall {
  fields: string[]
  /** The table is for a query, so a cell with no value is empty and a figure is a number. */
  forSql?: boolean
}

export interface ReadRow {
  values: Values
  helper: Helper
  chars: number
  /** Set where the document was searched. */
  seen?: Span[]
}

interface FailedRow {
  attempt: Attempt
  fitsNoForm?: true
}

export type RowOutcome = ReadRow | FailedRow

/** What the helper is shown of a document. */
interface Shown extends Measure {
  utf8: Uint8Array
  seen?: Span[]
}

type Asked = Exclude<ChainOutcome, { kind: 'cut' }> & { shown: Shown }

export async function readRow(call: FieldsCall, chain: ModelChain, source: Source): Promise<RowOutcome> {
  const { utf8, chars, tokens } = source.document
  const whole = isWhole(source)
    ? { utf8, chars, size: { chars, tokens } }
    : await call.workers.run('showMeasured', source, call.signal)
  const first = rowOf(await ask(call, chain, source, whole, false), call.fields)
  const isWorthAnotherTry = 'attempt' in first && first.attempt.problem.code === 'empty-answer'
  return isWorthAnotherTry ? rowOf(await ask(call, chain, source, whole, true), call.fields) : first
}

/** Shows the whole document to any model that can take it, and else the passages that best match the fields. */
async function ask(
  { fields, question, search = [], candidates, workers, signal }: FieldsCall,
  chain: ModelChain,
  source: Source,
  whole: Shown,
  isSecondTry: boolean,
): Promise<Asked> {
  const { label } = source
  const send = ({ utf8 }: Shown, size: Size, task: Task, isPiece: boolean): Promise<ChainOutcome> =>
    chain.ask({
      size,
      overhead: taskSize(task),
      prompt: () => buildPrompt([{ label, text: unpackText(utf8) }], size, task),
      isPiece,
    })
  const wholeSize = addSizes(whole.size, fenceSize(label))
  const wholeTask = fieldsTask(question, fields, { isSecondTry })
  let outcome = await send(whole, wholeSize, wholeTask, true)
  if (outcome.kind !== 'cut') return { ...outcome, shown: whole }
  if (candidates.length > 1) {
    const other = await send(whole, wholeSize, wholeTask, false)
    if (other.kind === 'answered' || (other.kind === 'failed' && !allowsFallback(other.last.problem)))
      return { ...other, shown: whole }
  }

  const task = fieldsTask(question, fields, { isSecondTry, isSelection: true })
  const wanted = { question: question.text, search: [...fields, ...search] }
  // Each further round follows a request, of which the chain allows only so many, or passes to another model.
  for (let room = chain.roomFor(taskSize(task)) ?? outcome.room, charsBefore = Infinity; ; room = outcome.room) {
    const { parts, partsNeeded } = await workers.run(
      'split',
      { sources: [source], room, maxParts: 1, ...wanted },
      signal,
    )
    const [part] = parts
    if (!part?.sections[0] || part.size.chars >= charsBefore)
      return { kind: 'failed', attempts: [], last: chain.noRoom(), shown: whole }
    const { size, extent, sections } = part
    const seen = partsNeeded > 1 ? part.shown[0] : undefined
    const shown = { utf8: sections[0]?.utf8 as Uint8Array, size, chars: spanChars(extent[0] ?? []), seen }
    outcome = await send(shown, size, task, true)
    if (outcome.kind !== 'cut') return { ...outcome, shown }
    charsBefore = size.chars
  }
}

function rowOf(asked: Asked, fields: string[]): RowOutcome {
  if (asked.kind === 'failed') return { attempt: asked.last }
  const { answer, helper, shown } = asked
  const { nickname } = helper.setting
  const { text, cutShort, dropped } = answer
  if (dropped) return { attempt: { nickname, problem: { code: 'too-long', detail: 'it dropped input' } } }
  // What came before the cut would pass for all that the document states.
  if (cutShort) return { attempt: { nickname, problem: { code: 'empty-answer', cutShort } } }
  const values = readReply(withoutEchoes(text), fields)
  if (!values) return { attempt: { nickname, problem: { code: 'empty-answer' } }, fitsNoForm: true }
  return { values, helper, chars: shown.chars, seen: shown.seen }
}
