import { fileURLToPath } from 'node:url'

const inPackages = (path) => fileURLToPath(new URL(`../../node_modules/${path}`, import.meta.url))

export const assets = {
  cMapDirectory: `${inPackages('pdfjs-dist/cmaps')}/`,
  officeWasmPath: inPackages('@firecrawl/anydoc-wasm/anydoc_wasm_bg.wasm'),
}
