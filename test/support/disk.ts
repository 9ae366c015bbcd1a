import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { zstdDecompressSync } from 'node:zlib'

/** Node stops after one zstd frame, and DSH's conversation log has one for each write. */
function unpackFrames(bytes) {
  const frames = []
  for (let at = 0; at < bytes.length; ) {
    const { buffer, engine } = zstdDecompressSync(bytes.subarray(at), { info: true })
    frames.push(buffer)
    at += engine.bytesWritten
  }
  return Buffer.concat(frames)
}

/** The files under `folder` that hold `text`, compressed or not. */
export async function filesHolding(folder, text) {
  const holding = []
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue
    const path = join(entry.parentPath, entry.name)
    const bytes = await readFile(path)
    if ((path.endsWith('.zstd') ? unpackFrames(bytes) : bytes).includes(text)) holding.push(path)
  }
  return holding
}
