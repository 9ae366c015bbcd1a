import { expect, test, vi } from 'vitest'
import { withAccents } from '../../src/formats/ocr/accents.ts'
import { decodePicture } from '../../src/formats/ocr/decode-picture.ts'
import { startRecogniser } from '../../src/formats/ocr/recognise.ts'
import { startTesseract } from '../../src/formats/ocr/tesseract.ts'
import { textIn } from '../../src/formats/pdf/layout.ts'
import { assets } from '../support/assets.ts'
import { makeScreenshot } from '../support/make-scan.ts'

const recognise = await startRecogniser(assets)
async function read(lines, degrees = 0) {
  const { blocks } = await recognise({ kind: 'picture', bytes: await makeScreenshot(lines, degrees), number: 1 })
  return textIn(blocks).replaceAll('\n', ' ')
}

test.each([
  ['German', 'Die Gebühr für die Änderung ist bis März fällig.', 'Wir grüßen Herrn Köhler aus der Bahnhofstraße.'],
  [
    'French',
    'Le garçon a déjà reçu les clés du château à Noël.',
    'Où est la fenêtre de votre sœur, près de la forêt ?',
  ],
  [
    'Spanish',
    'El niño pagó la factura de la compañía en los últimos días.',
    'El próximo año habrá más información para el señor Martínez.',
  ],
  ['Portuguese', 'A informação não está disponível para os irmãos.', 'Você pagou três prestações em março ao avô.'],
  [
    'names in English',
    'Please send the invoice to Mr Müller in Zürich.',
    'José Muñoz and François Lefèvre met Björn Schröder in São Paulo.',
    'Miller and García live on the Hauptstraße, as Muller did in Hawaii.',
  ],
])('reads the accents of %s', { timeout: 60_000 }, async (_name, ...lines) => {
  expect(await read(lines)).toBe(lines.join(' '))
})

test('reads accents on a page that lies on its side', { timeout: 60_000 }, async () => {
  const line = 'Please send the invoice to Mr Müller in Zürich.'
  expect(await read([line], 90)).toBe(line)
})

test('reads a plain English page once', { timeout: 60_000 }, async () => {
  const text = [
    'The jury in Miami is adjusting its findings; "it isn\'t final".',
    'Local courts will consider 1,250 claims in July.',
  ]
  const { lines, upright } = (await startTesseract(assets)).readPage(
    await decodePicture(await makeScreenshot(text), 1, assets),
  )
  const readLine = vi.fn(() => [])
  expect(withAccents(lines, upright, { readLine })).toHaveLength(2)
  expect(readLine).not.toHaveBeenCalled()
})
