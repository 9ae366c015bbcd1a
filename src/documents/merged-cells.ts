import { clip } from '../common/text.ts'
import { contentOf, type Row } from './blocks.ts'
import type { CellValue } from './grid.ts'
import { DocumentFailure } from './problems.ts'
import { type LinkOptions, type Spelled, spell } from './spell.ts'

/** One column of one row. */
export interface Slot {
  spelled: Spelled
  value?: CellValue
  /** Set where a merged cell covers this place: the slot that holds it. */
  origin?: Slot
  /** Among the document's cells, once it is written. */
  index?: number
}

const MAX_REPEATED_CHARS = 120
const MAX_HEADING_CHARS = 40
/** Spans may add this much for each character that the table really holds, so that a tiny one cannot become huge. */
const FILL_PER_CHAR = 30
const FREE_FILL_CHARS = 2000
/** Once the text may no longer be repeated, an arrow holds its place. These are bounded in the same way. */
const FREE_FILL_PLACES = 20_000

const EMPTY: Spelled = { text: '', marks: [], links: [] }

/** Gives each row of one table a slot for each column, repeating a merged cell in every place that it covers. */
export class MergedCells {
  readonly #options: LinkOptions
  /** By column: the cell that reaches down from a row above, and the row at which it stops. */
  #carried: ({ origin?: Slot; untilRow: number } | undefined)[] = []
  #row = 0
  #fillChars = FREE_FILL_CHARS
  #fillPlaces = FREE_FILL_PLACES

  constructor(options: LinkOptions) {
    this.#options = options
  }

  slotsOf({ cells, opensGroup }: Row): Slot[] {
    if (opensGroup) this.#carried = []
    const slots: Slot[] = []
    const takeCarried = (): boolean => {
      const above = this.#carried[slots.length]
      if (!above || above.untilRow <= this.#row) return false
      slots.push(this.#repeat(above.origin, '↑'))
      return true
    }
    const own = cells.map((cell) => spell(contentOf(cell), this.#options))
    let isLone: boolean | undefined
    for (const [at, cell] of cells.entries()) {
      while (takeCarried());
      const spelled = own[at] as Spelled
      const { value, rows = 1, columns = 1 } = typeof cell === 'string' ? { value: undefined } : cell
      const first = slots.length
      const slot = { spelled, value }
      slots.push(slot)
      this.#fillChars += FILL_PER_CHAR * (spelled.text.length + 1)
      this.#fillPlaces += FILL_PER_CHAR * (spelled.text.length + 1)
      if (rows === 1 && columns === 1) continue
      // A lone cell across the table is a caption or a footnote, and says nothing about each column.
      isLone ??= own.filter(({ text }) => text.trim() !== '').length === 1
      const isCaption = isLone && (first === 0 || spelled.text.length > MAX_HEADING_CHARS)
      const end = first + columns
      while (slots.length < end && !(isCaption && cells.length === 1))
        slots.push(this.#repeat(isCaption ? undefined : slot, '←'))
      for (let column = first; rows > 1 && column < end; column++)
        this.#carried[column] = { origin: isCaption && column > first ? undefined : slot, untilRow: this.#row + rows }
    }
    while (this.#carried.length > 0 && (this.#carried.at(-1)?.untilRow ?? 0) <= this.#row) this.#carried.pop()
    while (slots.length < this.#carried.length) if (!takeCarried()) slots.push(this.#repeat(undefined, ''))
    this.#row++
    return slots
  }

  #repeat(origin: Slot | undefined, arrow: string): Slot {
    if (--this.#fillPlaces < 0) throw new DocumentFailure({ code: 'table-too-sparse' })
    if (!origin?.spelled.text.trim()) return { spelled: EMPTY }
    const text = clip(origin.spelled.text, MAX_REPEATED_CHARS)
    if (text.length > this.#fillChars) return { spelled: { ...EMPTY, text: arrow }, origin }
    this.#fillChars -= text.length
    return { spelled: { ...origin.spelled, text, links: [] }, origin }
  }
}
