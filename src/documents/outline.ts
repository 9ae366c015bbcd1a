import type { Span } from './document.ts'
import type { DocumentView } from './view.ts'

const MARKDOWN_NAME = /\.(?:md|mdx|markdown)$/i
const CODE_NAME =
  /\.(?:[cm]?[jt]sx?|vue|svelte|pyi?|rb|go|rs|java|kts?|scala|swift|cs|[ch](?:pp|xx)?|cc|hh|php|lua|dart|exs?|pl|r|sql|(?:ba|z)?sh|ps1|proto|zig)$/i
const MODIFIERS = String.raw`(?:(?:export|default|declare|async|abstract|pub(?:\([\w ]{1,40}\))?|public|private|protected|internal|static|final|sealed|open|data|unsafe|extern|local|partial) +)*`
const KEYWORDS =
  'function|class|interface|type|enum|const|let|var|val|namespace|module|def|defmodule|func|fn|fun|struct|union|trait|impl|mod|object|record|typedef|sub|message|service|macro_rules|create'
const DEFINITION = new RegExp(`^${MODIFIERS}(?:${KEYWORDS})[ *<(!]|^export default `, 'i')
/** C and shell functions have no keyword: a name at the margin, parentheses, and no semicolon at the end. */
const BARE_FUNCTION = /^(?!(?:if|for|while|switch|return)\b)[A-Za-z_][\w:<>*&~, -]*\([^;]*[{,)]\s*$/
const KEY_OR_SECTION = /^(?:\[[^\]]+\]\s*$|[\p{L}\p{M}\p{N}_"'./-]+:(?:\s|$))/u
const UNDERLINE = /^(?:={3,}|-{3,}|~{3,})\s*$/
const MAX_ENTRY_CHARS = 200

/** The lines that hold a heading, a sheet's name, a page mark or a top-level definition. */
export function outlineOf(view: DocumentView, name: string): Span[] {
  const { lines, text } = view
  const lineText = (line: number): string =>
    text.slice(lines.startOf(line), Math.min(lines.endOf(line), lines.startOf(line) + MAX_ENTRY_CHARS))
  const isEntry = entryTest(view, name)
  const entries: Span[] = []
  for (let line = 1; line <= lines.count; line++) {
    if (isEntry(lineText(line), lineText(line + 1)))
      entries.push({ start: lines.startOf(line), end: lines.endOf(line) })
  }
  return entries
}

function entryTest({ document }: DocumentView, name: string): (line: string, next: string) => boolean {
  if (document.format === 'PDF') return (line) => /^(?:\[page \d+\]$|#{1,6} )/m.test(line)
  if (document.format === 'text' && !MARKDOWN_NAME.test(name)) {
    if (/\.(?:[ch](?:pp|xx)?|cc|hh|(?:ba|z)?sh)$/i.test(name))
      return (line) => DEFINITION.test(line) || BARE_FUNCTION.test(line)
    if (CODE_NAME.test(name)) return (line) => DEFINITION.test(line)
    if (/\.(?:ya?ml|toml|ini|cfg|conf)$/i.test(name)) return (line) => KEY_OR_SECTION.test(line)
    if (/\.json$/i.test(name)) return (line) => /^(?: {2}|\t)"[^"]*":/.test(line)
  }
  let inCode = false
  return (line, next) => {
    if (/^\s*```/.test(line)) inCode = !inCode
    return !inCode && (/^#{1,6} +\S/.test(line) || (/^[\p{L}\p{N}][^:]*$/u.test(line) && UNDERLINE.test(next)))
  }
}
