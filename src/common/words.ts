/** How words are compared, in ranking and in checking alike. */

/** Scripts that put no spaces between words, for a character class. */
export const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}ー`

const ENDING = /(?<=[a-z]{3})(?:ies|ing|ed|es|s|y|e) |(?<=[а-я]{5})[а-я]{1,2} /g

/** Takes English and Russian endings off lower-case words, each of which is followed by a space. */
export const withoutEndings = (words: string): string => words.replace(ENDING, ' ')

/** They stand in for words where a script has no spaces. A single character stands for itself. */
export function characterPairs(run: string): string[] {
  const characters = [...run]
  return Array.from({ length: Math.max(1, characters.length - 1) }, (_, at) => characters.slice(at, at + 2).join(''))
}
