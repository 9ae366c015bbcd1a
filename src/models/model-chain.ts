import { sleep } from '../common/scope.ts'
import type { ReadingCall } from '../reading/call.ts'
import { buildPrompt, type Section, type Task, taskSize } from '../reading/prompt.ts'
import type { Settings } from '../settings/fields.ts'
import { roomFor } from './budget.ts'
import { type Attempt, type Helper, ModelFailure, type ModelProblem, modelProblemOf, type Prompt } from './models.ts'
import type { Answer } from './provider-queues.ts'
import { loadOf, type Size, scaleSize, smallerSize } from './size.ts'

export interface Member {
  helper: Helper
  /** The smallest material that the model itself called too long. */
  refused?: Size
  failedInARow?: number
}

export type ChainOutcome =
  | { kind: 'answered'; answer: Answer; helper: Helper }
  /** The model whose turn it is would read this in pieces that fit `room`. */
  | { kind: 'cut'; room: Size }
  | { kind: 'failed'; attempt: Attempt }

/** With less room than this, parts would be all marks and overlap. */
const MIN_ROOM: Size = { chars: 600, tokens: 200 }
const RETRY_DELAY_MS = 1000
/** For a rate limit that names no wait. Together they outlast a limit that is counted by the minute. */
const BACK_OFF_MS = [2000, 5000, 15_000, 45_000]
const LONGEST_WAIT_MS = 120_000
/** A model that fails on this many parts in a row is down. */
const MAX_FAILED_IN_A_ROW = 3

/** Enough to split every part again, thin the notes and answer. */
const requestLimit = ({ maxParts }: Settings): number => 5 * maxParts + 8

/** The models that read a call's parts, with what the call has learnt about each. */
export class ModelChain {
  /** Each model that was passed over, once. */
  readonly skipped: Attempt[]
  readonly #call: ReadingCall
  readonly #members: Member[]
  /** Models with a fault that will not pass, such as a wrong key. */
  readonly #out = new Set<Member>()
  #lastFailure: Attempt | undefined
  #requests = 0

  constructor(call: ReadingCall, members: Member[], skipped: Attempt[]) {
    this.#call = call
    this.#members = members
    this.skipped = skipped
  }

  /** The room of the first model that has any to speak of. */
  roomFor(task: Task): Size | undefined {
    return this.#usable(task)[0]?.room
  }

  async ask(sections: Section[], size: Size, task: Task): Promise<ChainOutcome> {
    let passedOver: Attempt | undefined
    for (const { member, room } of this.#usable(task)) {
      if (loadOf(size, room) > 1) return this.#cut(room, passedOver)
      const { helper } = member
      try {
        const answer = await this.#askWithRetry(helper, await buildPrompt(sections, size, task))
        member.failedInARow = 0
        this.#noteSkip(passedOver)
        return { kind: 'answered', answer, helper }
      } catch (error) {
        const problem = modelProblemOf(error)
        const attempt = { nickname: helper.setting.nickname, problem }
        this.#lastFailure = attempt
        // Neither falls back, and each further part would end the same way.
        if (problem.code === 'model-timeout' || problem.code === 'too-many-requests') this.#members.length = 0
        if (problem.code === 'too-long') member.refused = size
        else if (problem.code !== 'unavailable') break
        else {
          member.failedInARow = (member.failedInARow ?? 0) + 1
          if (problem.outage !== 'transient' || member.failedInARow >= MAX_FAILED_IN_A_ROW) this.#out.add(member)
        }
        const smaller = problem.code === 'too-long' && this.#roomOf(member, task)
        if (smaller) return this.#cut(smaller, passedOver)
        this.#noteSkip(passedOver)
        passedOver = attempt
      }
    }
    return { kind: 'failed', attempt: this.#lastFailure ?? this.noRoom() }
  }

  #cut(room: Size, passedOver: Attempt | undefined): ChainOutcome {
    this.#noteSkip(passedOver)
    return { kind: 'cut', room }
  }

  #noteSkip(attempt: Attempt | undefined): void {
    if (attempt && !this.skipped.some(({ nickname }) => nickname === attempt.nickname)) this.skipped.push(attempt)
  }

  noRoom(): Attempt {
    const nickname = this.#members[0]?.helper.setting.nickname ?? ''
    return { nickname, problem: { code: 'too-small', limitChars: 0, limitTokens: 0 } }
  }

  #usable(task: Task): { member: Member; room: Size }[] {
    return this.#members.flatMap((member) => {
      const room = this.#roomOf(member, task)
      return room && !this.#out.has(member) ? [{ member, room }] : []
    })
  }

  #roomOf({ helper, refused }: Member, task: Task): Size | undefined {
    const stated = roomFor(helper, this.#call.settings, taskSize(task))
    // A little over half, so that the halves of a refused part have room for their overlap.
    const room = refused ? smallerSize(stated, scaleSize(refused, 0.6)) : stated
    return loadOf(MIN_ROOM, room) <= 1 ? room : undefined
  }

  async #askWithRetry(helper: Helper, prompt: Prompt): Promise<Answer> {
    const { queues, settings, signal } = this.#call
    const limit = requestLimit(settings)
    for (let retries = 0; ; retries++) {
      if (++this.#requests > limit) throw new ModelFailure({ code: 'too-many-requests', limit })
      try {
        return await queues.ask(helper, prompt, settings, signal)
      } catch (error) {
        const waitMs = waitBeforeRetry(modelProblemOf(error), retries)
        if (waitMs === undefined || waitMs > LONGEST_WAIT_MS) throw error
        await sleep(waitMs, signal)
      }
    }
  }
}

/** Undefined where another try is not worth making. */
function waitBeforeRetry(problem: ModelProblem, retries: number): number | undefined {
  if (problem.code !== 'unavailable') return undefined
  const waits = { transient: [RETRY_DELAY_MS], 'rate-limit': BACK_OFF_MS }[problem.outage as string]
  const ownMs = waits?.[retries]
  return ownMs && (problem.retryAfterMs ?? ownMs)
}
