import { type PackedDocument, packDocument } from '../documents/document.ts'
import { render } from '../documents/render.ts'
import type { Source } from '../documents/source.ts'

/** Material that we made from the sources, such as a query's result. It is read and checked like any other. */
export const derivedSource = (label: string, document: PackedDocument): Source => ({
  label,
  document,
  filter: {},
  isDerived: true,
})

/** For a short text only, since this runs in the host's process. */
export const derivedText = (label: string, text: string): Source =>
  derivedSource(label, packDocument(render({ format: label, blocks: [{ kind: 'verbatim', text }] }, { links: false })))
