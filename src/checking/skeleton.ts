import { westernDigits } from './numbers.ts'

/** Accents belong to no script. The vowel signs of Hindi or Thai do, and spell the word. */
const KEPT = /[\p{L}\p{N}\p{Mc}\p{Sc}\p{Cs}%<>=+≤≥≠±]|(?!\p{sc=Inherited})\p{Mn}/gu

export interface Skeleton {
  bones: string
  /** Where in the text each bone comes from. */
  offsets: number[]
}

/**
 * A text reduced to its letters, digits and signs, in one case and without accents. Line breaks, hyphens, ligatures,
 * quotation marks, emphasis and page marks leave no trace in it, and a changed word or digit does.
 */
export function skeletonOf(text: string): Skeleton {
  const folded: string[] = []
  const offsets: number[] = []
  const parts = text.split('').map((character, offset) => {
    const code = character.charCodeAt(0)
    folded[code] ??= plainOf(character).match(KEPT)?.join('') ?? ''
    for (let count = folded[code].length; count > 0; count--) offsets.push(offset)
    return folded[code]
  })
  return { bones: parts.join(''), offsets }
}

const plainOf = (character: string): string =>
  westernDigits(character).normalize('NFKD').toLowerCase().replace('ß', 'ss').replace('ς', 'σ')
