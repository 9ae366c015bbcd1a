/** A date counts in UTC, whatever zone its author meant. */
export type CellValue = number | boolean | Date

/** The rows and cells of all of a document's rendered tables. Plain lists, since a workbook has millions of cells. */
export interface Grid {
  rowStarts: Int32Array
  /** The index of each row's first cell. */
  firstCells: Int32Array
  /** As a spreadsheet shows them, or 0. */
  rowNumbers: Int32Array
  cellStarts: Int32Array
  cellEnds: Int32Array
  /** Pairs of a cell's index and that of the merged cell which it repeats. */
  repeats: Map<number, number>
  /** As far as the last cell that has one. See `storedValue`. */
  values: Float64Array
  valueKinds: Uint8Array
}

const VALUE_KINDS = { none: 0, number: 1, boolean: 2, date: 3 }

export function storedValue({ values, valueKinds }: Grid, cell: number): CellValue | undefined {
  const value = values[cell] as number
  if (valueKinds[cell] === VALUE_KINDS.number) return value
  if (valueKinds[cell] === VALUE_KINDS.boolean) return value === 1
  return valueKinds[cell] === VALUE_KINDS.date ? new Date(value) : undefined
}

/** A typed array that grows, at half the memory of a plain one. */
class NumberList<Items extends Int32Array | Float64Array | Uint8Array> {
  length = 0
  readonly #Type: new (
    length: number,
  ) => Items
  #items: Items

  constructor(Type: new (length: number) => Items) {
    this.#Type = Type
    this.#items = new Type(0)
  }

  set(index: number, value: number): void {
    if (index >= this.#items.length) {
      const larger = new this.#Type(2 * index + 16)
      larger.set(this.#items)
      this.#items = larger
    }
    this.#items[index] = value
    this.length = index + 1
  }

  get items(): Items {
    return this.#items.subarray(0, this.length) as Items
  }
}

export class GridRecorder {
  readonly #rowStarts = new NumberList(Int32Array)
  readonly #firstCells = new NumberList(Int32Array)
  readonly #rowNumbers = new NumberList(Int32Array)
  readonly #cellStarts = new NumberList(Int32Array)
  readonly #cellEnds = new NumberList(Int32Array)
  readonly #values = new NumberList(Float64Array)
  readonly #valueKinds = new NumberList(Uint8Array)
  readonly #repeats = new Map<number, number>()

  get rowCount(): number {
    return this.#rowStarts.length
  }

  addRow(start: number, number = 0): void {
    const row = this.rowCount
    this.#rowStarts.set(row, start)
    this.#firstCells.set(row, this.#cellStarts.length)
    this.#rowNumbers.set(row, number)
  }

  /** Gives the cell's index. */
  addCell(start: number, end: number, repeated: number | undefined, value: CellValue | undefined): number {
    const cell = this.#cellStarts.length
    this.#cellStarts.set(cell, start)
    this.#cellEnds.set(cell, end)
    if (repeated !== undefined) this.#repeats.set(cell, repeated)
    if (value === undefined) return cell
    this.#values.set(cell, Number(value))
    this.#valueKinds.set(cell, value instanceof Date ? VALUE_KINDS.date : VALUE_KINDS[typeof value as 'number'])
    return cell
  }

  /** Undefined where there is no row. */
  finish(): Grid | undefined {
    if (this.rowCount === 0) return undefined
    return {
      rowStarts: this.#rowStarts.items,
      firstCells: this.#firstCells.items,
      rowNumbers: this.#rowNumbers.items,
      cellStarts: this.#cellStarts.items,
      cellEnds: this.#cellEnds.items,
      repeats: this.#repeats,
      values: this.#values.items,
      valueKinds: this.#valueKinds.items,
    }
  }
}
