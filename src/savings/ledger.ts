import * as z from 'zod/mini'
import {
  addSavings,
  type Counts,
  type ModelTokens,
  SAVINGS_FORMAT_VERSION,
  type Savings,
  savingsOf,
} from './savings.ts'

export interface SavingsStore {
  /** An empty object where nothing has been stored yet. */
  read(): unknown
  write(savings: Savings): Promise<void>
  report(error: unknown): void
}

/** Counts for the run, and writes them to a store while it has one. No call ever waits for the store, or fails by it. */
export class Ledger {
  #stored: Savings | undefined
  #unwritten: Savings | undefined
  #store: SavingsStore | undefined
  /** A record that we cannot read may be a later release's, so only a reset overwrites it. */
  #unreadable = false
  #failing = false
  #writing: Promise<void> = Promise.resolve()

  get savings(): Savings {
    return addSavings(this.#stored ?? savingsOf(), this.#unwritten ?? savingsOf())
  }

  /** Whether the counts will outlast this run. */
  get isKept(): boolean {
    return this.#store !== undefined && !this.#unreadable && !this.#failing
  }

  add(counts: Partial<Counts>, models: ModelTokens[] = []): void {
    this.#unwritten = addSavings(this.#unwritten ?? savingsOf(), savingsOf(counts, models))
    this.#scheduleWrite()
  }

  async reset(): Promise<void> {
    await this.#writing
    this.#stored = undefined
    this.#unwritten = savingsOf()
    this.#unreadable = false
    this.#scheduleWrite()
    await this.#writing
  }

  attach(store: SavingsStore): void {
    const record = store.read()
    const parsed = savingsSchema().safeParse(record)
    this.#store = store
    this.#stored = parsed.data
    this.#unreadable = !parsed.success && JSON.stringify(record) !== '{}'
    if (this.#unreadable) store.report('the stored record is damaged, and a reset on the settings page replaces it')
    this.#scheduleWrite()
  }

  async detach(): Promise<void> {
    await this.#writing
    this.#store = undefined
  }

  /** Counts that arrive during one write all go into the next. */
  #scheduleWrite(): void {
    this.#writing = this.#writing.then(async () => {
      const store = this.#store
      if (!store || !this.#unwritten || this.#unreadable) return
      this.#stored = this.savings
      this.#unwritten = undefined
      try {
        await store.write(this.#stored)
        this.#failing = false
      } catch (error) {
        if (!this.#failing) store.report(error)
        this.#failing = true
      }
    })
  }
}

function savingsSchema(): z.ZodMiniType<Savings> {
  const count = z.number().check(z.minimum(0))
  const day = z.string().check(z.regex(/^\d{4}-\d\d-\d\d$/))
  const counts = z.object({ calls: count, charsRead: count, charsReturned: count, charsTrimmed: count })
  return z.object({
    version: z.literal(SAVINGS_FORMAT_VERSION),
    since: day,
    total: counts,
    days: z.record(day, counts),
    models: z.array(z.object({ provider: z.string(), model: z.string(), inputTokens: count, outputTokens: count })),
  })
}
