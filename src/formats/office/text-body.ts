/** The paragraphs and lists in a shape or a table's cell. */
import type { Block } from '../../documents/blocks.ts'
import { paragraphRuns } from './drawing-text.ts'
import { isBlank } from './inlines.ts'
import { child, childrenNamed, type Relationship, type XmlElement } from './open-xml.ts'
import { numeralFor } from './word/numerals.ts'

const MAX_LEVEL = 8
const BULLETS = ['buNone', 'buAutoNum', 'buChar', 'buBlip']
/** By how the name of a numbering scheme starts: Word's name for its numerals. */
const NUMERALS = { alphaLc: 'lowerLetter', alphaUc: 'upperLetter', romanLc: 'lowerRoman', romanUc: 'upperRoman' }

/** `inherited` has the list styles that the shape takes from its layout, nearest first. */
export function textBodyBlocks(
  body: XmlElement | undefined,
  relationships: Map<string, Relationship>,
  inherited: XmlElement[] = [],
): Extract<Block, { kind: 'text' }>[] {
  const styles = [child(body, 'lstStyle'), ...inherited]
  let lists: { level: number; numerals?: string; start: number; count: number }[] = []
  return childrenNamed(body, 'p').flatMap((paragraph) => {
    const content = paragraphRuns(paragraph, relationships)
    if (isBlank(content)) return []
    const own = child(paragraph, 'pPr')
    const level = Math.min(Number(own?.attributes.lvl) || 0, MAX_LEVEL)
    const bullet = [own, ...styles.map((style) => child(style, `lvl${level + 1}pPr`))]
      .flatMap((properties) => properties?.children ?? [])
      .find(({ name }) => BULLETS.includes(name))
    if (!bullet || bullet.name === 'buNone') {
      lists = []
      return { kind: 'text', content }
    }
    const [numerals, start] = [numeralsOf(bullet), Number(bullet.attributes.startAt) || 1]
    const same = lists.find((one) => one.level === level && one.numerals === numerals && one.start === start)
    const list = same ?? { level, numerals, start, count: 0 }
    lists = [...lists.filter((one) => one.level < level), list]
    const label = numerals ? `${numeralFor(numerals, start + list.count++)}.` : '-'
    const isTight = same !== undefined || lists.length > 1
    return { kind: 'text', content, label, within: lists.map(() => 'item' as const), isTight }
  })
}

function numeralsOf({ name, attributes: { type = '' } }: XmlElement): string | undefined {
  if (name !== 'buAutoNum') return undefined
  return Object.entries(NUMERALS).find(([scheme]) => type.startsWith(scheme))?.[1] ?? 'decimal'
}
