import type { Block, Note } from '@firecrawl/anydoc-wasm'
import { type Document, documentOf } from '../../../documents/document.ts'
import type { LinkOptions } from '../../links.ts'
import { textBlock } from '../blocks.ts'
import { writeOfficeText } from '../office-text.ts'
import { OfficePackage, targetsOf } from '../open-xml.ts'
import { BodyReader, type WordFile } from './body.ts'
import { chunkText } from './chunk.ts'
import { Numbering } from './numbering.ts'
import { Styles } from './styles.ts'

const MARGINS: [type: string, label: string][] = [
  ['header', 'Page header'],
  ['footer', 'Page footer'],
  ['comments', 'Comment'],
]

/** Reads a docx as Word shows it with all changes accepted. */
export async function convertWord(bytes: Uint8Array, options: LinkOptions): Promise<Document> {
  const { blocks, notes } = await readWord(bytes, options)
  const { text, ...structure } = writeOfficeText([{ blocks }], notes, options)
  return documentOf('Word', text, structure)
}

async function readWord(
  bytes: Uint8Array,
  options: LinkOptions,
  isEmbedded = false,
): Promise<{ blocks: Block[]; notes: Note[] }> {
  const parts = new OfficePackage(bytes, 'Word')
  const [main = 'word/document.xml'] = targetsOf(parts.relationships(''), 'officeDocument')
  if (!parts.has(main)) throw parts.damaged(`${main} is missing`)
  const related = parts.relationships(main)
  /** Some writers leave out the relationship to a part that has its usual name. */
  const partsOf = (type: string): string[] => [
    ...new Set([
      ...targetsOf(related, type),
      ...parts.names.filter((name) => /^word\/([a-z]+)\d*\.xml$/.exec(name)?.[1] === type),
    ]),
  ]
  const write = (blocks: Block[], notes: Note[] = []): string =>
    writeOfficeText([{ blocks }], notes, options).text.trim()

  const chunks = new Map<string, string>()
  for (const name of new Set(targetsOf(related, 'aFChunk'))) {
    const chunk = parts.read(name)
    const isWord = chunk?.[0] === 0x50 && chunk[1] === 0x4b && chunk[2] === 3
    if (!chunk || (isWord && isEmbedded)) continue
    const inner = isWord && (await readWord(chunk, options, true))
    const text = inner ? write(inner.blocks, inner.notes) : await chunkText(chunk, name, options)
    chunks.set(name, text)
  }

  const styles = new Styles(parts.tree(partsOf('styles')[0]))
  const numbering = new Numbering(parts.tree(partsOf('numbering')[0]), styles)
  const cited = new Set<string>()
  const file: WordFile = { parts, styles, numbering, chunks, citeNote: (id) => cited.add(id) }
  const blocks: Block[] = []
  const body = new BodyReader(file, main)
  let hasBody = false
  parts.each(
    main,
    (name) => {
      hasBody ||= name === 'body'
      return name !== 'document' && name !== 'body'
    },
    (element) => body.read(element, blocks),
  )
  if (!hasBody) throw parts.damaged(`${main} has no body`)
  body.finish(blocks)

  const margins = MARGINS.flatMap(([type, label]) =>
    partsOf(type)
      .flatMap((name) => new BodyReader(file, name).blocksOf(parts.tree(name)))
      .map((block) => write([block]))
      // A page number alone says nothing.
      .filter((text) => (type === 'comments' ? text !== '' : /[^\d\s]/.test(text)))
      .map((text) => `${label}:${text.startsWith('|') ? '\n' : ' '}${text}`),
  )
  for (const text of new Set(margins)) blocks.push(textBlock(text))

  const written = new Map<string, () => Note>()
  for (const kind of ['footnote', 'endnote'] as const) {
    for (const name of partsOf(`${kind}s`)) {
      const reader = new BodyReader(file, name)
      for (const note of parts.tree(name)?.children ?? []) {
        const id = `${kind} ${note.attributes.id}`
        written.set(id, () => ({ id, kind, blocks: reader.blocksOf(note) }))
      }
    }
  }
  const notes: Note[] = []
  for (const id of cited) notes.push(written.get(id)?.() ?? { id, kind: 'footnote', blocks: [] })
  return { blocks, notes }
}
