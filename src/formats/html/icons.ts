import type { Element } from 'domhandler'
import { wordSet } from '../../common/text.ts'
import { type Content, inlinesIn, note, plainText } from '../../documents/blocks.ts'
import { classesOf, elementsIn } from './tree.ts'

const TICKS = wordSet('check checkmark checked tick yes ok done included available supported true')
const CROSSES = wordSet('x xmark cross times close no cancel excluded unavailable unsupported false')
/** Words that only give an icon's shape or style. */
const SHAPES = wordSet(
  'icon icons circle square mark outline outlined solid fill filled line lg sm o alt bold green red',
)
const SET_PREFIX =
  /^(?:fa|bi|lucide|icon-tabler|icons?|ico|mdi|glyphicon|ti|ri|pi|ph|bx|la|feather|octicon|dashicons|anticon|el-icon)[-_]{1,2}(.+)/i
const MODIFIER =
  /^(?:solid|regular|light|thin|bold|fill|brands|fw|xs|sm|md|lg|xl|\d{1,2}x?|tabler|wrap|wrapper|small|large)$/

/** What the icons in a cell with no text stand for. */
export function iconsIn(cell: Element): Content {
  const inside = elementsIn(cell)
  const isLeaf = ({ name, children, parent }: Element): boolean =>
    name === 'svg' || (children.every(({ type }) => type !== 'tag') && !inSvg(parent as Element, cell))
  const labelled = [cell, ...inside].map(labelOf).filter(Boolean)
  if (labelled.length > 0) return labelled.join(' ')
  const named = inside.filter(isLeaf).flatMap((leaf) => [...inlinesIn(iconOf(leaf) ?? ''), ' '])
  if (plainText(named).trim() !== '') return named
  const sign = [cell, ...inside].flatMap(classesOf).map(signOf).find(Boolean)
  return sign ?? (inside.some(({ name }) => name === 'svg') ? note('icon') : '')
}

const inSvg = (element: Element, cell: Element): boolean =>
  element !== cell && (element.name === 'svg' || element.name === 'g')

const labelOf = ({ name, attribs }: Element): string | undefined =>
  name === 'input' ? undefined : (attribs['aria-label'] ?? attribs.title)

function iconOf(element: Element): Content | undefined {
  const { name, attribs } = element
  if (name === 'img') return signOf(lastPart(attribs.src).split('.')[0] ?? '')
  const use = name === 'svg' ? elementsIn(element).find((each) => each.name === 'use')?.attribs : undefined
  const given = attribs['data-icon'] ?? attribs['data-lucide'] ?? attribs['data-feather'] ?? attribs.icon
  const names = [
    lastPart(given ?? (name.endsWith('icon') ? attribs.name : (use?.href ?? use?.['xlink:href']))),
    attribs['data-testid']?.endsWith('Icon') ? attribs['data-testid'] : '',
    ...classesOf(element).map((each) => SET_PREFIX.exec(each)?.[1] ?? ''),
  ].filter((each) => each !== '' && !MODIFIER.test(each))
  return [...names, ...classesOf(element)].map(signOf).find(Boolean) ?? (names[0] && note('icon', names[0]))
}

const lastPart = (address = ''): string => address.split(/[/#:]/).at(-1) ?? ''

/** The whole name must mean it, so that "not-included" is no tick and "no-wrap" no cross. */
function signOf(name: string): string | undefined {
  const meaning = name
    .replace(/([a-z])([A-Z])/g, '$1-$2')
    .toLowerCase()
    .split(/[^a-z]/)
    .filter((word) => word !== '' && !SHAPES.has(word))
    .join(' ')
  if (TICKS.has(meaning)) return '✓'
  return CROSSES.has(meaning) || (meaning.startsWith('not ') && TICKS.has(meaning.slice(4))) ? '✗' : undefined
}
