import { type Document, type PackedDocument, packDocument } from '../documents/document.ts'
import { maskCredentials } from '../sources/credentials.ts'
import { holdsPrivateKey } from '../sources/exclusions.ts'

export type Sendable = { document: PackedDocument } | { problem: { code: 'excluded'; why: 'secret' } }

/** A document that the call named goes as it is. Any other stays out if it holds a key, and loses its credentials. */
export async function withholdSecrets(document: Document, isNamed: boolean): Promise<Sendable> {
  if (isNamed) return { document: packDocument(document) }
  if (holdsPrivateKey(document.text)) return { problem: { code: 'excluded', why: 'secret' } }
  const { text, count } = await maskCredentials(document.text)
  // Titles repeat the text, so they add nothing to the count. Masking keeps lengths, so one pass serves them all.
  const joined = document.sections.map(({ title = '' }) => title).join('\n')
  const titles = joined ? await maskCredentials(joined) : { text: '' }
  let start = 0
  const sections = document.sections.map((section) => {
    const title = titles.text.slice(start, start + (section.title?.length ?? 0))
    start += title.length + 1
    return title ? { ...section, title } : section
  })
  return { document: packDocument({ ...document, text, sections, ...(count > 0 && { masked: count }) }) }
}
