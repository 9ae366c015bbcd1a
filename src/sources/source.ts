export type SourceName = { kind: 'file'; path: string } | { kind: 'url'; url: string }

export interface SourceBytes {
  bytes: Uint8Array
  /** The file's path, or the path of the address that finally answered. */
  name: string
  /** The Content-Type as a server or a mail declared it. Files have none. */
  contentType?: string
  /** The address that finally answered, against which links are made absolute. Files have none. */
  baseUrl?: string
}

/** A file or folder that the host has agreed to name, and may yet refuse to read. */
export interface FileEntry {
  type: string
  size?: number
  /** With links resolved and "/" between its steps, so the same for two paths to one file. */
  realPath: string
  read(signal: AbortSignal): Promise<Uint8Array>
  list(signal: AbortSignal): Promise<Map<string, FileEntry>>
  contains(other: FileEntry): boolean
}

/** Undefined where nothing has that path. */
export type FileResolver = (path: string, signal: AbortSignal) => Promise<FileEntry | undefined>

export const MAX_FILE_BYTES = 50 * 2 ** 20
export const MAX_DOWNLOAD_BYTES = 25 * 2 ** 20

/** For a folder, a glob or an archive. */
export const MAX_FILES = 5000
export const MAX_TEXT_BYTES = 200 * 2 ** 20
export const MAX_DEPTH = 3

export const labelOf = (source: SourceName): string => (source.kind === 'file' ? source.path : source.url)
