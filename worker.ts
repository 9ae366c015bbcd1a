import { fileURLToPath } from 'node:url'
import { savingsJobs } from './src/documents/new-in-sources.ts'
import { type LoadingJobs, loadingJobs } from './src/loading/jobs.ts'
import { type ChangeJobs, changeJobs } from './src/reading/changes/jobs.ts'
import { type ReadingJobs, readingJobs } from './src/reading/jobs.ts'
import { type TableJobs, tableJobs } from './src/tables/jobs.ts'
import { trimmingJobs } from './src/trimming/jobs.ts'
import { serveJobs } from './src/workers/serve.ts'

export type Jobs = LoadingJobs & ReadingJobs & ChangeJobs & TableJobs & typeof trimmingJobs & typeof savingsJobs

const beside = (path: string): string => fileURLToPath(new URL(path, import.meta.url))
const assets = {
  cMapDirectory: `${beside('cmaps')}/`,
  officeWasmPath: beside('office.wasm'),
  sqliteWasmPath: beside('sqlite.wasm'),
  ocr: {
    tesseract: beside('ocr/tesseract.wasm'),
    pdfium: beside('ocr/pdfium.wasm'),
    english: beside('ocr/eng.gz'),
    chinese: beside('ocr/chi_sim.gz'),
    german: beside('ocr/deu.gz'),
    french: beside('ocr/fra.gz'),
    portuguese: beside('ocr/por.gz'),
  },
}

serveJobs(import.meta.url, {
  ...loadingJobs(assets),
  ...readingJobs,
  ...changeJobs,
  ...tableJobs(assets),
  ...trimmingJobs,
  ...savingsJobs,
} satisfies Jobs)
