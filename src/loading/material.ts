import { sum } from '../common/text.ts'
import type { Filter } from '../documents/selection.ts'
import { isWhole, type Measure, type Source } from '../documents/source.ts'
import { addSizes, NO_SIZE, type Size } from '../models/size.ts'
import type { reachCutText } from '../reading/reach.ts'
import type { Settings } from '../settings/fields.ts'
import type { JobRunner } from '../workers/protocol.ts'
import { type FileTally, isLoss, tallyFiles } from './file-tally.ts'
import type { LoadingJobs } from './jobs.ts'
import { type Loaded, orLeftOut } from './load.ts'
import { type LeftOut, LoadingFailure, type LoadProblem } from './problems.ts'
import { FILES_PER_JOB } from './sieve.ts'

/** What a call has to show a helper, and what it has not. */
export interface Material {
  sources: Source[]
  /** Of the sources that the call named. */
  leftOut: LeftOut[]
  files?: FileTally
  chars: number
  size: Size
  /** How many lines `find` matched, in all sources. */
  foundLines?: number
  /** Whether some pages or files of what the call named could not be read. */
  hasLoss: boolean
}

type Workers = JobRunner<LoadingJobs & { reachCutText: typeof reachCutText }>
type Measured = Measure & { source: Source }

/** A short page is often a consent wall or an error. A short PDF or spreadsheet is just short. */
export function shortPageOf(
  { fromWeb, documents, skipped }: Loaded,
  { minPageChars }: Pick<Settings, 'minPageChars'>,
): Source['document'] | undefined {
  const document = fromWeb && !skipped ? documents[0]?.document : undefined
  return document?.mayBeErrorPage && document.chars < minPageChars ? document : undefined
}

/** A page may be short only because of what was cut from it, so a call that looks there gets that back first. */
export async function reachIntoShortPages(
  workers: Workers,
  loaded: (Loaded | LeftOut)[],
  { filter, search }: { filter: Filter; search?: string[] },
  settings: Pick<Settings, 'minPageChars'>,
  signal: AbortSignal,
): Promise<(Loaded | LeftOut)[]> {
  const reach = async (each: Loaded | LeftOut): Promise<Loaded | LeftOut> => {
    if ('problem' in each || !shortPageOf(each, settings)?.hasCutText) return each
    const sources = each.documents.map(({ document }) => ({ document, filter }))
    const widened = await workers.run('reachCutText', { sources, search }, signal)
    return {
      ...each,
      documents: each.documents.map((page, at) => ({ ...page, document: widened[at] ?? page.document })),
    }
  }
  return filter.find === undefined && !search ? loaded : Promise.all(loaded.map(reach))
}

/** Applies the call's filter to what was loaded, and sizes what is left. */
export async function gatherMaterial(
  workers: Workers,
  loaded: (Loaded | LeftOut)[],
  { filter, search }: { filter: Filter; search?: string[] },
  settings: Pick<Settings, 'minPageChars'>,
  signal: AbortSignal,
): Promise<Material> {
  const isSearch = filter.find !== undefined || search !== undefined
  const measured: Measured[] = []
  const leftOut: LeftOut[] = []
  const collections: { read: string[]; skipped: LeftOut[] }[] = []
  for (const each of loaded) {
    const { label } = each
    const short = 'problem' in each ? undefined : shortPageOf(each, settings)
    if (short)
      leftOut.push({ label, problem: { code: 'short-page', chars: short.chars, minChars: settings.minPageChars } })
    else if ('problem' in each) leftOut.push(each)
    else {
      const collection = each.skipped && label
      const { fromWeb, selection } = each
      const own = selection ? { selection, filter: { ...filter, lines: selection.lines ?? filter.lines } } : { filter }
      const sources = each.documents.map((document) => ({ ...document, collection, fromWeb, ...own }))
      const sized = async (): Promise<(Measured | LeftOut)[]> =>
        measure(workers, await withinReach(workers, sources, search, signal), signal)
      const outcomes = [await orLeftOut(label, signal, sized)].flat()
      const kept = outcomes.filter((outcome) => 'source' in outcome)
      const failed = outcomes.filter((outcome) => 'problem' in outcome)
      for (const outcome of kept) measured.push(outcome)
      if (kept.length === 0) leftOut.push({ label, problem: whyNothingIsLeft(failed, each.skipped) })
      else if (each.skipped)
        collections.push({ read: kept.map(({ source }) => source.label), skipped: [...each.skipped, ...failed] })
    }
  }
  if (measured.length === 0) throw new LoadingFailure({ code: 'nothing-to-read', leftOut })
  const sources = measured.map(({ source }) => source)
  const skipped = collections.flatMap((collection) => collection.skipped)
  const files = {
    ...tallyFiles(
      collections.flatMap(({ read }) => read),
      skipped,
      isSearch,
    ),
    masked: sum(sources.map(({ document }) => document.masked ?? 0)) || undefined,
    setAside: sum(loaded.map((each) => ('problem' in each ? 0 : (each.setAside ?? 0)))) || undefined,
  }
  const hasLoss =
    files.setAside !== undefined ||
    files.leftOut.some(isLoss) ||
    sources.some(({ document }) => document.gaps.length > 0) ||
    leftOut.some(({ problem }) => hidesContent(problem))
  return {
    sources,
    leftOut,
    files: collections.length > 0 ? files : undefined,
    hasLoss,
    chars: sum(measured.map(({ chars }) => chars)),
    size: measured.map(({ size }) => size).reduce(addSizes, NO_SIZE),
    foundLines: filter.find === undefined ? undefined : sum(measured.map(({ foundLines = 0 }) => foundLines)),
  }
}

function whyNothingIsLeft(failed: LeftOut[], skipped: LeftOut[] | undefined): LoadProblem {
  const { problem } = failed[0] as LeftOut
  if (!skipped || problem.code !== 'no-match') return problem
  return { code: 'no-matching-file', find: problem.find, files: tallyFiles([], [...skipped, ...failed], true) }
}

/** Whether a source that was left out has content that no search has seen. One that is missing or dead has none. */
function hidesContent(problem: LoadProblem): boolean {
  if ('files' in problem) return problem.files.leftOut.some(isLoss)
  if (problem.code === 'no-match' && problem.hiddenContent) return true
  return tallyFiles([], [{ label: '', problem }]).leftOut.some((each) => isLoss(each) && each.reason !== 'unreadable')
}

/** A page gets back the text that was cut from it, if the call looks for something there. */
async function withinReach(
  workers: Workers,
  sources: Source[],
  search: string[] | undefined,
  signal: AbortSignal,
): Promise<Source[]> {
  const pages = sources.filter((source) => source.document.hasCutText && (search || !isWhole(source)))
  const widened = new Map<Source, Source>()
  for (let start = 0; start < pages.length; start += FILES_PER_JOB) {
    const batch = pages.slice(start, start + FILES_PER_JOB)
    const documents = await workers.run('reachCutText', { sources: batch, search }, signal)
    for (const [index, page] of batch.entries())
      widened.set(page, { ...page, document: documents[index] ?? page.document })
  }
  return sources.map((source) => widened.get(source) ?? source)
}

async function measure(workers: Workers, sources: Source[], signal: AbortSignal): Promise<(Measured | LeftOut)[]> {
  const measures: ReturnType<LoadingJobs['measure']> = sources.every(isWhole)
    ? sources.map(({ document: { chars, tokens } }) => ({ chars, size: { chars, tokens } }))
    : []
  while (measures.length < sources.length) {
    const batch = sources.slice(measures.length, measures.length + FILES_PER_JOB)
    measures.push(...(await workers.run('measure', batch, signal)))
  }
  return measures.map((outcome, index) => {
    const source = sources[index] as Source
    return 'problem' in outcome ? { label: source.label, ...outcome } : { source, ...outcome }
  })
}
