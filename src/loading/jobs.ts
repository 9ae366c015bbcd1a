import { type Excerpt, type ExcerptRequest, takeExcerpt } from '../documents/excerpt.ts'
import { takeExcerpts } from '../documents/excerpts.ts'
import { DocumentFailure, type DocumentProblem } from '../documents/problems.ts'
import { type Measure, measureSource, type Source } from '../documents/source.ts'
import type { Assets, Options } from '../formats/format.ts'
import type { Recogniser, ScannedPage } from '../formats/ocr/recognise.ts'
import { packPages } from '../formats/paged/paged.ts'
import type { PageRange } from '../formats/pdf/convert-pdf.ts'
import type { Assembled, AssemblyRequest } from './assemble-entry.ts'
import type { Entry, Unfinished, Wanted } from './unpack.ts'

export interface ConversionRequest extends Pick<Options, 'pages' | 'links'> {
  /** Small files travel together, since a job costs more than one of them does. */
  inputs: Wanted[]
}

export type LoadingJobs = {
  convert(request: ConversionRequest & Omit<Options, 'assets'>): Promise<(Entry | Unfinished)[][]>
  readRange(range: PageRange, onPage: () => void): Promise<Uint8Array>
  recognise(page: ScannedPage): Promise<Uint8Array>
  assemble(request: AssemblyRequest): Promise<Assembled>
  measure(sources: Source[]): (Measure | { problem: DocumentProblem })[]
  excerpt(request: ExcerptRequest): Excerpt
  excerpts: typeof takeExcerpts
}

/** A process starts the engine for its first scanned page, and keeps it for the next. */
function recognitionJob(assets: Assets): LoadingJobs['recognise'] {
  let recognise: Recogniser | undefined
  return async (page) => {
    recognise ??= await (await import('../formats/ocr/recognise.ts')).startRecogniser(assets)
    return packPages([await recognise(page)])
  }
}

export const loadingJobs = (assets: Assets): LoadingJobs => ({
  async convert({ inputs, ...options }) {
    const { unpack } = await import('./unpack.ts')
    const entries: (Entry | Unfinished)[][] = []
    for (const input of inputs) entries.push(await unpack(input, { ...options, assets }))
    return entries
  },
  readRange: async (range, onPage) => (await import('../formats/pdf/convert-pdf.ts')).readRange(range, assets, onPage),
  recognise: recognitionJob(assets),
  assemble: async (request) => (await import('./assemble-entry.ts')).assembleEntry(request),
  measure: (sources) =>
    sources.map((source) => {
      try {
        return measureSource(source)
      } catch (error) {
        if (error instanceof DocumentFailure) return { problem: error.problem }
        throw error
      }
    }),
  excerpt: takeExcerpt,
  excerpts: takeExcerpts,
})
