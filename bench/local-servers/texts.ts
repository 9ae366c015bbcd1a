import { proseLines } from '../../test/support/material.ts'
import { loadPlugin } from '../../test/support/plugin-host.ts'
import { SAMPLES } from '../token-samples.ts'
import { QUESTION } from './session.ts'
import { WINDOW_TOKENS } from './windows.ts'

const FACT = 'The spare key is under the stone.\n'
const BODIES = { English: proseLines(60_000).join('\n'), Chinese: `${SAMPLES.Chinese}\n`.repeat(50) }

/** Gives a maker of texts whose whole request, instructions included, is a multiple of the window by `countTokens`. */
export async function sizedTexts(packed, countTokens) {
  const host = await loadPlugin(packed.folder, { files: { 'a.txt': FACT } })
  await host.squeeze({ file: 'a.txt', prompt: QUESTION })
  const [{ system, text }] = host.requests
  await host.unload()
  const overhead = await countTokens(`${system}\n${text}`)

  return async (multiple, language = 'English') => {
    const wanted = multiple * WINDOW_TOKENS - overhead
    let chars = 1000
    for (let round = 0; round < 3; round++) {
      chars = Math.round((chars * wanted) / (await countTokens(BODIES[language].slice(0, chars))))
    }
    return FACT + BODIES[language].slice(0, chars)
  }
}
