import { fromSymbolFont, isSymbolFont } from '../symbols.ts'
import { type Font, type Glyph, type Helpers, readAs } from './engine.ts'
import { RIGHT_TO_LEFT } from './reading-order.ts'

const UNREADABLE = '\ufffd'
const UNMAPPED = /^[\p{Cc}\p{Co}\ufffd]?$/u
const SOFT_HYPHEN = '\u00ad'
const PRESENTATION_FORM = /[\ufb1d-\ufdff\ufe70-\ufefc]/g
const RADICAL = /[\u2e80-\u2fd5]/g
/** Fonts for Windows put their signs this far into the private-use area. */
const SYMBOL_PAGE = 0xf000
/** Supplementary radicals, each followed by the character that it looks like. Normalisation leaves these alone. */
const LOOKALIKES =
  '⺁厂⺂乛⺃乚⺄乙⺅亻⺆冂⺇几⺉刂⺊卜⺋㔾⺌小⺍小⺎兀⺏尣⺐尢⺒巳⺓幺⺔彑⺕彐⺖忄⺗心⺘扌⺙攵⺛旡⺜日⺝月⺞歺⺠民⺡氵⺢氺⺣灬⺤爫⺦丬⺧牛⺨犭⺩王⺪疋⺫罒⺬示⺭礻⺮竹⺯糹⺰纟⺶羊⺹耂⺺肀⺻聿⺼肉⺽臼⺾艹⺿艹⻀艹⻁虎⻂衤⻃覀⻄西⻅见⻆角⻈讠⻉贝⻊足⻋车⻌辶⻍辶⻎辶⻏阝⻐钅⻑長⻒镸⻓长⻔门⻖阝⻗雨⻘青⻙韦⻚页⻛风⻜飞⻝食⻟飠⻠饣⻡首⻢马⻣骨⻤鬼⻥鱼⻦鸟⻧卤⻨麦⻩黄⻪黾⻫斉⻬齐⻭歯⻮齿⻯竜⻰龙⻱龜⻲亀'

export const withoutRadicals = (text: string): string =>
  text.replace(RADICAL, (radical) => {
    const at = LOOKALIKES.indexOf(radical)
    return at < 0 ? radical.normalize('NFKC') : LOOKALIKES.charAt(at + 1)
  })

/** Arabic and Hebrew letters as they are typed, in place of the shapes that they take within a word. */
export const withoutShapes = (text: string): string =>
  text.replace(PRESENTATION_FORM, (form) => form.normalize('NFKC').trimStart())

/** The glyph with the character that a person sees in it, or a visible mark where that cannot be told. */
export function legible(glyph: Glyph, font: Font, helpers: Helpers): Glyph {
  const letters = withoutShapes(characterOf(glyph, font, helpers))
  // A ligature's letters are turned, so that all of a line stands from left to right until it is put in order.
  const text = letters.length > 1 && RIGHT_TO_LEFT.test(letters) ? [...letters].reverse().join('') : letters
  return text === glyph.unicode ? glyph : readAs(glyph, text)
}

function characterOf({ unicode, originalCharCode, width, category }: Glyph, font: Font, helpers: Helpers): string {
  // One that is drawn is a hyphen or a minus sign, and pdf.js would drop it.
  if (unicode === SOFT_HYPHEN && width > 0) return '-'
  const family = font.name && isSymbolFont(font.name) ? font.name : undefined
  const code = unicode.codePointAt(0) ?? 0
  if (!UNMAPPED.test(unicode)) {
    // These fonts have no Latin letters, so the code was passed on unmapped.
    const isRaw = family && (/symbol/i.test(family) ? /^[a-z]$/i : /^[!-\u00ff]$/).test(unicode)
    return (isRaw && fromSymbolFont(family, code)) || withoutRadicals(unicode)
  }
  const named = helpers.codeOf(font.differences?.get(originalCharCode) ?? '')
  if (named > 0 && !UNMAPPED.test(String.fromCodePoint(named))) return String.fromCodePoint(named)
  const isOnSymbolPage = code >= SYMBOL_PAGE && code <= SYMBOL_PAGE + 0xff
  const symbolCode = isOnSymbolPage ? code - SYMBOL_PAGE : font.composite ? undefined : originalCharCode
  if (symbolCode === 0x20 && (family || isOnSymbolPage)) return ' '
  const sign = family && symbolCode ? fromSymbolFont(family, symbolCode) : undefined
  if (sign) return sign
  return category.isWhitespace ? unicode : UNREADABLE
}
