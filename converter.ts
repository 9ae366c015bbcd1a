import { fileURLToPath } from 'node:url'
import { serveJobs } from './src/converter/serve.ts'
import { type DocumentJobs, documentJobs } from './src/documents/jobs.ts'
import { type ReadingJobs, readingJobs } from './src/reading/jobs.ts'
import { trimmingJobs } from './src/trimming/receipt.ts'

export type Jobs = DocumentJobs & ReadingJobs & typeof trimmingJobs

const beside = (path: string): string => fileURLToPath(new URL(path, import.meta.url))
const assets = { cMapDirectory: `${beside('cmaps')}/`, officeWasmPath: beside('office.wasm') }

serveJobs(import.meta.url, { ...documentJobs(assets), ...readingJobs, ...trimmingJobs } satisfies Jobs)
