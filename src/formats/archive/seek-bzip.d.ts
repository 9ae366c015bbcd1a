declare module 'seek-bzip' {
  interface Input {
    readByte(): number
    read(into: Uint8Array, offset: number, length: number): number
  }
  /** Reads one stream. */
  const bzip: { decode(input: Input, output: { writeByte(byte: number): void }): void }
  export default bzip
}
