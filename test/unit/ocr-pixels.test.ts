import { expect, test } from 'vitest'
import { atLeast, darker, lighter } from '../../src/formats/ocr/four-pixels.ts'
import { turned } from '../../src/formats/ocr/grey.ts'
import { withoutShading } from '../../src/formats/ocr/shading.ts'
import { edgesOf, shapesOf } from '../../src/formats/ocr/shapes.ts'
import { withoutRules } from '../../src/formats/ocr/table-rules.ts'

const drawn = (...rows) => ({
  width: rows[0].length,
  height: rows.length,
  data: Uint8Array.from(rows.join(''), Number),
})

test('four pixels at once compare as each would alone', () => {
  const packed = (pixels) => new Int32Array(Uint8Array.from(pixels).buffer)[0]
  const wrong = []
  for (let x = 0; x < 256; x++)
    for (let y = 0; y < 256; y++) {
      const a = [x, y, 255 - x, y]
      const b = [y, x, y, 255 - x]
      const agrees = (together, alone) =>
        together(packed(a), packed(b)) === packed(a.map((light, at) => alone(light, b[at])))
      if (!(agrees(lighter, Math.max) && agrees(darker, Math.min) && agrees(atLeast, (p, q) => 255 * (p >= q))))
        wrong.push([x, y])
    }
  expect(wrong).toEqual([])
})

test('arms that meet lower down are one shape, and neither corners nor the ends of rows join any', () => {
  const { shapes, labels } = shapesOf(drawn('1010101', '1011101', '1000001', '1111110', '0000001'))
  expect([...labels].join('')).toBe(['0123214', '0122214', '0111114', '0000005', '6666667'].join(''))
  expect(shapes[1]).toEqual({ kind: 0, left: 1, right: 5, top: 0, bottom: 2, area: 9 })
})

test.each([1, 3, 4, 5, 8, 11])('an edge is found in every column of a picture %i wide', (width) => {
  for (let column = 0; column < width; column++) {
    const dotted = (light) => ({
      width,
      height: 2,
      data: new Uint8Array(2 * width).fill(140).fill(light, column, column + 1),
    })
    const around = Array.from({ length: 2 * width }, (_, at) => Number(at === column || at === column - 1))
    expect([...edgesOf(dotted(108)).data]).toEqual(around)
    expect(edgesOf(dotted(109)).data).not.toContain(1)
  }
})

test('grey paper is whitened up to its last pixel, and the ink on it stays dark', () => {
  const data = new Uint8Array(21 * 21).fill(204)
  data[220] = 40
  const wanted = new Uint8Array(data.length).fill(255)
  wanted[220] = 50
  expect(withoutShading({ width: 21, height: 21, data }).data).toEqual(wanted)
})

test.each([0, 1])('the shortest rule is erased wherever it starts, and a shorter stroke stays (%i turns)', (turns) => {
  const width = 190
  const inkLeft = (start, length) => {
    const data = new Uint8Array(5 * width).fill(255).fill(0, 2 * width + start, 2 * width + start + length)
    return withoutRules(turned({ width, height: 5, data }, turns)).data.filter((light) => light === 0).length
  }
  for (let start = 0; start + 60 <= width; start++) expect([inkLeft(start, 60), inkLeft(start, 59)]).toEqual([0, 59])
})
