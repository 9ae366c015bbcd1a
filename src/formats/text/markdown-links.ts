import MarkdownIt, { type Env, type StateInline } from 'markdown-it'
import { oneLine } from '../../common/text.ts'
import type { Block } from '../../documents/blocks.ts'
import type { Span } from '../../documents/document.ts'
import { absoluteAddress, type LinkOptions } from '../../documents/spell.ts'

interface Found extends Span {
  href: string
  label: Span
}

const MAX_LINK_TEXT_CHARS = 120

const parser = new MarkdownIt('zero').enable(['escape', 'backticks'])
parser.normalizeLink = (href) => href
parser.validateLink = () => true

// Inline tokens have no offsets, so each of the parser's rules for links is wrapped in one that notes them.
for (const name of ['link', 'image', 'autolink']) {
  const rule = new MarkdownIt('zero').enable(name).inline.ruler.getRules('').at(-1)
  parser.enable(name).inline.ruler.at(name, (state: StateInline, isSilent: boolean) => {
    const [start, tokenCount] = [state.pos, state.tokens.length]
    if (!rule?.(state, isSilent)) return false
    if (isSilent) return true
    const token = state.tokens.slice(tokenCount).find(({ attrs }) => attrs)
    const bracket = name === 'image' ? start + 1 : start
    const labelEnd = name === 'autolink' ? state.pos - 1 : parser.helpers.parseLinkLabel(state, bracket, false)
    const label = { start: bracket + 1, end: labelEnd }
    ;(state.env.found as Found[]).push({ start, end: state.pos, label, href: String(token?.attrs?.[0]?.[1]) })
    return true
  })
}

/** A paragraph with its inline links made absolute, or with only their words. Every link is added to `links`. */
export function withPageLinks(text: string, options: LinkOptions, { references }: Env, links: Block[]): string {
  if (!/[[<]/.test(text)) return text
  const found: Found[] = []
  parser.inline.parse(text, parser, { references, found }, [])
  const edits = found.flatMap(({ start, end, label, href }) => {
    if (text[start] !== '!') {
      // The words of a link may hold a picture.
      const words = withPageLinks(text.slice(label.start, label.end), { links: false }, {}, [])
      links.push({ kind: 'link', href, text: oneLine(words, MAX_LINK_TEXT_CHARS) })
    }
    // A reference, or an address in angle brackets, stays as it is.
    if (label.end + 1 >= end || text[label.end + 1] !== '(') return []
    const address = options.links && absoluteAddress(href, options.baseUrl)
    const target = { start: label.end, end, written: address ? `](${address})` : '' }
    return address ? [target] : [{ start, end: label.start, written: '' }, target]
  })
  edits.sort((a, b) => a.start - b.start)
  const pieces = edits.map(({ start, written }, index) => text.slice(edits[index - 1]?.end ?? 0, start) + written)
  return pieces.join('') + text.slice(edits.at(-1)?.end ?? 0)
}
