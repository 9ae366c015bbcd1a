export interface Counts {
  calls: number
  charsRead: number
  charsReturned: number
  charsTrimmed: number
  /** Of those read, the ones that are no saving: counted before, too short to know again, or more than DSH lets in. Release 3.0.0 stored none. */
  charsDiscounted?: number
}

export interface ModelTokens {
  provider: string
  model: string
  inputTokens: number
  outputTokens: number
}

/** Counts only: never content, a path or an address. */
export interface Savings {
  version: typeof SAVINGS_FORMAT_VERSION
  /** The day on which counting began. */
  since: string
  total: Counts
  /** By local day, as YYYY-MM-DD. */
  days: Record<string, Counts>
  models: ModelTokens[]
}

export const SAVINGS_FORMAT_VERSION = 1
export const NO_COUNTS: Counts = { calls: 0, charsRead: 0, charsReturned: 0, charsTrimmed: 0 }
const DAYS_KEPT = 90

export const keptOutChars = ({ charsRead, charsDiscounted = 0, charsReturned, charsTrimmed }: Counts): number =>
  Math.max(0, charsRead - charsDiscounted + charsTrimmed - charsReturned)

export const dayOf = (date: Date): string =>
  new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10)

export function savingsOf(counts: Partial<Counts> = {}, models: ModelTokens[] = []): Savings {
  const today = dayOf(new Date())
  const total = { ...NO_COUNTS, ...counts }
  return { version: SAVINGS_FORMAT_VERSION, since: today, total, days: { [today]: total }, models }
}

export function addSavings(a: Savings, b: Savings): Savings {
  const days = [...new Set([...Object.keys(a.days), ...Object.keys(b.days)])].sort().slice(-DAYS_KEPT)
  const models = new Map<string, ModelTokens>()
  for (const entry of [...a.models, ...b.models]) {
    const key = JSON.stringify([entry.provider, entry.model])
    const { inputTokens = 0, outputTokens = 0 } = models.get(key) ?? {}
    models.set(key, {
      ...entry,
      inputTokens: inputTokens + entry.inputTokens,
      outputTokens: outputTokens + entry.outputTokens,
    })
  }
  return {
    version: SAVINGS_FORMAT_VERSION,
    since: a.since.localeCompare(b.since) < 0 ? a.since : b.since,
    total: addCounts(a.total, b.total),
    days: Object.fromEntries(days.map((day) => [day, addCounts(a.days[day], b.days[day])])),
    models: [...models.values()],
  }
}

const addCounts = (a: Counts = NO_COUNTS, b: Counts = NO_COUNTS): Counts => ({
  calls: a.calls + b.calls,
  charsRead: a.charsRead + b.charsRead,
  charsReturned: a.charsReturned + b.charsReturned,
  charsTrimmed: a.charsTrimmed + b.charsTrimmed,
  charsDiscounted: (a.charsDiscounted ?? 0) + (b.charsDiscounted ?? 0),
})
