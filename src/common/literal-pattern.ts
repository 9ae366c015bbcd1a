/** Matches any of the texts, in any letter case. With `anySpace`, a space between words matches a line break too. */
export function literalPattern(texts: string[], { anySpace = false } = {}): RegExp {
  const literals = texts.map((text) => {
    const literal = text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')
    return anySpace ? literal.replace(/(?<=\S)\s+(?=\S)/g, '\\s+') : literal
  })
  return new RegExp(literals.join('|'), 'giu')
}
