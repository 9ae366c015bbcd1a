// Plain JavaScript, because an install from git runs it on whatever Node the user has.
import { cp, readFile, rm, writeFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { join, relative, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { gunzipSync, gzipSync } from 'node:zlib'
import { build } from 'esbuild'
import enginePatches from '../src/formats/pdf/engine-patches.json' with { type: 'json' }
import { thirdPartyNotices } from './notices.js'

const root = fileURLToPath(new URL('..', import.meta.url))
const common = { absWorkingDir: root, bundle: true, minify: true, metafile: true, legalComments: 'none' }

const PATCHES = [
  // Importing undici would replace the global dispatcher that the host's own `fetch` uses.
  { file: /undici[\\/]lib[\\/]global\.js$/, from: 'Symbol.for(', to: 'Symbol(' },
  // pdf.js loads a native canvas wherever it finds one. Reading text needs none.
  { file: /legacy[\\/]build[\\/]pdf\.mjs$/, from: 'require("@napi-rs/canvas")', to: 'undefined' },
  // Node has this method, and asking for it loads the whole of `fetch`.
  { file: /legacy[\\/]build[\\/]pdf\.mjs$/, from: 'typeof Response.prototype.bytes !== "function"', to: 'false' },
  // Tesseract looks for its own folder, which a module does not have. It is handed its files.
  { file: /tesseract-core-relaxedsimd-lstm\.js$/, from: '__dirname', to: '""' },
  ...enginePatches.map(({ from, to }) => ({ file: /legacy[\\/]build[\\/]pdf\.worker\.mjs$/, from, to })),
]

const exported = (name) => relative(root, createRequire(import.meta.url).resolve(name)).replaceAll('\\', '/')

const ASSETS = {
  cmaps: 'node_modules/pdfjs-dist/cmaps',
  'office.wasm': 'node_modules/@firecrawl/anydoc-wasm/anydoc_wasm_bg.wasm',
  'sqlite.wasm': exported('@sqlite.org/sqlite-wasm/sqlite3.wasm'),
  'ocr/tesseract.wasm': 'node_modules/tesseract.js-core/tesseract-core-relaxedsimd-lstm.wasm',
  'ocr/pdfium.wasm': 'node_modules/@hyzyla/pdfium/dist/pdfium.wasm',
  'ocr/eng.gz': 'node_modules/@tesseract.js-data/eng/4.0.0_best_int/eng.traineddata.gz',
  'ocr/chi_sim.gz': 'node_modules/@tesseract.js-data/chi_sim/4.0.0_best_int/chi_sim.traineddata.gz',
}

/** These only put accents on words, which they do without their word lists, at three fifths of the size. */
const ACCENT_MODELS = Object.fromEntries(
  ['deu', 'fra', 'por'].map((code) => [
    `ocr/${code}.gz`,
    exported(`@tesseract.js-data/${code}/4.0.0_best_int/${code}.traineddata.gz`),
  ]),
)
const WORD_LIST_PART = 19

/** A model starts with the count of its parts and the place of each. A blanked part packs to nothing. */
function withoutWordList(packed) {
  const model = gunzipSync(packed)
  const placeOf = (part) => Number(model.readBigInt64LE(4 + 8 * part))
  return gzipSync(model.fill(0, placeOf(WORD_LIST_PART), placeOf(WORD_LIST_PART + 1)))
}

const patching = (patches) => ({
  name: 'patches',
  setup(bundler) {
    // The source patches the worker of pdf.js as it loads. The bundle holds it ready patched.
    bundler.onLoad({ filter: /pdf[\\/]load-engine\.ts$/ }, () => ({
      contents: "import 'pdfjs-dist/legacy/build/pdf.worker.mjs'",
    }))
    for (const { file } of patches) {
      bundler.onLoad({ filter: file }, async ({ path }) => {
        let contents = await readFile(path, 'utf8')
        for (const { from, to } of patches.filter((patch) => patch.file.test(path))) {
          if (!contents.includes(from)) throw new Error(`${path} no longer contains ${from}. Review the patch.`)
          contents = contents.replaceAll(from, to)
        }
        return { contents }
      })
    }
  },
})

/** chardetng imports its WebAssembly as a module, which Node can do and the bundler cannot. */
const inliningDetector = {
  name: 'chardetng',
  setup(bundler) {
    bundler.onLoad({ filter: /chardetng_wasm_bg\.wasm$/ }, async ({ path }) => {
      const bytes = await readFile(path)
      const names = WebAssembly.Module.exports(new WebAssembly.Module(bytes)).map(({ name }) => name)
      return {
        contents: `import { __wbindgen_throw } from './chardetng_wasm_bg.js'
          const compiled = new WebAssembly.Module(Buffer.from('${bytes.toString('base64')}', 'base64'))
          const imports = { './chardetng_wasm_bg.js': { __wbindgen_throw } }
          export const { ${names} } = new WebAssembly.Instance(compiled, imports).exports`,
      }
    })
  },
}

/**
 * The bundler makes a chunk for each set of entries that share code, and Node spends time on each file that it loads.
 * Where everything that is imported on demand also imports what index.ts does, the plugin loads from one chunk.
 */
const oneChunkAtLoad = {
  name: 'one-chunk-at-load',
  async setup(bundler) {
    const options = { ...common, entryPoints: ['index.ts'], format: 'esm', external: ['*'], write: false }
    const { imports } = (await build(options)).metafile.inputs['index.ts']
    const atLoad = imports.map(({ path }) => path).filter((path) => path.startsWith('./src/'))
    bundler.onResolve({ filter: /^\..*\.ts$/ }, ({ kind, path, resolveDir }) =>
      kind === 'dynamic-import'
        ? { path: relative(root, resolve(resolveDir, path)).replaceAll('\\', '/'), namespace: 'on-demand' }
        : undefined,
    )
    bundler.onLoad({ filter: /./, namespace: 'on-demand' }, ({ path }) => ({
      contents: [...atLoad.map((each) => `import '${each}'`), `export * from './${path}'`].join('\n'),
      resolveDir: root,
    }))
  },
}

/** The bundler calls a patch only for a file that it loads, so one whose file has moved would pass unnoticed. */
function requireApplied(patches, inputs) {
  const missed = patches.find(({ file }) => !inputs.some((path) => file.test(path)))
  if (missed) throw new Error(`No bundled file matches ${missed.file}. Review the patch.`)
}

const buildForNode = (name, outdir, patches) =>
  build({
    ...common,
    entryPoints: [`${name}.ts`],
    outdir,
    chunkNames: `${name}/[name]-[hash]`,
    platform: 'node',
    format: 'esm',
    target: 'node22',
    splitting: true,
    plugins: [patching(patches), inliningDetector, ...(name === 'index' ? [oneChunkAtLoad] : [])],
    banner: {
      js: "import{createRequire as __requireFor}from'node:module';const require=__requireFor(import.meta.url);",
    },
  })

/** DSH loads a classic script that hands it a factory, and supplies React through that factory's `require`. */
const buildClient = (outdir) =>
  build({
    ...common,
    entryPoints: ['client.ts'],
    outdir,
    format: 'iife',
    globalName: 'plugin',
    target: 'es2022',
    jsx: 'automatic',
    loader: { '.css': 'text' },
    external: ['react', 'react/jsx-runtime'],
    banner: { js: "window.__ModuleLoader__.load({id:'dsh-squeeze',factory(require){" },
    footer: { js: 'return plugin}})' },
  })

/** Everything is bundled: DSH installs no dependencies for a linked folder. */
export async function buildInto(outdir, patches = PATCHES) {
  await rm(outdir, { recursive: true, force: true })
  const builds = await Promise.all([
    buildForNode('index', outdir, patches),
    buildForNode('worker', outdir, patches),
    buildClient(outdir),
  ])
  const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs))
  requireApplied(patches, inputs)
  for (const [name, path] of Object.entries(ASSETS)) await cp(join(root, path), join(outdir, name), { recursive: true })
  for (const [name, path] of Object.entries(ACCENT_MODELS))
    await writeFile(join(outdir, name), withoutWordList(await readFile(join(root, path))))
  await writeFile(
    join(outdir, 'THIRD-PARTY-LICENSES.txt'),
    await thirdPartyNotices(root, inputs, Object.values({ ...ASSETS, ...ACCENT_MODELS })),
  )
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildInto(join(root, 'dist'))
