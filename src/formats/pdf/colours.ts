import { type Dictionary, dictionaryOf, nameOf } from './engine.ts'

/** Each from 0 to 1. */
export type Colour = [red: number, green: number, blue: number]

export const PAPER: Colour = [1, 1, 1]
export const BLACK: Colour = [0, 0, 0]
/** Closer than this, the eye does not tell two colours apart. The palest grey that is used for print is further off. */
const SAME_COLOUR = 0.03
/** The numbers of any other space, such as a spot colour's tint or a palette's index, say nothing by themselves. */
const PLAIN_SPACES = ['DeviceGray', 'DeviceRGB', 'DeviceCMYK', 'CalGray', 'CalRGB', 'ICCBased']

export const isSameColour = (a: Colour | undefined, b: Colour | undefined): boolean =>
  a !== undefined && b !== undefined && a.every((part, at) => Math.abs(part - (b[at] as number)) <= SAME_COLOUR)

export function colourOf(components: unknown[]): Colour | undefined {
  if (components.some((component) => typeof component !== 'number')) return undefined
  const [a = 0, b = a, c = a, black] = components as number[]
  return black === undefined ? [a, b, c] : [(1 - a) * (1 - black), (1 - b) * (1 - black), (1 - c) * (1 - black)]
}

export function isPlainSpace(space: unknown, resources: Dictionary): boolean {
  const name = nameOf(space) ?? ''
  try {
    const [family] = [dictionaryOf(resources.get('ColorSpace'))?.get(name) ?? space].flat()
    return PLAIN_SPACES.includes(nameOf(family) ?? '')
  } catch {
    // A broken colour space must not cost the page its text.
    return false
  }
}
