import type { Link, Span } from './document.ts'
import { countUpTo } from './lines.ts'
import type { Spelled } from './spell.ts'

/** Pieces are joined this often, since millions of short strings take many times the memory of their text. */
const PIECES_PER_CHUNK = 4096

/** The renderer's text so far, and the one place that counts offsets in it. */
export class TextBuilder {
  readonly marks: Span[] = []
  readonly links: Link[] = []
  length = 0
  endsLine = true
  readonly #chunks: string[] = []
  #pieces: string[] = []

  write(text: string): void {
    if (text === '') return
    this.length += text.length
    this.endsLine = text.endsWith('\n')
    if (this.#pieces.push(text) < PIECES_PER_CHUNK) return
    this.#chunks.push(this.#pieces.join(''))
    this.#pieces = []
  }

  writeOurs(text: string): void {
    this.marks.push({ start: this.length, end: this.length + text.length })
    this.write(text)
  }

  /** Gives a function that writes a stretch of the content with its marks. Stretches must come in order. */
  writerOf({ text, marks, links }: Spelled): (start: number, end: number) => void {
    for (const link of links) this.links.push({ ...link, offset: this.length + link.offset })
    const markEnds = marks.map(({ end }) => end)
    return (start, end) => {
      const shift = this.length - start
      for (let index = countUpTo(markEnds, start); (marks[index]?.start ?? end) < end; index++) {
        const mark = marks[index] as Span
        this.marks.push({ start: Math.max(mark.start, start) + shift, end: Math.min(mark.end, end) + shift })
      }
      this.write(text.slice(start, end))
    }
  }

  toString(): string {
    return [...this.#chunks, ...this.#pieces].join('')
  }
}

/** The span of each line, without its line feed. */
export function* linesIn(text: string): Generator<Span> {
  for (let start = 0; start <= text.length; ) {
    const feed = text.indexOf('\n', start)
    const end = feed < 0 ? text.length : feed
    yield { start, end }
    start = end + 1
  }
}
