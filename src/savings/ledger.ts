import { LRUCache } from 'lru-cache'
import * as z from 'zod/mini'
import { admittedChars } from './admitted.ts'
import {
  addSavings,
  type Counts,
  type ModelTokens,
  SAVINGS_FORMAT_VERSION,
  type Savings,
  savingsOf,
} from './savings.ts'

export interface SavingsStore {
  /** Gives `change` the record as it is now, or an empty object, and stores what it returns, if anything. */
  update(change: (record: unknown) => Savings | undefined): Promise<void>
  /** Stores these whatever is there, readable or not. */
  replace(savings: Savings): Promise<void>
  report(error: unknown): void
}

interface ReadSource {
  label: string
  document: { chars: number; utf8: Uint8Array }
}

const SOURCES_REMEMBERED = 2000

/** Counts for the run, and adds them to a store while it has one. No call ever waits for the store, or fails by it. */
export class Ledger {
  #stored: Savings | undefined
  #beingWritten: Savings | undefined
  #unwritten: Savings | undefined
  #store: SavingsStore | undefined
  #failing = false
  #queue: Promise<void> = Promise.resolve()
  /** Texts whose saving has been counted: trimmed output by its path, a source by its label and length. */
  readonly #counted = new LRUCache<string, true>({ max: SOURCES_REMEMBERED })

  get savings(): Savings {
    return joined(this.#stored, this.#beingWritten, this.#unwritten)
  }

  /** Whether the counts will outlast this run. */
  get isKept(): boolean {
    return this.#store !== undefined && !this.#failing
  }

  add(counts: Partial<Counts>, models: ModelTokens[] = []): void {
    this.#unwritten = joined(this.#unwritten, savingsOf(counts, models))
    // Counts that arrive during one write all go into the next.
    this.#queue = this.#queue.then(() => this.#unwritten && this.#synchronise())
  }

  addTrim(output: string, receipt: string, savedAt: string): void {
    this.#counted.set(savedAt, true)
    this.add({ charsTrimmed: admittedChars(output.length, Buffer.byteLength(output)) - receipt.length })
  }

  addAnswer(sources: ReadSource[], charsRead: number, charsReturned: number): void {
    let newChars = 0
    for (const { label, document } of sources) {
      const key = JSON.stringify([label, document.chars])
      if (!this.#counted.get(label) && !this.#counted.get(key))
        newChars += admittedChars(document.chars, document.utf8.length)
      this.#counted.set(key, true)
    }
    this.add({ calls: 1, charsRead, charsReturned, charsDiscounted: Math.max(0, charsRead - newChars) })
  }

  reset(): Promise<void> {
    const done = this.#queue.then(async () => {
      const empty = savingsOf()
      await this.#store?.replace(empty)
      this.#stored = empty
      this.#unwritten = undefined
      this.#failing = false
      this.#counted.clear()
    })
    this.#queue = done.catch(() => {})
    return done
  }

  attach(store: SavingsStore): void {
    this.#store = store
    this.#queue = this.#queue.then(() => this.#synchronise())
  }

  async detach(): Promise<void> {
    await this.#queue
    this.#store = undefined
  }

  /** Adds to the record as it is now, since another host on the same home may have changed it. */
  async #synchronise(): Promise<void> {
    const store = this.#store
    if (!store) return
    const added = this.#unwritten
    this.#beingWritten = added
    this.#unwritten = undefined
    try {
      let latest: Savings | undefined
      await store.update((record) => {
        latest = joined(parseRecord(record), added)
        return added && latest
      })
      this.#stored = latest
      this.#failing = false
    } catch (error) {
      if (added) this.#unwritten = joined(added, this.#unwritten)
      if (!this.#failing) store.report(error)
      this.#failing = true
    }
    this.#beingWritten = undefined
  }
}

function joined(...parts: (Savings | undefined)[]): Savings {
  const [first = savingsOf(), ...rest] = parts.filter((part) => part !== undefined)
  return rest.reduce(addSavings, first)
}

/** A record that we cannot read may be a later release's, so only a reset overwrites it. */
function parseRecord(record: unknown): Savings | undefined {
  if (JSON.stringify(record) === '{}') return undefined
  const { data } = savingsSchema().safeParse(record)
  if (!data) throw new Error('the stored record is damaged, and a reset on the settings page replaces it')
  return data
}

function savingsSchema(): z.ZodMiniType<Savings> {
  const count = z.number().check(z.minimum(0))
  const day = z.string().check(z.regex(/^\d{4}-\d\d-\d\d$/))
  const counts = z.object({
    calls: count,
    charsRead: count,
    charsReturned: count,
    charsTrimmed: count,
    charsDiscounted: z.optional(count),
  })
  return z.object({
    version: z.literal(SAVINGS_FORMAT_VERSION),
    since: day,
    total: counts,
    days: z.record(day, counts),
    models: z.array(z.object({ provider: z.string(), model: z.string(), inputTokens: count, outputTokens: count })),
  })
}
