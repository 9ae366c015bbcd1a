import { type Element, isTag } from 'domhandler'
import { wordSet } from '../../common/text.ts'
import { type Content, type Inline, note } from '../../documents/blocks.ts'
import { isOneFigure } from './layout.ts'
import type { Look } from './looks.ts'
import { contentsOf } from './survey.ts'
import { BLOCKS } from './tags.ts'
import { elementsIn, textOf } from './tree.ts'

const STANDS_APART = wordSet('button label option select textarea time text')
const TYPED_INPUTS = wordSet('text number date email tel url search submit button')
const MAX_SCRIPT_CHARS = 40
const MAX_PRICE_PART_CHARS = 20
const MAX_SCRIPT_NODES = 7
/** A longer list, as of countries, is counted instead of written out. */
const MAX_OTHER_OPTIONS = 40

/** The text for an element that is written whole, without visiting its children. Undefined for any other. */
export function replacementFor(element: Element, { script }: Look): Content | undefined {
  const { name, attribs } = element
  switch (name) {
    case 'img': {
      const alt = attribs.alt?.trim() ?? ''
      return /[\p{L}\p{N}]/u.test(alt) ? [' ', ...note('image', alt), ' '] : alt
    }
    case 'input': {
      const type = attribs.type?.toLowerCase() ?? 'text'
      if (type === 'checkbox' || type === 'radio') return attribs.checked === undefined ? '' : ' [x] '
      return TYPED_INPUTS.has(type) ? ` ${attribs.value ?? ''} ` : ''
    }
    case 'select':
      return choiceOf(element)
    case 'svg':
      // In a table, a tick or a cross is often an icon.
      return contentsOf(element).chars === 0 ? iconName(element) : undefined
    default: {
      const { chars } = contentsOf(element)
      const isShort = chars > 0 && chars <= MAX_SCRIPT_CHARS && element.children.length <= MAX_SCRIPT_NODES
      return script && isShort ? scriptOf(element, script) : undefined
    }
  }
}

/** Style sheets often set neighbours apart that the markup runs together. */
export function needsSpaceBefore(element: Element): boolean {
  const { name, attribs, prev } = element
  if (STANDS_APART.has(name)) return true
  if (!prev || !isTag(prev) || BLOCKS.has(prev.name)) return false
  if (STANDS_APART.has(prev.name) || (name === 'a' && prev.name === 'a' && attribs.href !== prev.attribs.href))
    return true
  if (attribs.title !== prev.attribs.title || attribs['aria-hidden'] !== prev.attribs['aria-hidden'])
    return name === prev.name
  const isNamed =
    attribs.class !== undefined && prev.attribs.class !== undefined && attribs.class !== prev.attribs.class
  const sizes = [contentsOf(prev).chars, contentsOf(element).chars]
  if (!isNamed || Math.min(...sizes) <= 1) return false
  return Math.max(...sizes) > MAX_PRICE_PART_CHARS || !isOneFigure(textOf(prev), textOf(element))
}

/** Lowered digits are written with Unicode's own, as in H₂O. */
function scriptOf(element: Element, script: Look['script']): Content {
  const raw = textOf(element)
  const text = raw.trim()
  const before = /^\s/.test(raw) && !/^[-−–+]?[\p{L}\p{N}]/u.test(text) ? ' ' : ''
  const after = /\s$/.test(raw) ? ' ' : ''
  if (script === 'lowered' && /^\d+$/.test(text))
    return text.replace(/\d/g, (digit) => '₀₁₂₃₄₅₆₇₈₉'.charAt(Number(digit))) + after
  return [before, { text, script }, after]
}

function choiceOf(select: Element): Content | undefined {
  const inside = elementsIn(select)
  // One that was never closed holds the rest of the page.
  if (inside.some(({ name }) => name !== 'hr' && BLOCKS.has(name))) return undefined
  const options = inside.filter(({ name }) => name === 'option')
  const labels = (isChosen: boolean): string[] =>
    options
      .filter(({ attribs }) => (attribs.selected !== undefined) === isChosen)
      .map((option) => textOf(option).trim() || (option.attribs.label ?? ''))
      .filter(Boolean)
  const [chosen, others] = [labels(true), labels(false)]
  const listed = (label: string, list: string[]): Inline[] =>
    list.length > 0 ? [' ', ...note(label, list.join('; ')), ' '] : []
  if (chosen.length === 0) return listed('options', others)
  const isLong = others.length > MAX_OTHER_OPTIONS
  return [
    ...listed('chosen', chosen),
    ...(isLong ? [...note(`${others.length} other options`), ' '] : listed('not chosen', others)),
  ]
}

function iconName(svg: Element): string {
  const title = svg.children.filter(isTag).find(({ name }) => name === 'title')
  const name = svg.attribs['aria-label'] ?? (title && textOf(title))
  return name && svg.attribs['aria-hidden'] !== 'true' ? ` ${name} ` : ''
}
