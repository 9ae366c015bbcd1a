import { fromSymbolFont, isSymbolFont } from '../../symbols.ts'

/** Unicode has rare signs for the exact shapes of Wingdings' ticks and boxes. A reader knows the common ones. */
const COMMON_SIGNS: Record<string, string> = {
  '🗹': '☑',
  '🗷': '☒',
  '🗵': '☒',
  '⮽': '☒',
  '⌧': '☒',
  '🗸': '✓',
  '🗶': '✗',
  '🗴': '✗',
  '🞎': '☐',
  '🞏': '☐',
}

/** The text that a person sees where `text` is set in `font`. */
export function drawnIn(font: string | undefined, text: string): string {
  if (!font || !isSymbolFont(font)) return text
  return Array.from(text, (character) => {
    const sign = fromSymbolFont(font, character.charCodeAt(0)) ?? character
    return COMMON_SIGNS[sign] ?? sign
  }).join('')
}

/** A sign that was put in by its code. One from a font that we do not know still shows that something stands there. */
export function insertedSign(font: string | undefined, code: number): string {
  const sign = drawnIn(font, String.fromCharCode(code))
  return /^[\p{Co}\p{Cc}]/u.test(sign) ? '\ufffd' : sign
}
