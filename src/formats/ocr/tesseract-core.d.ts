declare module 'tesseract.js-core/tesseract-core-relaxedsimd-lstm.js' {
  export interface TessBaseApi {
    Init(folder: string, languages: string, engineMode: number): number
    SetVariable(name: string, value: string): boolean
    /** Reads the file `/input`, turned as an Exif orientation says. */
    SetImageFile(orientation: number, radians: number): number
    Recognize(monitor: null): number
    GetJSONText(): string
  }

  export interface Core {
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
