import { codePoint } from 'dingbat-to-unicode'

/** Windows keeps a symbol font's 256 codes in the private-use area, from here on. */
const PRIVATE_USE_START = 0xf000
/** A PDF's subset tag, then the family, with the endings that its PostScript names have. */
const SYMBOL_FONT =
  /^(?:[a-z]{6}\+)?(symbol|webdings|wingdings)[ -]?([23])?(?:mt)?(?:[-,](?:regular|bold|italic|identity-h))?$/

function familyOf(font: string): string | undefined {
  const [, family, number] = SYMBOL_FONT.exec(font.trim().toLowerCase()) ?? []
  return number ? `${family} ${number}` : family
}

/** Such a font draws signs of its own at the codes of ordinary letters. */
export const isSymbolFont = (font: string): boolean => familyOf(font) !== undefined

/** What Symbol, Wingdings (1 to 3) or Webdings draws for a code, be it 0x6d or 0xf06d. Undefined for any other font or code. */
export function fromSymbolFont(font: string, code: number): string | undefined {
  const family = familyOf(font)
  return family && codePoint(family, code >= PRIVATE_USE_START ? code - PRIVATE_USE_START : code)?.string
}
