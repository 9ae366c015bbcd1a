/** Bytes on their way from a source to a format, and the limits on them. */

export interface SourceBytes {
  bytes: Uint8Array
  /** The file's path, or the path of the address that finally answered. */
  name: string
  /** The Content-Type as a server or a mail declared it. Files have none. */
  contentType?: string
  /** The address that finally answered, against which links are made absolute. Files have none. */
  baseUrl?: string
  /** The `-wal` file beside a SQLite database. */
  writeAheadLog?: Uint8Array
}

export const MAX_FILE_BYTES = 50 * 2 ** 20
export const MAX_DOWNLOAD_BYTES = 25 * 2 ** 20

/** For a folder, a glob or an archive. */
export const MAX_FILES = 5000
/** With `find`, `search` or `sql`, which show a helper only a little of them. */
export const MAX_SEARCHED_FILES = 50_000
export const MAX_TEXT_BYTES = 200 * 2 ** 20
export const MAX_DEPTH = 3
