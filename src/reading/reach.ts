import { asksForCutText, withCutText } from '../documents/cut-text.ts'
import { type Document, type PackedDocument, packDocument, unpackDocument } from '../documents/document.ts'
import type { Source } from '../documents/source.ts'
import { comparable, termsOf } from './ranking/terms.ts'

export interface ReachRequest {
  sources: Pick<Source, 'document' | 'filter'>[]
  search?: string[]
}

/** Each page with the text that was cut from it, where the call looks for something in that text. */
export const reachCutText = ({ sources, search }: ReachRequest): (PackedDocument | undefined)[] =>
  sources.map(({ document: packed, filter }) => {
    if (!packed.hasCutText) return undefined
    const document = unpackDocument(packed)
    const isWanted = asksForCutText(document, filter) || (search && !filter.lines && isOnlyInCutText(document, search))
    return isWanted ? packDocument(withCutText(document)) : undefined
  })

/** Menus repeat a page's topics, so a term that the content has too is no reason to read them. */
function isOnlyInCutText({ text, cutText = '' }: Document, search: string[]): boolean {
  const cut = comparable(cutText)
  const found = termsOf({ question: '', search }).filter((term) => cut.includes(term.text))
  const content = found.length > 0 ? comparable(text) : ''
  return found.some((term) => !content.includes(term.text))
}
