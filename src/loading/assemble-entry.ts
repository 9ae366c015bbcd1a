import { type PackedDocument, packDocument } from '../documents/document.ts'
import { assemble, emptinessOf } from '../formats/paged/assemble.ts'
import { type Paged, unpackPages } from '../formats/paged/paged.ts'
import { holdsPrivateKey } from '../sources/exclusions.ts'
import type { Entry } from './unpack.ts'

export type AssemblyRequest = Pick<Paged, 'kind' | 'count' | 'packs'> & { isNamed: boolean }

export interface Assembled {
  outcome: { document: PackedDocument } | { problem: Extract<Entry, { problem: unknown }>['problem'] }
  /** The pages that wait for OCR. */
  scanned: number[]
}

export function assembleEntry({ kind, count, packs, isNamed }: AssemblyRequest): Assembled {
  const pages = unpackPages(packs)
  const scanned = pages.filter(({ gap }) => gap === 'picture').map(({ number }) => number)
  const problem = emptinessOf(kind, pages)
  if (problem) return { outcome: { problem }, scanned }
  const document = assemble(kind, count, pages)
  if (!isNamed && holdsPrivateKey(document.text))
    return { outcome: { problem: { code: 'excluded', why: 'secret' } }, scanned: [] }
  return { outcome: { document: packDocument(document) }, scanned }
}
