import { isUtf8 } from 'node:buffer'
import { asBuffer } from './format.ts'

/** What a decoder leaves for bytes that it cannot read. */
const REPLACED = /\ufffd{1,1000}/g
/** UTF-16, read in any other encoding, has a NUL beside each Latin letter or digit. */
const WIDE_STRETCH = /(?:\0[^\0]){4,1000}/g
/** The end of a line of one byte a character. Read as UTF-16 it would pass for Chinese. */
const NARROW_LINE_END = /\n(?!\0)(?<=[ -~]{24}\r?\n)/g
/** Faults less than a long line apart are one place. */
const PLACE_GAP = 256

/** Counts the places where `text`, decoded from `bytes`, is not what was written. */
export function undecodedPlaces(bytes: Uint8Array, encoding: string, text: string): number {
  // In valid UTF-8, a replacement character is the author's own.
  const broken = encoding === 'UTF-8' && isUtf8(bytes) ? 0 : placesOf(REPLACED, text)
  const foreign = encoding.startsWith('UTF-16')
    ? placesOf(NARROW_LINE_END, asBuffer(bytes).toString('latin1'))
    : placesOf(WIDE_STRETCH, text)
  // A stretch in another encoding mostly holds broken bytes too, so a sum would count it twice.
  return Math.max(broken, foreign)
}

function placesOf(fault: RegExp, text: string): number {
  let places = 0
  let end = -Infinity
  for (const match of text.matchAll(fault)) {
    if (match.index - end > PLACE_GAP) places++
    end = match.index + match[0].length
  }
  return places
}
