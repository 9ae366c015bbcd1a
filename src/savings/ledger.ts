import { hash } from 'node:crypto'
import * as z from 'zod/mini'
import type { Conversation, NewText } from './new-text.ts'
import { addRemembered, type Remembered } from './remembered.ts'
import {
  addSavings,
  type Counts,
  type ModelTokens,
  SAVINGS_FORMAT_VERSION,
  type Savings,
  savingsOf,
} from './savings.ts'

/** A record written by 3.x has no `counted`. */
type Stored = Savings & { counted?: Remembered[] }

export interface SavingsStore {
  /** Gives `change` the record as it is now, or an empty object, and stores what it returns, if anything. */
  update(change: (record: unknown) => Stored | undefined): Promise<void>
  /** Stores these whatever is there, readable or not. */
  replace(savings: Savings): Promise<void>
  report(error: unknown): void
}

/** Counts for the run, and adds them to a store while it has one. No call ever waits for the store, or fails by it. */
export class Ledger {
  #stored: Stored | undefined
  #beingWritten: Stored | undefined
  #unwritten: Stored | undefined
  #store: SavingsStore | undefined
  #failing = false
  #queue: Promise<void> = Promise.resolve()
  /** The last comparison that each conversation has under way. */
  readonly #comparing = new Map<string, Promise<number>>()

  get savings(): Savings {
    const { counted: _counted, ...savings } = this.#all
    return savings
  }

  get #all(): Stored {
    return joined(this.#stored, this.#beingWritten, this.#unwritten)
  }

  /** Whether the counts will outlast this run. */
  get isKept(): boolean {
    return this.#store !== undefined && !this.#failing
  }

  add(counts: Partial<Counts>, models: ModelTokens[] = []): void {
    this.#note(savingsOf(counts, models))
  }

  /**
   * Gives how many characters `compare` finds new to the conversation, and remembers them. Calls that run side by side
   * compare in turn, as they may hold the same text. Text that cannot be compared is no saving, and fails no call.
   */
  async countOnce(id: string, compare: (conversation: Conversation) => NewText | Promise<NewText>): Promise<number> {
    const tag = tagOf(id)
    const count = async (): Promise<number> => {
      const known = this.#all.counted?.find(({ conversation }) => conversation === tag)
      const { chars, entries } = await compare({ id, entries: known?.entries ?? '' })
      if (entries) this.#note({ ...savingsOf(), counted: [{ conversation: tag, entries }] })
      return chars
    }
    const counting = Promise.resolve(this.#comparing.get(id))
      .then(count)
      .catch(() => 0)
    this.#comparing.set(id, counting)
    const chars = await counting
    if (this.#comparing.get(id) === counting) this.#comparing.delete(id)
    return chars
  }

  reset(): Promise<void> {
    const done = this.#queue.then(async () => {
      const empty = savingsOf()
      await this.#store?.replace(empty)
      this.#stored = empty
      this.#unwritten = undefined
      this.#failing = false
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

  #note(added: Stored): void {
    this.#unwritten = joined(this.#unwritten, added)
    // Counts that arrive during one write all go into the next.
    this.#queue = this.#queue.then(() => this.#unwritten && this.#synchronise())
  }

  /** Adds to the record as it is now, since another host on the same home may have changed it. */
  async #synchronise(): Promise<void> {
    const store = this.#store
    if (!store) return
    const added = this.#unwritten
    this.#beingWritten = added
    this.#unwritten = undefined
    try {
      let latest: Stored | undefined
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

const tagOf = (conversation: string): string => hash('sha256', conversation).slice(0, 16)

function joined(...parts: (Stored | undefined)[]): Stored {
  const [first = savingsOf(), ...rest] = parts.filter((part) => part !== undefined)
  return rest.reduce<Stored>((a, b) => ({ ...addSavings(a, b), counted: addRemembered(a.counted, b.counted) }), first)
}

/** A record that we cannot read may be a later release's, so only a reset overwrites it. */
function parseRecord(record: unknown): Stored | undefined {
  if (JSON.stringify(record) === '{}') return undefined
  const { data } = savingsSchema().safeParse(record)
  if (!data) throw new Error('the stored record is damaged, and a reset on the settings page replaces it')
  return data
}

function savingsSchema(): z.ZodMiniType<Stored> {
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
    // Damage here must not cost the counts.
    counted: z.catch(z.optional(z.array(z.object({ conversation: z.string(), entries: z.string() }))), []),
  })
}
