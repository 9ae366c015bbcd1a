/** Either may have an ending, such as "#pages=3". */
export type SourceName = { kind: 'file'; path: string } | { kind: 'url'; url: string }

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

export const labelOf = (source: SourceName): string => (source.kind === 'file' ? source.path : source.url)
