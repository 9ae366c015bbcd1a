import { sum } from '../common/text.ts'
import type { PackedDocument } from '../documents/document.ts'
import type { Measure, Source } from '../documents/source.ts'
import { addSizes, NO_SIZE, type Size } from '../models/size.ts'
import type { Settings } from '../settings/fields.ts'
import { type LeftOut, ToolFailure } from '../tools/problems.ts'
import type { SqueezeRequest } from '../tools/squeeze-request.ts'
import type { Toolkit } from '../tools/toolkit.ts'
import { type Loaded, orLeftOut } from './load.ts'

/** What a call has to show a helper, and what it has not. */
export interface Material {
  sources: Source[]
  leftOut: LeftOut[]
  chars: number
  size: Size
}

const lastMeasures = new WeakMap<PackedDocument, { key: string; measure: Measure }>()

/** A short page is often a consent wall or an error. A short PDF or spreadsheet is just short. */
export function isShortPage({ fromWeb, document }: Loaded, { minPageChars }: Settings): boolean {
  return fromWeb && (document.format === 'HTML' || document.format === 'text') && document.chars < minPageChars
}

export async function gatherMaterial(
  { workers }: Toolkit,
  loaded: (Loaded | LeftOut)[],
  { filter }: SqueezeRequest,
  settings: Settings,
  signal: AbortSignal,
): Promise<Material> {
  const measured: { source: Source; chars: number; size: Size }[] = []
  const leftOut: LeftOut[] = []
  for (const each of loaded) {
    if ('problem' in each) {
      leftOut.push(each)
      continue
    }
    const { label, document } = each
    const source = { label, document, filter }
    const measure = isShortPage(each, settings)
      ? ({ label, problem: { code: 'short-page', chars: document.chars, minChars: settings.minPageChars } } as const)
      : await orLeftOut(label, signal, () => measureOnce(workers, source, signal))
    if ('problem' in measure) leftOut.push(measure)
    else measured.push({ source, ...measure })
  }
  if (measured.length === 0) throw new ToolFailure({ code: 'nothing-to-read', leftOut })
  return {
    sources: measured.map(({ source }) => source),
    leftOut,
    chars: sum(measured.map(({ chars }) => chars)),
    size: measured.map(({ size }) => size).reduce(addSizes, NO_SIZE),
  }
}

/** A follow-up question on a long document would spend a third of its time measuring it again. */
async function measureOnce(workers: Toolkit['workers'], source: Source, signal: AbortSignal): Promise<Measure> {
  const key = JSON.stringify([source.label, source.filter])
  const last = lastMeasures.get(source.document)
  if (last?.key === key) return last.measure
  const measure = await workers.run('measure', source, signal)
  lastMeasures.set(source.document, { key, measure })
  return measure
}
