/** One call's share of the budget. */
export interface MemoryShare {
  /** Waits until there is room for that many more bytes. */
  reserve(bytes: number): Promise<void>
  /** Corrects the share, up or down, for bytes that are in memory already or no longer. */
  adjust(bytes: number): void
}

interface Holder {
  bytes: number
}

const BUDGET_BYTES = 192 * 2 ** 20
/** So little cannot add up to harm, and must not wait behind large files. */
const NEVER_WAITS_BYTES = 2 ** 20

/**
 * Bounds the material that all calls hold at once. The call that has held some the longest never waits, so that calls
 * with several sources cannot block each other for ever.
 */
export class MemoryBudget {
  readonly #limitBytes: number
  readonly #holders = new Set<Holder>()
  readonly #waiting = new Set<() => void>()

  constructor(limitBytes = BUDGET_BYTES) {
    this.#limitBytes = limitBytes
  }

  /** The share is given back when `signal` fires, as a call's scope does however the call ends. */
  shareUntil(signal: AbortSignal): MemoryShare {
    const holder = { bytes: 0 }
    const adjust = (bytes: number): void => {
      holder.bytes += bytes
      if (signal.aborted || holder.bytes <= 0) this.#holders.delete(holder)
      else this.#holders.add(holder)
      if (bytes <= 0) for (const retry of [...this.#waiting]) retry()
    }
    signal.addEventListener('abort', () => adjust(0), { once: true })
    const reserve = (bytes: number): Promise<void> =>
      new Promise((resolve, reject) => {
        const attempt = (): void => {
          if (!signal.aborted && !this.#admits(holder, bytes)) return
          this.#waiting.delete(attempt)
          if (signal.aborted) reject(signal.reason)
          else resolve(bytes > 0 ? adjust(bytes) : undefined)
        }
        this.#waiting.add(attempt)
        attempt()
      })
    return { reserve, adjust }
  }

  #admits(holder: Holder, bytes: number): boolean {
    const [oldest = holder] = this.#holders
    if (oldest === holder || bytes <= NEVER_WAITS_BYTES) return true
    return [...this.#holders].reduce((total, each) => total + each.bytes, bytes) <= this.#limitBytes
  }
}
