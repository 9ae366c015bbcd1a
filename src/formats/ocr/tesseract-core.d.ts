declare module 'tesseract.js-core/tesseract-core-relaxedsimd-lstm.js' {
  export interface TessBaseApi {
    Init(folder: string, languages: string, engineMode: number): number
    SetVariable(name: string, value: string): boolean
    /** Reads the file `/input`, turned as an Exif orientation says. */
    SetImageFile(orientation: number, radians: number): number
    Recognize(monitor: null): number
    GetIterator(): ResultIterator
  }

  /** Walks what was recognised. A `level` is that of words or lines, and the other numbers are addresses to write to. */
  export interface ResultIterator {
    Next(level: number): boolean
    Empty(level: number): boolean
    IsAtBeginningOf(level: number): boolean
    GetUTF8Text(level: number): string
    Confidence(level: number): number
    BoundingBox(level: number, x0: number, y0: number, x1: number, y1: number): boolean
    Baseline(level: number, x0: number, y0: number, x1: number, y1: number): boolean
    RowAttributes(height: number, descenders: number, ascenders: number): void
  }

  /** A decoded picture. `d` is bits for each pixel, `spp` its channels, and `wpl` 32-bit words for each row. */
  export type Pix = Record<`get_${'w' | 'h' | 'd' | 'spp' | 'wpl' | 'xres' | 'yres' | 'data'}`, () => number> & {
    get_colormap(): { get_array(): number }
  }

  export interface Core {
    Pix: new () => Pix
    _malloc(bytes: number): number
    _free(address: number): void
    destroy(wrapped: object): void
    /** The address of a `Pix`, or 0. */
    _pixReadMem(file: number, bytes: number): number
    wrapPointer<T>(address: number, type: new () => T): T
    getPointer(wrapped: object): number
    getValue(address: number, type: 'i32' | 'float'): number
    setValue(address: number, value: number, type: 'i8'): void
    TessBaseAPI: new () => TessBaseApi
    /** Files in WebAssembly's memory. */
    FS: { writeFile(path: string, bytes: Uint8Array): void }
  }

  export default function createCore(options: {
    wasmBinary: Uint8Array
    print(): void
    printErr(): void
  }): Promise<Core>
}
