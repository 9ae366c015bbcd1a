import MarkdownIt, { type Env, type Token } from 'markdown-it'
import type { Block } from '../../documents/blocks.ts'
import { LineIndex } from '../../documents/lines.ts'
import type { LinkOptions } from '../../documents/spell.ts'
import { withPageLinks } from './markdown-links.ts'
import { heading, verbatim } from './verbatim.ts'

export interface MarkdownOptions {
  /** Unset, it is plain text that may be written like Markdown. */
  isMarkdown?: boolean
  /** Set for Markdown sent in place of a page, whose links are listed, and shown or left out as a page's are. */
  page?: LinkOptions
}

/** A longer line above a rule is the end of a paragraph. */
const MAX_UNDERLINED_CHARS = 200
/** Comments may precede the first key. Without a key, the first line is a rule. */
const FRONT_MATTER =
  /^(---|\+\+\+) {0,9}\r?\n(?:#[^\n]{0,200}\n|\r?\n){0,20}["'[]?[\p{L}\w.$-]{1,80}["']? {0,20}[:=\]]/u
const FRONT_MATTER_END = /\n(?:---|\+\+\+|\.\.\.) {0,9}(?:\r?\n|$)/
const TILDE_UNDERLINE = /^~{4,200}$/gm

const parser = new MarkdownIt()

export function* parseMarkdown(text: string, { isMarkdown, page }: MarkdownOptions): Generator<Block> {
  const source = forParser(text, isMarkdown)
  // Both have the same offsets, but the parser counts a lone carriage return as a line end.
  const lines = new LineIndex(source)
  const slice = (from: number, to: number): string => text.slice(lines.startOf(from + 1), lines.startOf(to + 1))
  const env: Env = {}
  const tokens = blockTokens(source.replaceAll('\r\n', '\n'), env, page !== undefined)
  const links: Block[] = []
  const shown = (from: number, to: number): string =>
    page ? withPageLinks(slice(from, to), page, env, links) : slice(from, to)

  let written = 0
  for (const [index, { type, tag, map }] of tokens.entries()) {
    const [from = 0, to = 0] = map ?? []
    if (type === 'inline') continue
    // Only the line directly above an underline is its heading, as in plain text and reStructuredText.
    const isUnderlined = type === 'heading_open' && to - from > 1
    const first = isUnderlined ? to - 2 : from
    yield verbatim(slice(written, from) + shown(from, first))
    written = to
    let block: Block
    if (type === 'table_open') {
      const header = shown(from, from + 2)
      const rows = page ? Array.from({ length: to - from - 2 }, (_, row) => shown(from + 2 + row, from + 3 + row)) : []
      const table = { syntax: { kind: 'markdown' } as const, headerChars: header.length }
      block = verbatim(page ? header + rows.join('') : slice(from, to), { table })
    } else if (type === 'heading_open') {
      const words = tokens[index + 1]?.content.split('\n').at(-1) ?? ''
      const isTitle = !isUnderlined || (words.length <= MAX_UNDERLINED_CHARS && /[\p{L}\p{N}]/u.test(words))
      const title = page ? withPageLinks(words, { links: false }, env, []) : words
      block = verbatim(shown(first, to), isTitle && title ? heading(title, Number(tag[1])) : {})
    } else block = verbatim(shown(from, to))
    yield* links.splice(0)
    yield block
  }
  yield verbatim(slice(written, lines.count))
}

/** The text at its own length, with what the parser would misread put in its terms. */
function forParser(text: string, isMarkdown = false): string {
  const frontMatter = FRONT_MATTER.test(text) ? FRONT_MATTER_END.exec(text) : null
  const bodyStart = frontMatter ? frontMatter.index + frontMatter[0].length : 0
  const source = (text.slice(0, bodyStart).replace(/[^\r\n]/g, ' ') + text.slice(bodyStart)).replace(/\r(?!\n)/g, '\n')
  if (isMarkdown || !source.includes('~~~~')) return source
  // Outside Markdown, tildes that span the line above them underline it, and open no fence.
  return source.replace(TILDE_UNDERLINE, (tildes, start: number) => {
    const title = source.slice(source.lastIndexOf('\n', start - 2) + 1, start).trimEnd()
    return title.length >= 4 && tildes.length >= title.length ? '-'.repeat(tildes.length) : tildes
  })
}

/** Headings, each followed by its words, and tables. A large table has millions of other tokens, so none is kept. */
function blockTokens(source: string, env: Env, withParagraphs: boolean): Token[] {
  const kept: Token[] = []
  const push = (token: Token): number => {
    const { type } = token
    const isWanted = type === 'heading_open' || type === 'table_open' || (withParagraphs && type === 'paragraph_open')
    return isWanted || kept.at(-1)?.type === 'heading_open' ? kept.push(token) : 0
  }
  parser.block.parse(source, parser, env, Object.assign([], { push }))
  return kept
}
