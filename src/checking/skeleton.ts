import { westernDigits } from './numbers.ts'

/** Accents belong to no script. The vowel signs of Hindi or Thai do, and spell the word. */
const KEPT = /[\p{L}\p{N}\p{Mc}\p{Sc}\p{Cs}%<>=+≤≥≠±]|(?!\p{sc=Inherited})\p{Mn}/gu

/** What each UTF-16 unit leaves: the code of its one bone, or one of these, which are the codes of no bone. */
const SINGLE_BONES = new Uint16Array(0x10000)
const [UNKNOWN, NONE, SEVERAL] = [0, 1, 2]
const SEVERAL_BONES = new Map<number, string>()
const GROWTH = 1.5

export interface Skeleton {
  bones: string
  /** Where in the text each bone comes from. */
  offsets: Uint32Array
}

/**
 * A text reduced to its letters, digits and signs, in one case and without accents. Line breaks, hyphens, ligatures,
 * quotation marks, emphasis and page marks leave no trace in it, and a changed word or digit does.
 */
export function skeletonOf(text: string): Skeleton {
  // Typed arrays, since a log has tens of millions of characters.
  let codes = new Uint16Array(text.length)
  let offsets = new Uint32Array(text.length)
  let length = 0
  let allBits = 0
  for (let offset = 0; offset < text.length; offset++) {
    const code = text.charCodeAt(offset)
    let bone = SINGLE_BONES[code] as number
    if (bone === UNKNOWN) bone = learn(code)
    if (bone === NONE) continue
    if (bone !== SEVERAL) {
      allBits |= bone
      codes[length] = bone
      offsets[length++] = offset
      continue
    }
    const bones = SEVERAL_BONES.get(code) as string
    const needed = length + bones.length + text.length - offset
    if (needed > codes.length) {
      const [oldCodes, oldOffsets] = [codes, offsets]
      codes = new Uint16Array(Math.ceil(needed * GROWTH))
      offsets = new Uint32Array(codes.length)
      codes.set(oldCodes)
      offsets.set(oldOffsets)
    }
    for (let index = 0; index < bones.length; index++) {
      allBits |= bones.charCodeAt(index)
      codes[length] = bones.charCodeAt(index)
      offsets[length++] = offset
    }
  }
  // A string of one byte a character is searched faster.
  const bones =
    allBits < 256
      ? Buffer.from(codes.subarray(0, length)).toString('latin1')
      : Buffer.from(codes.buffer, 0, length * 2).toString('utf16le')
  return { bones, offsets: offsets.subarray(0, length) }
}

function learn(code: number): number {
  const bones = plainOf(String.fromCharCode(code)).match(KEPT)?.join('') ?? ''
  if (bones.length > 1) SEVERAL_BONES.set(code, bones)
  SINGLE_BONES[code] = bones.length > 1 ? SEVERAL : bones ? bones.charCodeAt(0) : NONE
  return SINGLE_BONES[code]
}

const plainOf = (character: string): string =>
  westernDigits(character).normalize('NFKD').toLowerCase().replace('ß', 'ss').replace('ς', 'σ')
