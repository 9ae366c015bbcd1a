import { Tokenizer, type TokenizerCallbacks } from 'htmlparser2'
import { OpenElements } from './open-elements.ts'
import { VOID } from './tags.ts'
import { type Element, wordSet } from './tree.ts'

const USED_ATTRIBUTES = wordSet(`
  alt alttext aria-hidden aria-label aria-level checked class colspan content encoding hidden href id lang name
  reversed role rowspan shadowrootmode src start style title type value`)

/**
 * Uses htmlparser2's tokenizer without its `Parser`, whose time grows with the square of the nesting depth and which
 * nests the cells of `<td><b>1<td><b>2` inside each other.
 */
export function parseHtml(html: string): Element {
  const builder = new TreeBuilder(html)
  const tokenizer = new Tokenizer({}, builder)
  tokenizer.write(html)
  tokenizer.end()
  return builder.elements.root
}

class TreeBuilder implements TokenizerCallbacks {
  readonly elements = new OpenElements()
  readonly #html: string
  #tag = ''
  #attributes: Record<string, string> | undefined
  /** Undefined during an attribute that nothing reads. */
  #attribute: string | undefined
  #value = ''

  constructor(html: string) {
    this.#html = html
  }

  ontext(start: number, end: number): void {
    // The tokenizer reports a negative start for a tag that the end of the input cuts off.
    if (start >= 0) this.elements.addText(this.#html.slice(start, end))
  }

  ontextentity(codePoint: number): void {
    this.elements.addText(String.fromCodePoint(codePoint))
  }

  onopentagname(start: number, end: number): void {
    this.#tag = this.#nameAt(start, end)
    this.#attributes = undefined
  }

  onattribname(start: number, end: number): void {
    const name = this.#nameAt(start, end)
    this.#attribute = USED_ATTRIBUTES.has(name) ? name : undefined
    this.#value = ''
  }

  onattribdata(start: number, end: number): void {
    if (this.#attribute) this.#value += this.#html.slice(start, end)
  }

  onattribentity(codePoint: number): void {
    if (this.#attribute) this.#value += String.fromCodePoint(codePoint)
  }

  onattribend(): void {
    if (!this.#attribute) return
    this.#attributes ??= {}
    this.#attributes[this.#attribute] ??= this.#value
  }

  onopentagend(): void {
    this.elements.open(this.#tag, this.#attributes)
    if (VOID.has(this.#tag)) this.elements.close(this.#tag)
  }

  /** Taken at its word, as in XHTML: an element closed early loses no text, while an open `<script/>` loses all. */
  onselfclosingtag(): void {
    this.elements.open(this.#tag, this.#attributes)
    this.elements.close(this.#tag)
  }

  onclosetag(start: number, end: number): void {
    const name = this.#nameAt(start, end)
    if (this.elements.close(name) || !(name === 'br' || name === 'p')) return
    this.elements.open(name)
    this.elements.close(name)
  }

  oncdata(start: number, end: number, endOffset: number): void {
    this.ontext(start, end - endOffset)
  }

  oncomment(): void {}
  ondeclaration(): void {}
  onprocessinginstruction(): void {}
  onend(): void {}

  #nameAt(start: number, end: number): string {
    return this.#html.slice(start, end).toLowerCase()
  }
}
