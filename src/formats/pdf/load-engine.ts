// Loads the worker of pdf.js into this thread, patched. The build patches it beforehand and leaves this file out.
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { pathToFileURL } from 'node:url'
import { runInThisContext } from 'node:vm'
import patches from './engine-patches.json' with { type: 'json' }

const path = createRequire(import.meta.url).resolve('pdfjs-dist/legacy/build/pdf.worker.mjs')
let source = readFileSync(path, 'utf8').replaceAll('import.meta.url', JSON.stringify(pathToFileURL(path).href))
for (const { from, to } of patches) {
  if (!source.includes(from)) throw new Error(`${path} no longer contains ${from}. Review the patch.`)
  source = source.replaceAll(from, to)
}
runInThisContext(`(() => {'use strict';${source}\n})()`, { filename: path })
