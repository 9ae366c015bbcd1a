import { readFile } from 'node:fs/promises'
import createCore from 'tesseract.js-core/tesseract-core-relaxedsimd-lstm.js'
import { type Assets, asBuffer } from '../format.ts'
import { firstWebpFrame, onlyTiffPage, pictureTypeOf } from './frames.ts'
import { type Grey, resized } from './grey.ts'

export interface Decoded extends Grey {
  /** It is the first frame of several. */
  isAnimated?: boolean
}

/** A fax has half as many rows to the inch as columns. */
const MIN_STRETCH = 1.5
const MAX_STRETCH = 2.5

/** Throws where the picture is damaged. Only a TIFF has a page other than 1. */
export async function decodePicture(bytes: Uint8Array, number: number, assets: Assets): Promise<Decoded> {
  switch (pictureTypeOf(bytes)) {
    case 'PNG':
      return fromRgba((await import('pngjs')).default.PNG.sync.read(asBuffer(bytes)))
    case 'BMP':
      return fromRgba((await import('bmp-ts')).decode(asBuffer(bytes), { toRGBA: true }))
    case 'GIF': {
      const gif = new (await import('omggif')).default.GifReader(bytes)
      const data = new Uint8Array(gif.width * gif.height * 4)
      gif.decodeAndBlitFrameRGBA(0, data)
      return { ...fromRgba({ width: gif.width, height: gif.height, data }), isAnimated: gif.numFrames() > 1 }
    }
    case 'TIFF': {
      const page = onlyTiffPage(bytes, number)
      return byLeptonica(page, assets).catch(() => byUtif(page.buffer))
    }
    case 'WebP': {
      const frame = firstWebpFrame(bytes)
      return { ...(await byLeptonica(frame ?? bytes, assets)), isAnimated: frame !== undefined }
    }
    default:
      return byLeptonica(bytes, assets)
  }
}

/** For the TIFFs that Tesseract's build cannot unpack: those compressed with Deflate or JPEG. */
async function byUtif(tiff: ArrayBuffer): Promise<Grey> {
  const { default: utif } = await import('utif2')
  const [page] = utif.decode(tiff)
  if (!page) throw new Error('The TIFF has no page.')
  utif.decodeImage(tiff, page)
  return fromRgba({ width: page.width, height: page.height, data: utif.toRGBA8(page) })
}

/** Tesseract's own picture library. It gets an instance of its own, whose memory goes with it, damaged or not. */
async function byLeptonica(bytes: Uint8Array, { ocr }: Assets): Promise<Grey> {
  const silent = (): void => {}
  const core = await createCore({ wasmBinary: await readFile(ocr.tesseract), print: silent, printErr: silent })
  const file = core._malloc(bytes.length)
  for (let at = 0; at < bytes.length; at++) core.setValue(file + at, bytes[at] as number, 'i8')
  const address = core._pixReadMem(file, bytes.length)
  if (address === 0) throw new Error('The picture cannot be decoded.')
  const pix = core.wrapPointer(address, core.Pix)
  const [width, height, depth] = [pix.get_w(), pix.get_h(), pix.get_d()]
  const [start, rowWords, opaque] = [pix.get_data(), pix.get_wpl(), pix.get_spp() === 4 ? 0 : 255]
  const palette = core.getPointer(pix.get_colormap()) && pix.get_colormap().get_array()
  const most = 2 ** depth - 1

  // Pixels are packed into 32-bit words, from the high end.
  const grey = flattened(width, height, (column, row) => {
    const word = core.getValue(start + 4 * (row * rowWords + ((column * depth) >> 5)), 'i32')
    if (depth === 32) return word | opaque
    const value = (word >>> (32 - depth - ((column * depth) & 31))) & most
    if (palette) return (core.getValue(palette + 4 * value, 'i32') << 8) | 255
    const light = depth === 1 ? 255 - 255 * value : Math.round((255 * value) / most)
    return (light * 0x1010100) | 255
  })
  const stretch = pix.get_xres() / pix.get_yres()
  return stretch > MIN_STRETCH && stretch < MAX_STRETCH ? resized(grey, 1, stretch) : grey
}

function fromRgba({ width, height, data }: { width: number; height: number; data: Uint8Array }): Grey {
  const view = new DataView(data.buffer, data.byteOffset, data.length)
  return flattened(width, height, (column, row) => view.getInt32(4 * (row * width + column)))
}

/** What is see-through is laid on black if the things that stand on it are light, and otherwise on white. */
function flattened(width: number, height: number, rgbaAt: (column: number, row: number) => number): Grey {
  const data = new Uint8Array(width * height)
  const alphas = new Uint8Array(width * height)
  let outlineLight = 0
  for (let row = 0, at = 0; row < height; row++) {
    for (let column = 0; column < width; column++, at++) {
      const rgba = rgbaAt(column, row)
      const light = (77 * (rgba >>> 24) + 151 * ((rgba >> 16) & 255) + 28 * ((rgba >> 8) & 255)) >> 8
      data[at] = light
      alphas[at] = rgba & 255
      if (column > 0) outlineLight += Math.max(0, (rgba & 255) - (alphas[at - 1] as number)) * (light - 128)
    }
  }
  // Many programs leave the fourth byte at 0 and mean nothing by it.
  if (alphas.every((alpha) => alpha === alphas[0])) return { width, height, data }
  const ground = outlineLight > 0 ? 0 : 255
  return { width, height, data: data.map((light, at) => ground + ((light - ground) * (alphas[at] as number)) / 255) }
}
