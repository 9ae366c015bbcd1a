import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js/lib/zip-core-native.js'
import { createSync, WriteEntry } from 'tar'

/** Each row is a path, its content and further fields of its header. */
export const makeTar = (rows) =>
  Buffer.concat([
    ...createSync(
      {},
      rows.map(([path, content, fields]) => new WriteEntry({ path, ...fields }, content)),
    ),
  ])

/** Each row is a name, its content and the writer's options for it. */
export async function writeZip(rows) {
  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false, dataDescriptor: false })
  for (const [name, content, options] of rows)
    await writer.add(name, new Uint8ArrayReader(new Uint8Array(Buffer.from(content))), options)
  return Buffer.from(await writer.close())
}
