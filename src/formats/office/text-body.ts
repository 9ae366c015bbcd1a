/** The paragraphs and lists in a shape or a table's cell. */
import type { Block, Inline, List, MarkerKind } from '@firecrawl/anydoc-wasm'
import { plainText, type Run, writeRuns } from './blocks.ts'
import { drawingRun } from './drawing-text.ts'
import { mathText } from './math.ts'
import { child, childrenNamed, descendants, type Relationship, relationshipId, type XmlElement } from './open-xml.ts'

const MAX_LEVEL = 8
const BULLETS = ['buNone', 'buAutoNum', 'buChar', 'buBlip']
const NUMBERINGS: [scheme: string, marker: MarkerKind][] = [
  ['alphaLc', 'lowerAlpha'],
  ['alphaUc', 'upperAlpha'],
  ['romanLc', 'lowerRoman'],
  ['romanUc', 'upperRoman'],
]

export function textBodyBlocks(
  body: XmlElement | undefined,
  relationships: Map<string, Relationship>,
  inherited: XmlElement[] = [],
): Block[] {
  const blocks: Block[] = []
  const styles = [child(body, 'lstStyle'), ...inherited]
  let open: { level: number; list: List }[] = []
  for (const paragraph of childrenNamed(body, 'p')) {
    const content = inlinesOf(paragraph, relationships)
    if (plainText(content).trim() === '') continue
    const own = child(paragraph, 'pPr')
    const level = Math.min(Number(own?.attributes.lvl) || 0, MAX_LEVEL)
    const bullet = [own, ...styles.map((style) => child(style, `lvl${level + 1}pPr`))]
      .flatMap((properties) => properties?.children ?? [])
      .find(({ name }) => BULLETS.includes(name))
    const block: Block = { kind: 'paragraph', content }
    if (!bullet || bullet.name === 'buNone') {
      open = []
      blocks.push(block)
      continue
    }
    const [marker, start] = [markerOf(bullet), Number(bullet.attributes.startAt) || 1]
    open = open.filter(
      (one) => one.level < level || (one.level === level && one.list.marker === marker && one.list.start === start),
    )
    if (open.at(-1)?.level !== level) {
      const list: List = { marker, start, items: [] }
      const parent = open.at(-1)?.list.items.at(-1)?.blocks ?? blocks
      parent.push({ kind: 'list', list })
      open.push({ level, list })
    }
    open.at(-1)?.list.items.push({ blocks: [block] })
  }
  return blocks
}

const markerOf = ({ name, attributes: { type = '' } }: XmlElement): MarkerKind =>
  name === 'buAutoNum' ? (NUMBERINGS.find(([scheme]) => type.startsWith(scheme))?.[1] ?? 'decimal') : 'bullet'

function inlinesOf(paragraph: XmlElement, relationships: Map<string, Relationship>): Inline[] {
  const stretches: { address?: string; runs: Run[] }[] = []
  for (const element of paragraph.children) {
    const click = child(element, 'rPr', 'hlinkClick')
    const link = click && relationships.get(relationshipId(click))
    const address = link?.isExternal ? link.target : undefined
    const [formula] = descendants(element, 'oMath')
    const run = formula ? { text: `$${mathText(formula)}$` } : drawingRun(element)
    const last = stretches.at(-1)
    if (last && last.address === address) last.runs.push(run)
    else stretches.push({ address, runs: [run] })
  }
  return stretches.map(({ address, runs }) => {
    const text: Inline = { kind: 'text', text: writeRuns(runs) }
    return address ? { kind: 'link', target: { kind: 'external', value: address }, content: [text] } : text
  })
}
