import { type Block, flatten, ours, plainText } from '../../../documents/blocks.ts'
import type { Contents } from '../../../documents/render.ts'
import { commentLine } from '../comments.ts'
import { embeddedSheets } from '../embedded-sheets.ts'
import { runsOf } from '../inlines.ts'
import { childrenNamed, OfficePackage, targetsOf, type XmlElement } from '../open-xml.ts'
import type { Pictures } from '../pictures.ts'
import { BodyReader, blocksOf } from './body.ts'
import { chunkBlocks } from './chunk.ts'
import { Numbering } from './numbering.ts'
import type { Part } from './part.ts'
import { Styles } from './styles.ts'

/** Reads a docx as Word shows it with all changes accepted. */
export async function convertWord(bytes: Uint8Array, pictures: Pictures): Promise<Contents> {
  return { format: 'Word', blocks: await readWord(new OfficePackage(bytes, 'Word'), pictures, false) }
}

async function readWord(file: OfficePackage, pictures: Pictures, isEmbedded: boolean): Promise<Block[]> {
  const [main = 'word/document.xml'] = targetsOf(file.relationships(''), 'officeDocument')
  if (!file.has(main)) throw file.damaged(`${main} is missing`)
  const related = file.relationships(main)
  /** Some writers leave out the relationship to a part that has its usual name. */
  const namesOf = (type: string): string[] => [
    ...new Set([
      ...targetsOf(related, type),
      ...file.names.filter((name) => /^word\/([a-z]+)\d*\.xml$/.exec(name)?.[1] === type),
    ]),
  ]

  const chunks = new Map<string, Block[]>()
  for (const name of new Set(targetsOf(related, 'aFChunk'))) {
    const chunk = file.read(name)
    const isWord = chunk?.[0] === 0x50 && chunk[1] === 0x4b && chunk[2] === 3
    if (chunk && !(isWord && isEmbedded))
      chunks.set(name, await (isWord ? readWord(file.embedded(chunk), pictures, true) : chunkBlocks(chunk, name)))
  }
  const styles = new Styles(file.tree(namesOf('styles')[0]))
  const numbering = new Numbering(file.tree(namesOf('numbering')[0]), styles)
  const sheetsIn = await embeddedSheets(file)
  const cited = new Map<string, number>()
  const cite = (id: string): number => cited.get(id) ?? cited.set(id, cited.size + 1).size
  const partNamed = (name: string, isRepeated = false): Part => {
    const links = file.relationships(name)
    const targetOf = (id = ''): string | undefined => links.get(id)?.target
    return { file, styles, numbering, chunks, pictures, sheetsIn, isEmbedded, cite, isRepeated, targetOf }
  }
  /** Each footnote, endnote or comment of the file, with the part that holds it. */
  const entriesOf = (kind: string): [XmlElement, Part][] =>
    namesOf(`${kind}s`).flatMap((name) => {
      const part = partNamed(name)
      return childrenNamed(file.tree(name), kind).map((element): [XmlElement, Part] => [element, part])
    })

  const blocks = bodyBlocks(main, partNamed(main))
  for (const type of ['header', 'footer']) {
    const all = namesOf(type).flatMap((name) => blocksOf(file.tree(name), partNamed(name, true)))
    // The first, odd and even pages of each section have their own, which mostly say the same.
    const distinct = new Map(all.filter(saysAnything).map((block) => [plainText(flatten([block])), block]))
    for (const block of distinct.values()) blocks.push(...labelled(`Page ${type}:`, block))
  }
  for (const [comment, part] of entriesOf('comment')) {
    const text = flatten(blocksOf(comment, part))
    if (text.length > 0) blocks.push({ kind: 'text', content: commentLine(text, comment.attributes.author) })
  }
  const entries = ['footnote', 'endnote'].flatMap(entriesOf)
  const notes = new Map(entries.map((entry) => [`${entry[0].name} ${entry[0].attributes.id}`, entry]))
  for (const [id, number] of cited) {
    const entry = notes.get(id)
    const [first, ...rest] = entry ? blocksOf(...entry) : []
    blocks.push(...labelled(`[^${number}]:`, first))
    for (const block of rest) blocks.push({ ...block, isTight: true })
  }
  return blocks
}

function bodyBlocks(name: string, part: Part): Block[] {
  const reader = new BodyReader(part)
  let hasBody = false
  const isInBody = (tag: string): boolean => {
    hasBody ||= tag === 'body'
    return tag !== 'document' && tag !== 'body'
  }
  part.file.each(name, isInBody, (element) => reader.read(element))
  if (!hasBody) throw part.file.damaged(`${name} has no body`)
  return reader.finish()
}

/** False for a page number with only punctuation around it, such as "- 2 -" or "2/9". */
function saysAnything(block: Block): boolean {
  const fromSource = runsOf(flatten([block])).filter(({ isOurs }) => !isOurs)
  return /[^\s\p{P}|]/u.test(plainText(fromSource))
}

/** Puts our label before a paragraph, or on the line above a table. */
function labelled(label: string, block: Block | undefined): Block[] {
  if (block?.kind === 'table') return [...labelled(label, undefined), { ...block, isTight: true }]
  const runs = runsOf(flatten(block ? [block] : []))
  // Word starts a note with a space, and people push a header's text across the page with tabs.
  for (const run of runs) {
    run.text = run.text.trimStart()
    if (run.text) break
  }
  return [{ kind: 'text', content: [ours(label), ' ', ...runs] }]
}
