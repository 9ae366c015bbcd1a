const WHITE_SPACE = /[ \t\r\n\f\u00a0]+/g
const INVISIBLE = /[\u00ad\u200b\ufeff]/g
/** Deeper nesting is not indented further, so that the text cannot grow with the square of the depth. */
const MAX_PREFIX_CHARS = 24

/** Lays text out in lines. Breaks and markers wait for text, so that an empty element leaves nothing behind. */
export class Writer {
  readonly #pieces: string[] = []
  readonly #prefixes = ['']
  #breaks = 0
  #space = false
  #marker = ''
  #opening = ''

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

  writeExact(text: string): void {
    if (this.#breaks > 0 || this.#pieces.length === 0) {
      const prefix = this.#prefixes.at(-1) as string
      const lineStart = /^(?:-|\d+\.) /.test(this.#marker) ? prefix.slice(0, -2) : prefix
      this.#pieces.push((this.#pieces.length > 0 ? '\n'.repeat(this.#breaks) : '') + lineStart + this.#marker)
    } else if (this.#space) this.#pieces.push(' ')
    this.#pieces.push(this.#opening + text)
    this.#breaks = 0
    this.#space = false
    this.#marker = ''
    this.#opening = ''
  }

  /** Lines that take no prefix, so that code keeps its exact indentation. */
  writeLines(lines: string[]): void {
    if (lines.length === 0) return
    if (this.#marker) this.writeExact('')
    this.#pieces.push((this.#pieces.length > 0 ? '\n'.repeat(Math.max(1, this.#breaks)) : '') + lines.join('\n'))
    this.#breaks = 1
  }

  space(): void {
    this.#space = true
  }

  /** One starts a new line, and two leave an empty one. */
  breakLine(count: number): void {
    if (!this.#marker) this.#breaks = Math.max(this.#breaks, count)
  }

  /** Starts a line with a bullet or a heading's signs, if any text follows before `dropMarker`. */
  mark(marker: string): void {
    this.breakLine(1)
    this.#marker = this.#marker.length < MAX_PREFIX_CHARS ? this.#marker + marker : this.#marker
  }

  dropMarker(): void {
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
      else this.#pieces.push(closing)
    }
  }

  indent(prefix: string): void {
    const current = this.#prefixes.at(-1) as string
    this.#prefixes.push(current.length < MAX_PREFIX_CHARS ? current + prefix : current)
  }

  outdent(): void {
    this.#prefixes.pop()
  }
}
