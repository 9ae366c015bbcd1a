interface Leeway {
  /** A space between words matches a line break too. */
  anySpace?: boolean
  /** A character matches its `\u` escape too. */
  escapes?: boolean
  /** Colour codes, raw or as JSON writes them, may stand between characters. */
  colours?: boolean
}

const COLOUR_CODES = String.raw`(?:(?:\x1b|\\u001b)\[[\d;]{0,40}[mK]){0,4}`
/** The engine refuses the pattern of a much longer text, once each character has its alternatives. */
const MAX_SPELLED_OUT_CHARS = 1000

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')

const jsonEscapeOf = (character: string): string =>
  character
    .split('')
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .join('')

function anySpelling(character: string): string {
  const upper = character.toUpperCase()
  const cases = [character, character.toLowerCase(), upper, upper.toLowerCase()].filter(
    (each) => [...each].length === 1,
  )
  return `(?:${[character, ...new Set(cases.map(jsonEscapeOf))].map(escaped).join('|')})`
}

function sourceOf(text: string, { anySpace, escapes, colours }: Leeway): string {
  const isShort = text.length <= MAX_SPELLED_OUT_CHARS
  const between = colours && isShort ? COLOUR_CODES : ''
  return (anySpace ? text.split(/(?<=\S)\s+(?=\S)/) : [text])
    .map((word) => [...word].map(escapes && isShort ? anySpelling : escaped).join(between))
    .join(`${between}\\s+${between}`)
}

/** Matches any of the texts, in any letter case, and the longest where several start together. */
export function literalPattern(texts: string[], leeway: Leeway = {}): RegExp {
  const sources = texts.toSorted((a, b) => b.length - a.length).map((text) => sourceOf(text, leeway))
  return new RegExp(sources.join('|'), 'giu')
}
