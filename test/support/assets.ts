import { createRequire } from 'node:module'
import { fileURLToPath } from 'node:url'

const inPackages = (path) => fileURLToPath(new URL(`../../node_modules/${path}`, import.meta.url))
const modelOf = (code) =>
  createRequire(import.meta.url).resolve(`@tesseract.js-data/${code}/4.0.0_best_int/${code}.traineddata.gz`)

export const assets = {
  cMapDirectory: `${inPackages('pdfjs-dist/cmaps')}/`,
  officeWasmPath: inPackages('@firecrawl/anydoc-wasm/anydoc_wasm_bg.wasm'),
  sqliteWasmPath: createRequire(import.meta.url).resolve('@sqlite.org/sqlite-wasm/sqlite3.wasm'),
  ocr: {
    tesseract: inPackages('tesseract.js-core/tesseract-core-relaxedsimd-lstm.wasm'),
    pdfium: inPackages('@hyzyla/pdfium/dist/pdfium.wasm'),
    english: inPackages('@tesseract.js-data/eng/4.0.0_best_int/eng.traineddata.gz'),
    chinese: inPackages('@tesseract.js-data/chi_sim/4.0.0_best_int/chi_sim.traineddata.gz'),
    german: modelOf('deu'),
    french: modelOf('fra'),
    portuguese: modelOf('por'),
  },
}
