import type { Block } from '../../documents/blocks.ts'
import { CODE_NAME } from '../../documents/code-names.ts'
import { LineIndex } from '../../documents/lines.ts'
import { heading, verbatim } from './verbatim.ts'

const MODIFIERS = String.raw`(?:(?:export|default|declare|async|abstract|pub(?:\([\w ]{1,40}\))?|public|private|protected|internal|static|final|sealed|open|data|unsafe|extern|local|partial) +)*`
const KEYWORDS =
  'function|class|interface|type|enum|const|let|var|val|namespace|module|def|defmodule|func|fn|fun|struct|union|trait|impl|mod|object|record|typedef|sub|message|service|macro_rules|create'
const DEFINITION = new RegExp(`^${MODIFIERS}(?:${KEYWORDS})[ *<(!]|^export default `, 'i')
/** C and shell functions have no keyword: a name at the margin, parentheses, and no semicolon at the end. */
const BARE_FUNCTION = /^(?!(?:if|for|while|switch|return)\b)[A-Za-z_][\w:<>*&~, -]*\([^;]*[{,)]\s*$/
const KEY_OR_SECTION = /^(?:\[[^\]]+\]\s*$|[\p{L}\p{M}\p{N}_"'./-]+:(?:\s|$))/u
const MAX_LINE_CHARS = 200

/** How a line that opens a top-level definition or key looks, by the file's name. */
const DEFINITIONS: [name: RegExp, lines: RegExp[]][] = [
  [/\.(?:[ch](?:pp|xx)?|cc|hh|(?:ba|z)?sh)$/i, [DEFINITION, BARE_FUNCTION]],
  [CODE_NAME, [DEFINITION]],
  [/\.(?:ya?ml|toml|ini|cfg|conf)$/i, [KEY_OR_SECTION]],
]

export const isNamedAsCode = (name: string): boolean => CODE_NAME.test(name)

/** Top-level definitions serve as the headings of code and configuration. Undefined for any other text. */
export function codeBlocks(text: string, name: string): Iterable<Block> | undefined {
  const [, patterns] = DEFINITIONS.find(([names]) => names.test(name)) ?? []
  return patterns && cutAtDefinitions(text, patterns)
}

function* cutAtDefinitions(text: string, patterns: RegExp[]): Generator<Block> {
  const lines = new LineIndex(text)
  let written = 0
  for (let line = 1; line <= lines.count; line++) {
    const start = lines.startOf(line)
    const title = text.slice(start, Math.min(lines.endOf(line), start + MAX_LINE_CHARS))
    if (!patterns.some((pattern) => pattern.test(title))) continue
    yield verbatim(text.slice(written, start))
    written = lines.endOf(line)
    yield verbatim(text.slice(start, written), heading(title))
  }
  yield verbatim(text.slice(written))
}
