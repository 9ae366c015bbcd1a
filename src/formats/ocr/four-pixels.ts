/** Four pixels in one 32-bit number. Comparing them at once, with no branch for grain to mislead, is several times faster. */
export type Four = number

export const fourOf = (light: number): Four => Math.imul(light, 0x01010101)
const HIGH_BITS = fourOf(0x80)

export const viewOf = ({ buffer, byteOffset, length }: Uint8Array): DataView => new DataView(buffer, byteOffset, length)

/** 255 for each pixel of `a` that is at least as light as that of `b`, and 0 for the others. */
export function atLeast(a: Four, b: Four): Four {
  // The low seven bits are subtracted apart, so that no pixel borrows from its neighbour.
  const low = (a | HIGH_BITS) - (b & ~HIGH_BITS)
  const high = ((a & ~b) | (~(a ^ b) & low)) & HIGH_BITS
  return Math.imul(high >>> 7, 255)
}

export const lighter = (a: Four, b: Four): Four => b ^ ((a ^ b) & atLeast(a, b))
export const darker = (a: Four, b: Four): Four => a ^ ((a ^ b) & atLeast(a, b))
