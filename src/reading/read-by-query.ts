import { countOf, sum } from '../common/text.ts'
import { unpackText } from '../documents/document.ts'
import type { Source } from '../documents/source.ts'
import { type ChainOutcome, ModelChain } from '../models/model-chain.ts'
import { allowsFallback, ReadingFailure } from '../models/models.ts'
import { addSizes, loadOf, NO_SIZE, type Size, scaleSize, sizeOf } from '../models/size.ts'
import { describeTable } from '../tables/describe.ts'
import type { QueryOutcome, QueryResult, TablesOverview } from '../tables/query.ts'
import type { Reading, ReadingCall } from './call.ts'
import { derivedSource, derivedText } from './derived-source.ts'
import { buildPrompt, fenceSize, pieceRequest, type Section, taskSize } from './prompt.ts'
import { asksAboutSql, bareQueryIn, queryAmidWords, queryIn, queryTask, SECTION_NAMES } from './query-prompt.ts'
import { readMaterial, showSources } from './read.ts'

const MAX_QUERIES = 3
/** A model reads fewer rows well enough by itself. */
const MIN_ROWS = 20
/** Shown a bare header, a small model fills in a figure. */
const NO_ROWS = '(No rows. The tables hold nothing that matches this query.)'
const ONE_SMALL_COUNT = /^\| count\([^|\n]{1,80}\|\n\|---\|\n\| (\d\d?) \|\n?$/i
const MAX_COUNT_CHARS = 120
const SAMPLE_CHARS = 2500
/** More of a result would only be another table to add up in the head. */
const MAX_RESULT_BYTES = 30_000
/** The most of a request's room that each may take. The rest is for the queries themselves. */
const SHARES = { tables: 0.25, sample: 0.15, lastResult: 0.3, earlierResult: 0.08 }

/** The helper may query the tables, up to three times, before it answers. */
export async function readByQuery(call: ReadingCall): Promise<Reading> {
  const overview = await call.workers.run('overview', { sources: call.sources, sampleChars: SAMPLE_CHARS }, call.signal)
  if (sum(overview.tables.map(({ rowCount }) => rowCount)) < MIN_ROWS) return readMaterial(call)
  const dialogue = new QueryDialogue(call, overview)
  let outcome = await dialogue.open()
  if (!outcome) return readMaterial(call, dialogue.chain)
  for (let sql = dialogue.queryOf(outcome); sql !== undefined; sql = dialogue.queryOf(outcome)) {
    const isRepeated = dialogue.asked.some((each) => each.sql === sql)
    if (isRepeated || dialogue.asked.length === MAX_QUERIES) return dialogue.withLastResult(outcome)
    dialogue.asked.push({ sql, ...(await call.workers.run('query', { sources: call.sources, sql }, call.signal)) })
    outcome = await dialogue.ask()
  }
  return dialogue.reading(outcome)
}

type Answered = Extract<ChainOutcome, { kind: 'answered' }>

class QueryDialogue {
  readonly chain: ModelChain
  readonly asked: ({ sql: string } & QueryOutcome)[] = []
  readonly #call: ReadingCall
  readonly #tables: string
  readonly #overview: TablesOverview
  /** Set while the helper has room for all of the material. */
  #whole: Section[] | undefined
  /** Of the last request: the sample, and how much of each result it showed. */
  #sample = ''
  #shownChars: number[] = []

  constructor(call: ReadingCall, overview: TablesOverview) {
    this.#call = call
    this.chain = new ModelChain(call)
    this.#overview = overview
    this.#tables = overview.tables.map(describeTable).join('\n')
  }

  /** Undefined where the tables are too big and may not be sampled, which is then told as for any material. */
  async open(): Promise<Answered | undefined> {
    const call = this.#call
    const task = queryTask(call.question, { isWhole: true, mayAsk: true })
    const tables = { label: SECTION_NAMES.tables, text: this.#tables }
    const size = addSizes(this.#wholeSize(), sizeOfSections([tables]))
    const prompt = async (): ReturnType<typeof buildPrompt> => {
      this.#whole ??= await showSources(call)
      return buildPrompt([...this.#whole, tables], size, task)
    }
    const material = { ...call.size, chars: call.chars }
    const outcome = await this.chain.ask({ size, overhead: taskSize(task), material, prompt, isPiece: false })
    if (outcome.kind === 'answered') return outcome
    this.#whole = undefined
    const attempts = outcome.kind === 'failed' ? outcome.attempts : []
    if (!attempts.every(({ problem }) => allowsFallback(problem)) || !this.chain.roomFor(taskSize(task)))
      throw new ReadingFailure({ code: 'no-model-answered', attempts })
    return call.settings.maxParts > 1 ? this.ask() : undefined
  }

  async ask(): Promise<Answered> {
    const { length: asked } = this.asked
    for (let cutTo: Size | undefined, charsBefore = Infinity; ; ) {
      const state = { isWhole: this.#whole !== undefined, last: this.asked.at(-1), mayAsk: asked < MAX_QUERIES }
      const task = queryTask(this.#call.question, state)
      const room = cutTo ?? this.chain.roomFor(taskSize(task)) ?? NO_SIZE
      const own = this.#ownSections(room)
      const size = addSizes(sizeOfSections(own), this.#whole ? this.#wholeSize() : NO_SIZE)
      if (size.chars >= charsBefore)
        throw new ReadingFailure({ code: 'no-model-answered', attempts: [this.chain.noRoom()] })
      const outcome = await this.chain.ask(pieceRequest([...(this.#whole ?? []), ...own], size, task))
      if (outcome.kind === 'answered') return outcome
      if (outcome.kind === 'failed') throw new ReadingFailure({ code: 'no-model-answered', attempts: outcome.attempts })
      cutTo = this.#whole ? undefined : outcome.room
      charsBefore = this.#whole ? Infinity : size.chars
      this.#whole = undefined
    }
  }

  /** Until a query has given a result, what a reply says around one is talk, or a guess at that result. */
  queryOf({ answer }: Answered): string | undefined {
    const fenced = queryIn(answer.text)
    if (fenced !== undefined || asksAboutSql(this.#call.question)) return fenced
    const hasResult = this.asked.some((each) => 'result' in each)
    const sql = hasResult ? bareQueryIn(answer.text) : queryAmidWords(answer.text)
    return sql && !this.#quotesCell(sql) ? sql : undefined
  }

  /** A table may hold statements of its own, as a database's log does. */
  #quotesCell(sql: string): boolean {
    const start = sql.replace(/;$/, '').split('\n')[0] as string
    const results = this.asked.flatMap((each) =>
      'result' in each ? unpackText(each.result.document.utf8.subarray(0, MAX_RESULT_BYTES)) : [],
    )
    return [...(this.#whole ?? []).map(({ text }) => text), this.#sample, ...results].some((text) =>
      text.includes(start),
    )
  }

  reading({ answer, helper }: Answered): Reading {
    const results = this.asked.flatMap((each, index) =>
      'result' in each ? { ...each, chars: this.#shownChars[index] ?? 0 } : [],
    )
    const others = this.#whole ? this.#call.sources : [derivedText(SECTION_NAMES.sample, this.#sample)]
    const last = results.at(-1)
    const isComplete = this.#whole !== undefined || (last !== undefined && last.chars === last.result.document.chars)
    return {
      answer,
      helper,
      skipped: this.chain.skipped,
      sources: [
        ...results.map(({ result }): Source => derivedSource(SECTION_NAMES.result, result.document)),
        ...others,
      ],
      seen: results.map(({ chars }) => [{ start: 0, end: chars }]),
      queries: results.map(({ sql, result }) => ({ sql, result })),
      counts: [
        ...this.#overview.tables.map(({ rowCount }) => rowCount),
        ...results.flatMap(({ result }) => smallCountIn(result)),
      ],
      queryTrouble: isComplete ? undefined : 'some-rows',
    }
  }

  /** A small model may write its query again in place of an answer. The result is still worth having. */
  withLastResult(outcome: Answered): Reading {
    const reading = this.reading(outcome)
    const document = reading.queries?.at(-1)?.result.document
    if (!document || document.chars > this.#call.question.maxAnswerChars) {
      const attempt = { nickname: outcome.helper.setting.nickname, problem: { code: 'empty-answer' } } as const
      throw new ReadingFailure({ code: 'no-model-answered', attempts: [attempt] })
    }
    return { ...reading, answer: { text: unpackText(document.utf8).trimEnd() }, queryTrouble: 'only-queries' }
  }

  #wholeSize(): Size {
    return this.#call.sources.reduce((total, { label }) => addSizes(total, fenceSize(label)), this.#call.size)
  }

  #ownSections(room: Size): Section[] {
    this.#sample = this.#whole ? '' : opening(this.#overview.sample, room, SHARES.sample)
    this.#shownChars = []
    const queries = this.asked.flatMap((each, index): Section[] => {
      const query = { label: SECTION_NAMES.query, text: each.sql }
      if ('fault' in each) return [query, { label: SECTION_NAMES.result, text: `Error: ${each.fault.detail}` }]
      const { document, rowCount } = each.result
      const share = index === this.asked.length - 1 ? SHARES.lastResult : SHARES.earlierResult
      const text = opening(unpackText(document.utf8.subarray(0, MAX_RESULT_BYTES)), room, share)
      this.#shownChars[index] = text.length
      const cut =
        text.length < document.chars ? `(Only the start of ${countOf(rowCount, 'row')}. Narrow the query.)` : ''
      return [query, { label: SECTION_NAMES.result, text: text + (rowCount === 0 ? NO_ROWS : cut) }]
    })
    return [
      { label: SECTION_NAMES.tables, text: opening(this.#tables, room, SHARES.tables) },
      ...(this.#sample ? [{ label: SECTION_NAMES.sample, text: this.#sample }] : []),
      ...queries.map((section) => ({ ...section, isAdded: true })),
    ]
  }
}

/** The check wants a word of the answer beside a small figure, and the header "count(*)" has none. */
function smallCountIn({ document }: QueryResult): number[] {
  const count = document.chars < MAX_COUNT_CHARS && ONE_SMALL_COUNT.exec(unpackText(document.utf8))
  return count ? [Number(count[1])] : []
}

const sizeOfSections = (sections: Section[]): Size =>
  sections.reduce((size, { label, text }) => addSizes(size, addSizes(sizeOf(text), fenceSize(label))), NO_SIZE)

/** As much of the text as fits that share of the room, in whole lines where one fits. */
function opening(text: string, room: Size, share: number): string {
  const load = loadOf(sizeOf(text), scaleSize(room, share))
  if (load <= 1) return text
  const start = text.slice(0, Math.floor(text.length / load))
  return start.slice(0, start.lastIndexOf('\n') + 1 || undefined).toWellFormed()
}
