declare module 'tesseract.js-core/tesseract-core-relaxedsimd-lstm.js' {
  export interface TessBaseApi {
    Init(folder: string, languages: string, engineMode: number): number
    SetVariable(name: string, value: string): boolean
    /** Reads the file `/input`, turned as an Exif orientation says. */
    SetImageFile(orientation: number, radians: number): number
    Recognize(monitor: null): number
    GetJSONText(): string
  }

  /** A decoded picture. `d` is bits for each pixel, `spp` its channels, and `wpl` 32-bit words for each row. */
  export type Pix = Record<`get_${'w' | 'h' | 'd' | 'spp' | 'wpl' | 'xres' | 'yres' | 'data'}`, () => number> & {
    get_colormap(): { get_array(): number }
  }

  export interface Core {
    Pix: new () => Pix
    _malloc(bytes: number): number
    /** The address of a `Pix`, or 0. */
    _pixReadMem(file: number, bytes: number): number
    wrapPointer<T>(address: number, type: new () => T): T
    getPointer(wrapped: object): number
    getValue(address: number, type: 'i32'): number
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
