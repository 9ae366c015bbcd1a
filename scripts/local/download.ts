import { createWriteStream } from 'node:fs'
import { pipeline } from 'node:stream/promises'
import { messageOf } from '../../src/common/text.ts'

const MEGABYTE = 1_000_000
const PROGRESS_STEP_BYTES = 100 * MEGABYTE

export async function download(url: string, path: string): Promise<void> {
  try {
    const response = await fetch(url)
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`)
    const total = Math.round(Number(response.headers.get('content-length')) / MEGABYTE) || '?'
    const withProgress = async function* (chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
      let received = 0
      let nextReport = PROGRESS_STEP_BYTES
      for await (const chunk of chunks) {
        received += chunk.length
        if (received >= nextReport) {
          console.error(`  ${nextReport / MEGABYTE} of ${total} MB`)
          nextReport += PROGRESS_STEP_BYTES
        }
        yield chunk
      }
    }
    await pipeline(withProgress(response.body), createWriteStream(path))
  } catch (error) {
    throw new Error(`Could not download ${url}: ${messageOf(error)}. Check the name and the connection, and try again.`)
  }
}
