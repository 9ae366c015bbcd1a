/** Finds lines by number and by offset. They end at "\n", as for DSH's `read`, or at "\r" in a text with no "\n". */
export class LineIndex {
  readonly terminatorAtEnd: RegExp
  readonly #starts: number[] = []
  readonly #textLength: number

  constructor(text: string) {
    this.#textLength = text.length
    const terminator = text.includes('\n') ? '\n' : '\r'
    this.terminatorAtEnd = terminator === '\n' ? /\n$/ : /\r$/
    for (let start = 0; start < text.length; start = text.indexOf(terminator, start) + 1 || text.length) {
      this.#starts.push(start)
    }
  }

  get count(): number {
    return this.#starts.length
  }

  startOf(line: number): number {
    return this.#starts[line - 1] ?? this.#textLength
  }

  /** The offset just past the line's terminator. */
  endOf(line: number): number {
    return this.startOf(line + 1)
  }

  lineAt(offset: number): number {
    return Math.max(1, countUpTo(this.#starts, offset))
  }
}

/** How many of the sorted numbers are at most `limit`. */
export function countUpTo(sorted: ArrayLike<number>, limit: number): number {
  let low = 0
  let high = sorted.length
  while (low < high) {
    const middle = (low + high) >>> 1
    if ((sorted[middle] as number) <= limit) low = middle + 1
    else high = middle
  }
  return low
}
