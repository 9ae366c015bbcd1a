import { expect, test } from 'vitest'
import { estimateTokens } from '../../src/models/tokens.ts'

const MIB = 2 ** 20
const fill = (chars, text) => text.repeat(Math.ceil(chars / text.length)).slice(0, chars)
const PROSE = 'The harbour office opens at dawn and closes when the last boat is in.\n'

function countedInPieces(text) {
  let tokens = 0
  for (let at = 0; at < text.length; at += MIB) tokens += estimateTokens(text, at, Math.min(at + MIB, text.length))
  return tokens
}

test.each([
  ['prose', () => fill(10 * MIB, PROSE)],
  ['prose with Chinese at its end', () => fill(9 * MIB, PROSE) + fill(MIB, '港口办事处在黎明时开门。')],
  ['records as long as the step between samples', () => fill(10 * MIB, fill(4096, PROSE) + fill(1024, '40,17;'))],
])('the estimate for a very long text is a little over its count, never under: %s', (_name, make) => {
  const text = make()
  const ratio = estimateTokens(text) / countedInPieces(text)
  expect(ratio).toBeGreaterThanOrEqual(1)
  expect(ratio).toBeLessThan(1.06)
})
