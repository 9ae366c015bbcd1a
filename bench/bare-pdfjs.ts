import { once } from 'node:events'
import { isMainThread, parentPort, Worker } from 'node:worker_threads'
import { assets } from '../test/support/assets.ts'

/** In a thread of its own, because pdf.js keeps its engine in a global, where it would find our patched one. */
export function startBarePdfJs() {
  const thread = new Worker(new URL(import.meta.url))
  return {
    async extractText(bytes) {
      thread.postMessage(bytes)
      await once(thread, 'message')
    },
    stop: () => thread.terminate(),
  }
}

if (!isMainThread) {
  const { getDocument } = await import('pdfjs-dist/legacy/build/pdf.mjs')
  parentPort.on('message', async (data) => {
    const task = getDocument({ data, cMapUrl: assets.cMapDirectory, verbosity: 0 })
    const pdf = await task.promise
    for (let page = 1; page <= pdf.numPages; page++) await (await pdf.getPage(page)).getTextContent()
    await task.destroy()
    parentPort.postMessage('done')
  })
}
