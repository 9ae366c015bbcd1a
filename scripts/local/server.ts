import type { ChildProcess } from 'node:child_process'
import { createServer } from 'node:http'
import { listenOnLoopback } from '../dsh/loopback.ts'

export async function freeOrigin(): Promise<string> {
  const { origin, close } = await listenOnLoopback(createServer())
  await close()
  return origin
}

/** Waits until the server logs `readyWords`, and gives a reader of all that it has logged. */
export function untilReady(server: ChildProcess, name: string, readyWords: string): Promise<() => string> {
  let log = ''
  return new Promise((resolve, reject) => {
    server.stderr?.setEncoding('utf8').on('data', (chunk: string) => {
      log += chunk
      if (log.includes(readyWords)) resolve(() => log)
    })
    server.on('error', reject).on('exit', () => reject(new Error(`${name} ended as it started:\n${log}`)))
  })
}
