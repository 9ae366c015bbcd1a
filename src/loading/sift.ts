import { type PackedDocument, unpackText } from '../documents/document.ts'
import { DocumentFailure, type DocumentProblem } from '../documents/problems.ts'
import { type Find, select } from '../documents/selection.ts'
import { DocumentView } from '../documents/view.ts'
import { comparable, type Term, termsOf } from '../reading/ranking/terms.ts'
import { reachCutText } from '../reading/reach.ts'

export type Sought = { find: Find } | { search: string[] }

export interface SiftRequest {
  sought: Sought
  files: { label: string; document: PackedDocument }[]
}

/** `terms` are those of a search that the file holds. */
export type Sifted = { terms: Pick<Term, 'text' | 'weight'>[] } | { problem: DocumentProblem }

/** Whether each file holds anything of what is sought. */
export function sift({ sought, files: given }: SiftRequest): Sifted[] {
  const filter = 'find' in sought ? sought : {}
  const search = 'search' in sought ? sought.search : undefined
  const widened = reachCutText({ sources: given.map(({ document }) => ({ document, filter })), search })
  const files = given.map((file, index) => ({ ...file, document: widened[index] ?? file.document }))
  if ('find' in sought) return files.map(({ document }) => siftByFind(document, sought.find))
  const wanted = termsOf({ question: '', search: sought.search })
  // `comparable` is slow, and only cuts a Latin word short, so most files are ruled out without it.
  const stems = wanted.map(({ text }) => text.split(' ').find((word) => /^[a-z\d]+$/.test(word)) ?? '')
  return files.map(({ label, document }): Sifted => {
    const text = `${label}\n${unpackText(document.utf8)}`
    const lower = text.normalize('NFKC').toLowerCase()
    const words = stems.some((stem) => lower.includes(stem)) ? comparable(text) : ''
    const terms = wanted.filter((term) => words.includes(term.text))
    if (terms.length > 0) return { terms }
    const gaps = document.gaps.length > 0 ? document.gaps : undefined
    return { problem: { code: 'no-match', find: sought.search, gaps, pictures: document.pictures } }
  })
}

function siftByFind(document: PackedDocument, find: Find): Sifted {
  try {
    select(DocumentView.unpack(document), { find }, 0)
    return { terms: [] }
  } catch (error) {
    if (error instanceof DocumentFailure) return { problem: error.problem }
    throw error
  }
}
