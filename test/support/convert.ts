import { packDocument, unpackDocument } from '../../src/documents/document.ts'
import { DocumentFailure } from '../../src/documents/problems.ts'
import { render } from '../../src/documents/render.ts'
import { unpack } from '../../src/loading/unpack.ts'
import { assets } from './assets.ts'

export const conversions = { onStart: undefined }

/** Each `{path, document}` or `{path, problem}` that a file holds. */
export function entriesOf(content, name, options) {
  const entries = unpackAll(content, name, options)
  conversions.onStart?.(name, entries)
  return entries
}

async function unpackAll(content, name, { pages, links = false, ...input } = {}) {
  const entries = await unpack({ bytes: Buffer.from(content), name, isNamed: true, ...input }, { pages, links, assets })
  return entries.map((entry) => (entry.document ? { ...entry, document: unpackDocument(entry.document) } : entry))
}

export async function convert(...args) {
  const [{ document, problem }] = await entriesOf(...args)
  if (problem) throw new DocumentFailure(problem)
  return document
}

export const textOf = async (...args) => (await convert(...args)).text

export const problemOf = (promise) =>
  promise.then(
    () => 'no problem',
    (error) => error.problem ?? error,
  )

export const documentOf = (format, text, facts = {}) => ({
  ...render({ format, blocks: [{ kind: 'verbatim', text }] }, { links: false }),
  ...facts,
})

export const sourceOf = (text, facts = {}) => ({
  label: 'source',
  document: packDocument(documentOf('text', text, { isVerbatim: true, ...facts })),
  filter: {},
})
