import type { PackedDocument } from '../documents/document.ts'
import { render } from '../documents/render.ts'
import { assemble, emptinessOf } from '../formats/paged/assemble.ts'
import { type Paged, unpackPages } from '../formats/paged/paged.ts'
import { type WaitingPicture, waitingPictures } from '../formats/paged/pictures.ts'
import type { Entry } from './unpack.ts'
import { withholdSecrets } from './withhold.ts'

export type AssemblyRequest = Pick<Paged, 'kind' | 'count' | 'packs'> & {
  isNamed: boolean
  /** What OCR made of pictures among the text, each packed as a page. */
  seen?: { number: number; index: number; pack: Uint8Array }[]
}

export interface Assembled {
  outcome: { document: PackedDocument } | { problem: Extract<Entry, { problem: unknown }>['problem'] }
  /** The pages that wait for OCR. */
  scanned: number[]
  pictures: WaitingPicture[]
}

export async function assembleEntry({ kind, count, packs, isNamed, seen = [] }: AssemblyRequest): Promise<Assembled> {
  const pages = unpackPages(packs)
  for (const { number, index, pack } of seen) {
    const picture = pages.find((page) => page.number === number)?.pictures?.[index]
    if (picture) picture.seen = unpackPages([pack])[0]
  }
  const pictures = waitingPictures(pages)
  const scanned = pages.filter(({ gap }) => gap === 'picture').map(({ number }) => number)
  const problem = emptinessOf(kind, pages)
  if (problem) return { outcome: { problem }, scanned, pictures }
  const document = render(assemble(kind, count, pages), { links: pages.some(({ showsLinks }) => showsLinks) })
  const outcome = await withholdSecrets(document, isNamed)
  return 'document' in outcome ? { outcome, scanned, pictures } : { outcome, scanned: [], pictures: [] }
}
