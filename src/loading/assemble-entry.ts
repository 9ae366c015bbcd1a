import type { PackedDocument } from '../documents/document.ts'
import { render } from '../documents/render.ts'
import { assemble, emptinessOf } from '../formats/paged/assemble.ts'
import { type Paged, unpackPages } from '../formats/paged/paged.ts'
import type { Entry } from './unpack.ts'
import { withholdSecrets } from './withhold.ts'

export type AssemblyRequest = Pick<Paged, 'kind' | 'count' | 'packs'> & { isNamed: boolean }

export interface Assembled {
  outcome: { document: PackedDocument } | { problem: Extract<Entry, { problem: unknown }>['problem'] }
  /** The pages that wait for OCR. */
  scanned: number[]
}

export async function assembleEntry({ kind, count, packs, isNamed }: AssemblyRequest): Promise<Assembled> {
  const pages = unpackPages(packs)
  const scanned = pages.filter(({ gap }) => gap === 'picture').map(({ number }) => number)
  const problem = emptinessOf(kind, pages)
  if (problem) return { outcome: { problem }, scanned }
  const document = render(assemble(kind, count, pages), { links: pages.some(({ showsLinks }) => showsLinks) })
  const outcome = await withholdSecrets(document, isNamed)
  return { outcome, scanned: 'document' in outcome ? scanned : [] }
}
