import { MAX_FILES, MAX_TEXT_BYTES } from '../common/input.ts'
import type { PackedDocument } from '../documents/document.ts'
import { type Excerpt, type ExcerptRequest, takeExcerpt } from '../documents/excerpt.ts'
import { takeExcerpts } from '../documents/excerpts.ts'
import { DocumentFailure, type DocumentProblem } from '../documents/problems.ts'
import { type Measure, measureSource, type Source } from '../documents/source.ts'
import type { Assets, Options } from '../formats/format.ts'
import type { Recogniser, ScannedPage } from '../formats/ocr/recognise.ts'
import { packPages } from '../formats/paged/paged.ts'
import type { PageRange } from '../formats/pdf/convert-pdf.ts'
import type { OnPlace } from '../workers/protocol.ts'
import type { Assembled, AssemblyRequest } from './assemble-entry.ts'
import type { Illustration } from './illustrated.ts'
import type { Sifted, SiftRequest } from './sift.ts'
import type { Entry, Postponed, Unfinished, Wanted } from './unpack.ts'
import type { Room } from './unpack-budget.ts'

export interface ConversionRequest extends Pick<Options, 'pages' | 'links'> {
  /** Small files travel together, since a job costs more than one of them does. */
  inputs: Wanted[]
  /** For all the inputs together. */
  room?: Room
}

export type LoadingJobs = {
  convert(
    request: ConversionRequest & Omit<Options, 'assets'>,
    onStep?: () => void,
    onPlace?: OnPlace,
  ): Promise<(Entry | Unfinished | Postponed)[][]>
  readRange(range: PageRange, onPage: () => void): Promise<Uint8Array>
  recognise(page: ScannedPage): Promise<Uint8Array>
  readPicture(picture: { bytes: Uint8Array; part: string }): Promise<Uint8Array>
  illustrate(request: Illustration): Promise<PackedDocument | undefined>
  assemble(request: AssemblyRequest): Promise<Assembled>
  sift(request: SiftRequest): Promise<Sifted[]>
  measure(sources: Source[]): (Measure | { problem: DocumentProblem })[]
  excerpt(request: ExcerptRequest): Excerpt
  excerpts: typeof takeExcerpts
}

const UNMEASURED: Postponed = { path: '', needs: { bytes: 0, files: 0, textBytes: 0 } }

/** A process starts the engine for its first scanned page, and keeps it for the next. */
function recognitionJobs(assets: Assets): Pick<LoadingJobs, 'recognise' | 'readPicture'> {
  let recognise: Recogniser | undefined
  const read: LoadingJobs['recognise'] = async (page) => {
    recognise ??= await (await import('../formats/ocr/recognise.ts')).startRecogniser(assets)
    return packPages([await recognise(page)])
  }
  return {
    recognise: read,
    readPicture: async (picture) => (await import('./illustrated.ts')).readPicture(picture, assets, read),
  }
}

export const loadingJobs = (assets: Assets): LoadingJobs => ({
  async convert({ inputs, room, ...options }, _onStep, onPlace) {
    const { unpack } = await import('./unpack.ts')
    const entries: (Entry | Unfinished | Postponed)[][] = []
    const left = room && { ...room }
    const waiting = { files: 0, textBytes: 0 }
    for (const input of inputs) {
      // What waits already is enough for the source to be refused, so the rest is not even measured.
      const isPastLimit = waiting.files > MAX_FILES || waiting.textBytes > MAX_TEXT_BYTES
      const held = isPastLimit ? [UNMEASURED] : await unpack(input, { ...options, assets }, left, onPlace)
      const needs = held.find((entry) => 'needs' in entry)?.needs
      waiting.files += needs?.files ?? 0
      waiting.textBytes += needs?.textBytes ?? 0
      entries.push(held)
    }
    return entries
  },
  readRange: async (range, onPage) => (await import('../formats/pdf/convert-pdf.ts')).readRange(range, assets, onPage),
  ...recognitionJobs(assets),
  illustrate: async (request) => (await import('./illustrated.ts')).illustrate(request, assets),
  assemble: async (request) => (await import('./assemble-entry.ts')).assembleEntry(request),
  sift: async (request) => (await import('./sift.ts')).sift(request),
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
