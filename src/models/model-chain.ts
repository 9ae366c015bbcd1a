import { setMaxListeners } from 'node:events'
import type { OnProgress, Progress } from '../common/progress.ts'
import { inScope, sleep } from '../common/scope.ts'
import { type ModelSetting, parallelOf, type Settings } from '../settings/fields.ts'
import { capacityOf, requireRoom, roomFor } from './budget.ts'
import { MIN_CREDIBLE_WINDOW } from './known-windows.ts'
import {
  type Attempt,
  allowsFallback,
  type Helper,
  isAboutSize,
  ModelFailure,
  type ModelProblem,
  modelProblemOf,
  type Prompt,
} from './models.ts'
import type { Answer, ProviderQueues } from './provider-queues.ts'
import { loadOf, NO_SIZE, type Size, scaleSize, smallerSize } from './size.ts'

export interface ChainCall {
  /** The models that may see the material, in the order in which to try them. */
  candidates: ModelSetting[]
  queues: ProviderQueues
  settings: Settings
  signal: AbortSignal
  onProgress: OnProgress
  /** In place of the usual limit, which is made for the parts of one material. */
  maxRequests?: number
}

export interface ChainRequest {
  /** Of the material, and of everything else in the prompt. */
  size: Size
  overhead: Size
  /** The whole material without its sources' names, in which a limit is stated. A piece has none. */
  material?: Size
  prompt(): Promise<Prompt>
  /** A piece can be cut smaller. It is also worth a long wait, since losing it spoils the other pieces' work. */
  isPiece: boolean
  part?: Extract<Progress, { model: string }>['part']
}

export type ChainOutcome =
  | { kind: 'answered'; answer: Answer; helper: Helper }
  /** The model whose turn it is would read this piece in smaller ones that fit `room`. */
  | { kind: 'cut'; room: Size }
  /** `attempts` are in the order tried, and end with `last`. */
  | { kind: 'failed'; attempts: Attempt[]; last: Attempt }

interface Member {
  setting: ModelSetting
  helper?: Helper
  /** How much of this call's material the server has shown that it takes. */
  shownRoom?: Size
  answers: number
  failedInARow: number
  /** Why it is asked no more in this call. */
  out?: ModelProblem
}

/** With less room than this, parts would be all marks and overlap. */
const MIN_ROOM: Size = { chars: 600, tokens: 200 }
/** The waits before each further try. Those for a rate limit together outlast one that is counted by the minute. */
const RETRY_WAITS_MS: Record<string, number[]> = { transient: [1000], 'rate-limit': [2000, 5000, 15_000, 45_000] }
/** The longest wait before a try. A whole read loses nothing by failing, so the agent hears of it soon. */
const PATIENCE_MS = { piece: 120_000, whole: 3000 }
/** Where the server says that its limit lifts soon, a whole read that no other model can take waits this long in all. */
const MINUTE_PATIENCE_MS = 70_000
/** A model that fails on this many pieces in a row is down. */
const MAX_FAILED_IN_A_ROW = 3

/** The most of a refused request that is tried next. A little over half, where the server named no sizes, leaves room for overlap. */
const REFUSED_SHARE = { named: 0.9, unnamed: 0.6 }

/** Enough to split every part again, thin the notes and answer. */
const requestLimit = ({ maxParts }: Settings): number => 5 * maxParts + 8

/**
 * Retry and fallback for all the requests of one call, with what the call has learnt about each model. Pieces may be
 * asked side by side.
 */
export class ModelChain {
  /** Each model that was passed over, once. */
  readonly skipped: Attempt[] = []
  /** An answer from only some of the whole material, for when nothing better can be had. */
  partial: { answer: Answer; helper: Helper } | undefined
  readonly #call: ChainCall
  readonly #members: Member[]
  /** Fires at a time-out, and ends the other requests of the call. */
  readonly #timedOut = new AbortController()
  /** The failure after which no model is asked. */
  #ending: Attempt | undefined
  #lastFailure: Attempt | undefined
  #requests = 0

  constructor(call: ChainCall) {
    this.#call = call
    this.#members = call.candidates.map((setting) => ({ setting, answers: 0, failedInARow: 0 }))
    setMaxListeners(0, this.#timedOut.signal)
  }

  /** How many requests a caller may usefully have in flight, by the first model that is still in. At least 1. */
  get concurrency(): number {
    const member = this.#members.find(({ out }) => !out)
    return member ? parallelOf(member.setting) : 1
  }

  /** The room of the first model that has been tried, is still in, and has any to speak of. */
  roomFor(overhead: Size): Size | undefined {
    return this.#members.map((member) => this.#usableRoom(member, overhead)).find(Boolean)
  }

  async ask(request: ChainRequest): Promise<ChainOutcome> {
    const { overhead, isPiece } = request
    const attempts: Attempt[] = []
    const passOver = <Outcome>(passed: Attempt[], outcome: Outcome): Outcome => {
      this.skipped.push(...passed.filter(({ nickname }) => this.skipped.every((other) => other.nickname !== nickname)))
      return outcome
    }
    const members = this.#members.filter((member) =>
      isPiece && member.helper ? this.#usableRoom(member, overhead) : !member.out,
    )
    for (const member of members) {
      const answersBefore = member.answers
      try {
        const patienceMs = isPiece ? PATIENCE_MS.piece : member === members.at(-1) ? PATIENCE_MS.whole : 0
        const outcome = await inScope([this.#call.signal, this.#timedOut.signal], (signal) =>
          this.#askMember(member, request, patienceMs, signal),
        )
        return passOver(attempts, outcome)
      } catch (error) {
        const problem = modelProblemOf(error)
        this.#noteFailure(member, problem, isPiece)
        // A model that answered other pieces in the meantime is not down.
        if (isTransient(problem) && member.answers === answersBefore && ++member.failedInARow >= MAX_FAILED_IN_A_ROW)
          member.out ??= problem
        this.#lastFailure =
          problem === this.#ending?.problem ? this.#ending : { nickname: member.setting.nickname, problem }
        attempts.push(this.#lastFailure)
        if (!allowsFallback(problem)) break
      }
    }
    const last = attempts.pop() ?? this.#ending ?? this.#lastFailure ?? this.noRoom()
    // A model that is too small for the whole is not passed over yet, since it may read the parts.
    const passed = isPiece ? attempts : [...attempts, last].filter(({ problem }) => !isAboutSize(problem))
    return passOver(passed, { kind: 'failed', attempts: [...attempts, last], last })
  }

  noRoom(): Attempt {
    const nickname = this.#members[0]?.setting.nickname ?? ''
    return { nickname, problem: { code: 'too-small', limitChars: 0, limitTokens: 0 } }
  }

  /** Where the server shows that it has less room than was assumed, the request is judged again by what it showed. */
  async #askMember(
    member: Member,
    request: ChainRequest,
    patienceMs: number,
    signal: AbortSignal,
  ): Promise<ChainOutcome> {
    const { queues, settings } = this.#call
    const { size, overhead, isPiece } = request
    // Not `member.helper`, which another piece may have brought up to date since this one was sent.
    let assumed: Helper | undefined
    for (let refusal: ModelFailure | undefined; ; ) {
      const helper = queues.windows.informed(
        member.helper ?? (await queues.helperFor(member.setting, settings, signal)),
      )
      const hasShrunk = assumed !== undefined && capacityOf(helper) < capacityOf(assumed)
      assumed = helper
      member.helper = helper
      const shown = refusal && shownRoom(refusal.problem, request, helper, settings, hasShrunk)
      if (shown) member.shownRoom = smallerSize(shown, member.shownRoom ?? shown)
      const room = this.#roomOf(helper, member.shownRoom, overhead)
      if (isPiece && loadOf(size, room) > 1 && loadOf(MIN_ROOM, room) <= 1) return { kind: 'cut', room }
      if (refusal && loadOf(size, room) > 1 && !helper.learnt?.window && !helper.learnt?.minute) throw refusal
      requireRoom(size, room, helper, request.material ?? NO_SIZE)
      try {
        const answer = await this.#askWithRetries(member, helper, request, patienceMs, signal)
        member.answers++
        member.failedInARow = 0
        const { dropped } = answer
        if (!dropped || (dropped.reportedTokens < MIN_CREDIBLE_WINDOW && answer.text))
          return { kind: 'answered', answer, helper }
        if (!isPiece && answer.text) this.partial ??= { answer, helper }
        refusal = new ModelFailure({
          code: 'too-long',
          detail: 'it dropped input',
          window: dropped.window,
          promptTokens: dropped.sentTokens,
        })
      } catch (error) {
        if (modelProblemOf(error).code !== 'too-long') throw error
        refusal = error as ModelFailure
      }
      this.#lastFailure = { nickname: member.setting.nickname, problem: refusal.problem }
    }
  }

  #noteFailure(member: Member, problem: ModelProblem, isPiece: boolean): void {
    if (problem.code === 'unavailable') {
      if (!isPiece || !isTransient(problem)) member.out ??= problem
    } else if (problem.code === 'model-timeout' || problem.code === 'too-many-requests') {
      // Neither falls back, and each further request would end the same way.
      this.#ending ??= { nickname: member.setting.nickname, problem }
      for (const each of this.#members) each.out ??= problem
      if (problem.code === 'model-timeout') this.#timedOut.abort(new ModelFailure(problem))
    }
  }

  #usableRoom({ helper, shownRoom, out }: Member, overhead: Size): Size | undefined {
    const room = helper && !out ? this.#roomOf(helper, shownRoom, overhead) : undefined
    return room && loadOf(MIN_ROOM, room) <= 1 ? room : undefined
  }

  #roomOf(helper: Helper, shown: Size | undefined, overhead: Size): Size {
    const stated = roomFor(helper, this.#call.settings, overhead)
    return shown ? smallerSize(stated, shown) : stated
  }

  /** A rate limit is waited out in the provider's queue, so that all wait. A passing fault delays this request alone. */
  async #askWithRetries(
    member: Member,
    helper: Helper,
    request: ChainRequest,
    patienceMs: number,
    signal: AbortSignal,
  ): Promise<Answer> {
    const { queues, settings, onProgress, maxRequests: limit = requestLimit(settings) } = this.#call
    const prompt = await request.prompt()
    const nextWait = retryWaits(patienceMs)
    const announce = (stage: 'waiting' | 'answering'): void =>
      onProgress({ stage, model: helper.setting.nickname, part: request.part })
    // Other pieces can rule the model out, or use up the requests, while this one waits.
    const requireAllowed = (): void => {
      if (member.out) throw new ModelFailure(member.out)
      if (this.#requests >= limit) throw new ModelFailure({ code: 'too-many-requests', limit })
    }
    const onTurn = (): void => {
      requireAllowed()
      this.#requests++
      announce('answering')
    }
    const pauseAfter = (error: unknown): number | undefined => {
      const problem = modelProblemOf(error)
      if (isTransient(problem)) return undefined
      const waitMs = member.out ? undefined : nextWait(problem)
      // Noted here, since the next piece gets its turn before `ask` hears of the failure.
      if (waitMs === undefined) this.#noteFailure(member, problem, request.isPiece)
      else announce('waiting')
      return waitMs
    }
    for (;;) {
      requireAllowed()
      try {
        announce('waiting')
        return await queues.ask(helper, prompt, settings, signal, onTurn, pauseAfter)
      } catch (error) {
        const problem = modelProblemOf(error)
        const waitMs = isTransient(problem) && !member.out ? nextWait(problem) : undefined
        if (waitMs === undefined) throw error
        announce('waiting')
        await sleep(waitMs, signal)
      }
    }
  }
}

/** The room that a refusal leaves for material like this. Undefined where the window that it named says all. */
function shownRoom(
  problem: ModelProblem,
  { size, overhead }: ChainRequest,
  helper: Helper,
  settings: Settings,
  hasShrunk: boolean,
): Size | undefined {
  const { window = 0, minuteTokens: limit = window, promptTokens = 0 } = problem.code === 'too-long' ? problem : {}
  if (limit >= MIN_CREDIBLE_WINDOW && promptTokens > limit) {
    // The server's count of this text may be far above our estimate.
    const tokensPerEstimated = promptTokens / (size.tokens + overhead.tokens)
    const { tokens } = roomFor(helper, settings, scaleSize(overhead, Math.min(tokensPerEstimated, 1.2)))
    return scaleSize(size, Math.min(REFUSED_SHARE.named, tokens / tokensPerEstimated / size.tokens))
  }
  return hasShrunk ? undefined : scaleSize(size, REFUSED_SHARE.unnamed)
}

const isTransient = (problem: ModelProblem): boolean => problem.code === 'unavailable' && problem.outage === 'transient'

/** Gives the wait after each failure of one request, or undefined where another try is not worth making. */
function retryWaits(patienceMs: number): (problem: ModelProblem) => number | undefined {
  let retries = 0
  let waitedMs = 0
  return (problem) => {
    if (problem.code !== 'unavailable') return undefined
    const ownMs = RETRY_WAITS_MS[problem.outage]?.[retries++]
    if (ownMs === undefined) return undefined
    const waitMs = problem.retryAfterMs ?? ownMs
    waitedMs += waitMs
    const liftsSoon = problem.liftsSoon && waitedMs <= MINUTE_PATIENCE_MS
    return waitMs <= patienceMs || (liftsSoon && patienceMs > 0) ? waitMs : undefined
  }
}
