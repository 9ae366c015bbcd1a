export interface Claim {
  kind: 'quote' | 'figure'
  text: string
  found?: { textIndex: number; offset: number }
}

/** The answer's quotes and figures, in order and without repeats, each with its place in `texts` if it has one. */
export function checkAnswer(answer: string, question: string, texts: string[]): Claim[] {
  const claims = new Map<string, Claim>()
  for (const [whole, quote] of answer.matchAll(/"([^"\n]+)"|\d+(?:[.,]\d+)*/g)) {
    const text = quote ?? whole
    if (question.includes(text)) continue
    const claim: Claim = { kind: quote ? 'quote' : 'figure', text }
    const textIndex = texts.findIndex((material) => material.includes(text))
    if (textIndex >= 0) claim.found = { textIndex, offset: (texts[textIndex] as string).indexOf(text) }
    claims.set(text, claim)
  }
  return [...claims.values()]
}
