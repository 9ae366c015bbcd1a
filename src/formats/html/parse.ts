import { DomHandler, type ParentNode } from 'domhandler'
import { Parser } from 'htmlparser2'
import { wordSet } from '../../common/text.ts'
import { DocumentFailure } from '../../documents/problems.ts'
import { compose } from './compose.ts'

/** The parser's work for each tag grows with the depth, so the depth is bounded. */
const MAX_DEPTH = 1000
/** Old pages leave these open by the thousand. Past this depth they enclose nothing, which changes no text. */
const MAX_STYLING_DEPTH = 200
const CDATA_START = '<![CDATA['
const STYLING = wordSet('b big em font i nobr small span strong tt u')

class TreeBuilder extends DomHandler {
  hasTemplates = false

  get depth(): number {
    return this.tagStack.length - 1
  }

  override onopentag(name: string, attribs: Record<string, string>): void {
    if (this.depth >= MAX_DEPTH) throw new DocumentFailure({ code: 'nested-too-deep', limit: MAX_DEPTH })
    if (name === 'template') this.hasTemplates = true
    super.onopentag(name, attribs)
  }
}

class ShallowParser extends Parser {
  readonly #tree: TreeBuilder
  /** Settled once for each tag, because the parser asks both before and after it opens the element. */
  #isDeep = false

  constructor(tree: TreeBuilder) {
    // As in XHTML, "<x/>" closes itself: an element closed early loses no text, while an open one can hide it all.
    super(tree, { recognizeSelfClosing: true })
    this.#tree = tree
  }

  override onopentagname(start: number, end: number): void {
    this.#isDeep = this.#tree.depth >= MAX_STYLING_DEPTH
    super.onopentagname(start, end)
  }

  override onclosetag(start: number, end: number): void {
    this.#isDeep = this.#tree.depth >= MAX_STYLING_DEPTH
    super.onclosetag(start, end)
  }

  protected override isVoidElement(name: string): boolean {
    return super.isVoidElement(name) || (this.#isDeep && STYLING.has(name))
  }
}

/** The parser would take all up to the next "]]>" for a comment, even if that ends a later section, or never comes. */
function withoutOpenCdata(html: string): string {
  const [first = '', ...sections] = html.split(CDATA_START)
  return first + sections.map((section) => (section.includes(']]>') ? CDATA_START + section : section)).join('')
}

export function parseHtml(html: string): ParentNode {
  const tree = new TreeBuilder()
  new ShallowParser(tree).end(withoutOpenCdata(html))
  if (tree.hasTemplates) compose(tree.root, MAX_DEPTH)
  return tree.root
}
