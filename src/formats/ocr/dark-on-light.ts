import type { Grey } from './grey.ts'
import { DARKEST_SHADING } from './shading.ts'
import { EDGE, edgesOf, heightOf, type Shape, shapesOf, widthOf } from './shapes.ts'
import { LETTER_HEIGHT } from './text-size.ts'

/** In pixels. An even area this large is a ground even with nothing on it. */
const LARGE_AREA = 10 * LETTER_HEIGHT ** 2
/** A smaller one, such as a button, is a ground if it is long and holds something. A thick letter with a hole is stouter. */
const SMALL_GROUND = { area: LETTER_HEIGHT ** 2, wide: 1.5, tall: 2 }
/** In pixels, on average along rows and columns. The inside of a table's thick rules is large too, but thinner. */
const MIN_GROUND_THICKNESS = 6
/** Of 255. Whitening anything darker would turn its grain into ink. */
const DARKEST_GROUND = 48
const LIGHTEST_INVERTED = 255 - DARKEST_GROUND
const NONE = -1

/**
 * Makes all text dark on light, region by region: a dark window, a coloured band, a button.
 * Each pixel belongs to the nearest ground, and a ground whose ink is lighter than itself is inverted with that ink.
 */
export function darkOnLight(picture: Grey): Grey {
  const { width, height, data } = picture
  const { shapes, labels } = shapesOf(edgesOf(picture))
  const isGround = groundsAmong(shapes, labels, width)
  const tones = new Float64Array(shapes.length)
  for (let at = 0; at < data.length; ) {
    const label = labels[at] as number
    let total = 0
    for (; at < data.length && labels[at] === label; at++) total += data[at] as number
    tones[label] = (tones[label] as number) + total / (shapes[label] as Shape).area
  }
  if (tones.every((tone, label) => !isGround[label] || tone > LIGHTEST_INVERTED)) return picture

  const owners = labels.slice()
  for (let at = 0; at < owners.length; at++) if (!isGround[labels[at] as number]) owners[at] = NONE
  spreadOwners(owners, width)

  // Squared, so that the cores of strokes count for more than the blur along a region's border.
  const inks = new Float64Array(shapes.length)
  for (let at = 0; at < data.length; at++) {
    const owner = owners[at] as number
    if (owner === NONE || owner === labels[at]) continue
    const step = (data[at] as number) - (tones[owner] as number)
    inks[owner] = (inks[owner] as number) + step * Math.abs(step)
  }

  const isInverted = (tone: number, ground: number): boolean =>
    tone < DARKEST_GROUND || ((inks[ground] as number) > 0 && tone <= LIGHTEST_INVERTED)
  const turned = new Uint8Array(data)
  for (let at = 0; at < data.length; at++) {
    const owner = owners[at] as number
    if (owner === NONE) continue
    const light = data[at] as number
    const tone = tones[owner] as number
    if (isInverted(tone, owner)) turned[at] = Math.min(255, ((255 - light) * 255) / (255 - tone))
    else if (tone < DARKEST_SHADING) turned[at] = Math.min(255, (light * 255) / tone)
  }
  return { width, height, data: turned }
}

function groundsAmong(shapes: Shape[], labels: Int32Array, width: number): boolean[] {
  // Rows are labelled from the top, so a shape that lies inside another has the higher label.
  const holdsSomething = new Uint8Array(shapes.length)
  const runs = new Uint32Array(shapes.length)
  for (let at = 1; at < labels.length; at++) {
    const label = labels[at] as number
    const before = labels[at - 1] as number
    const startsDown = at < width || label !== labels[at - width]
    if (label === before && !startsDown) continue
    if (label > before && at % width > 0) holdsSomething[before] = 1
    runs[label] = (runs[label] as number) + Number(label !== before) + Number(startsDown)
  }
  return shapes.map((shape, label) => {
    const [across, down] = [widthOf(shape), heightOf(shape)]
    if (shape.kind === EDGE || shape.area < MIN_GROUND_THICKNESS * (runs[label] as number)) return false
    const isLong = across >= SMALL_GROUND.wide * down || down >= SMALL_GROUND.tall * across
    return shape.area >= LARGE_AREA || (isLong && shape.area >= SMALL_GROUND.area && holdsSomething[label] === 1)
  })
}

/** Gives each pixel that has no owner the nearest one, in a sweep from the top left and another back. */
function spreadOwners(owners: Int32Array, width: number): void {
  const distances = new Uint16Array(owners.length)
  for (let at = 0; at < owners.length; at++) if (owners[at] === NONE) distances[at] = 0xffff
  function offer(at: number, from: number): void {
    const distance = (distances[from] as number) + 1
    if (distance >= (distances[at] as number)) return
    distances[at] = distance
    owners[at] = owners[from] as number
  }
  for (let at = 0; at < owners.length; at++) {
    if (distances[at] === 0) continue
    if (at % width > 0) offer(at, at - 1)
    if (at >= width) offer(at, at - width)
  }
  for (let at = owners.length - 1; at >= 0; at--) {
    if (distances[at] === 0) continue
    if ((at + 1) % width > 0) offer(at, at + 1)
    if (at + width < owners.length) offer(at, at + width)
  }
}
