import type { Span } from '../../documents/document.ts'

const WHITE_SPACE = /[ \t\r\n\f\u00a0]+/g
const INVISIBLE = /[\u00ad\u200b\ufeff]/g
/** Deeper nesting is not indented further, so that the text cannot grow with the square of the depth. */
const MAX_PREFIX_CHARS = 24

/** Lays text out in lines. Breaks and markers wait for text, so that an empty element leaves nothing behind. */
export class Writer {
  readonly headings: { start: number; title: string }[] = []
  readonly #pieces: string[] = []
  readonly #prefixes = ['']
  #length = 0
  /** The heading whose line is being written. */
  #heading: { title: string } | undefined
  #marksHeading = false
  #breaks = 0
  #space = false
  #marker = ''
  #opening = ''
  /** White space that is kept as written, if text follows on its line. */
  #keptSpace = ''

  get text(): string {
    return this.#pieces.join('')
  }

  /** Text whose white space collapses, as a browser shows it. */
  write(raw: string): void {
    const text = raw.replace(INVISIBLE, '').replace(WHITE_SPACE, ' ')
    if (text.startsWith(' ')) this.#space = true
    const words = text.trim()
    if (words === '') return
    this.writeExact(words)
    this.#space = text.endsWith(' ')
  }

  /** Text whose line breaks and indentation a browser keeps. */
  writeKept(raw: string): void {
    for (const [index, line] of raw.replace(INVISIBLE, '').replaceAll('\u00a0', ' ').split(/\r?\n/).entries()) {
      if (index > 0) this.breakLine(this.#breaks > 0 ? 2 : 1)
      const words = line.trim()
      this.#keptSpace += line.slice(0, line.length - line.trimStart().length)
      if (words === '') continue
      this.writeExact(words)
      this.#keptSpace = line.slice(line.trimEnd().length)
    }
  }

  writeExact(text: string): void {
    if (this.#breaks > 0 || this.#pieces.length === 0) {
      const prefix = this.#prefixes.at(-1) as string
      const lineStart = /^(?:-|-?\w+\.) /.test(this.#marker) ? prefix.slice(0, -2) : prefix
      const start = this.#startLine(this.#breaks)
      this.#push(lineStart + this.#marker)
      if (this.#marksHeading) {
        this.headings.push({ start, title: '' })
        this.#heading = this.headings.at(-1)
      }
    } else if (this.#space && !this.#keptSpace) this.#push(' ')
    this.#push(this.#keptSpace + this.#opening + text)
    this.#keptSpace = ''
    this.#breaks = 0
    this.#space = false
    this.dropMarker()
    this.#opening = ''
  }

  /** Lines that take no prefix, so that code keeps its exact indentation. Their span counts the break to come. */
  writeLines(lines: string[]): Span | undefined {
    if (lines.length === 0) return undefined
    if (this.#marker) this.writeExact('')
    const start = this.#startLine(Math.max(1, this.#breaks))
    this.#push(lines.join('\n'))
    this.#breaks = 1
    return { start, end: this.#length + 1 }
  }

  space(): void {
    this.#space = true
  }

  /** One starts a new line, and two leave an empty one. */
  breakLine(count: number): void {
    this.#keptSpace = ''
    if (!this.#marker) this.#breaks = Math.max(this.#breaks, count)
  }

  /** Starts a line with a bullet or a heading's signs, if any text follows before `dropMarker`. */
  mark(marker: string): void {
    this.breakLine(1)
    this.#marker = this.#marker.length < MAX_PREFIX_CHARS ? this.#marker + marker : this.#marker
  }

  markHeading(level: number): void {
    this.mark(`${'#'.repeat(level)} `)
    this.#marksHeading = true
  }

  dropMarker(): void {
    this.#marksHeading = false
    this.#marker = ''
  }

  /** Puts `opening` before the next text. Returns a function that closes it, or takes it back if no text came. */
  open(opening: string): (closing: string) => void {
    const before = this.#opening
    const length = this.#pieces.length
    if (before.length > MAX_PREFIX_CHARS) return () => {}
    this.#opening += opening
    return (closing) => {
      if (this.#pieces.length === length) this.#opening = before
      else this.#push(closing)
    }
  }

  indent(prefix: string): void {
    const current = this.#prefixes.at(-1) as string
    this.#prefixes.push(current.length < MAX_PREFIX_CHARS ? current + prefix : current)
  }

  outdent(): void {
    this.#prefixes.pop()
  }

  #startLine(breaks: number): number {
    this.#heading = undefined
    if (this.#pieces.length > 0) this.#push('\n'.repeat(breaks))
    return this.#length
  }

  #push(piece: string): void {
    this.#pieces.push(piece)
    this.#length += piece.length
    if (this.#heading) this.#heading.title += piece
  }
}
