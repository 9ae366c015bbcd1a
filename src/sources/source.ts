export type SourceName = { kind: 'file'; path: string } | { kind: 'url'; url: string }

export interface SourceBytes {
  bytes: Uint8Array
  /** The file's path, or the path of the address that finally answered. */
  name: string
  contentType?: string
  /** The address that finally answered. */
  baseUrl?: string
}

/** A file that the host has agreed to name, and may yet refuse to read. */
export interface ResolvedFile {
  /** The same for two paths to one file. */
  identity: string
  /** `reserve` is awaited with the file's size before its bytes are taken into memory. */
  read(signal: AbortSignal, reserve: (bytes: number) => Promise<void>): Promise<SourceBytes>
}

export type FileResolver = (path: string, signal: AbortSignal) => Promise<ResolvedFile>

export const MAX_FILE_BYTES = 50 * 2 ** 20
export const MAX_DOWNLOAD_BYTES = 25 * 2 ** 20

export const labelOf = (source: SourceName): string => (source.kind === 'file' ? source.path : source.url)
