import type { Element } from 'domhandler'
import { wordSet } from '../../common/text.ts'
import type { Run } from '../../documents/blocks.ts'
import type { Declarations, StyleRules } from './style-rules.ts'
import { BLOCKS } from './tags.ts'

/** What an element's appearance says that its words do not. */
export interface Look {
  isStruck: boolean
  script: Run['script']
  /** Undefined where it is inherited. */
  keepsLines: boolean | undefined
  listStyle: string | undefined
}

const STRUCK_TAGS = wordSet('del s strike')
const STYLED_TAGS = wordSet('del s strike sup sub textarea')
const NO_STYLE: Declarations = {}
const PLAIN: Look = { isStruck: false, script: undefined, keepsLines: undefined, listStyle: undefined }
/** The sheet that defines a class is seldom in the page, so these go by the names that frameworks give them. */
const STRUCK_CLASS =
  /(?:^|\s)(?:(?:text-decoration|text|is|a-text|price|u)[-_]{1,2})?(?:line-?through|strike[-_]?(?:through|thru|out)|striked|struck|crossed-?out)(?:-price|-text)?(?:\s|$)|(?:text|price)-strike(?:\s|$)/i
/** On a cell, "strike" is an option's price. */
const INLINE_STRUCK_CLASS = /(?:^|\s)(?:strike|(?:old|was)[-_]?price|price[-_]{0,2}(?:old|was))(?:\s|$)/i
const RAISED_CLASS = /(?:^|\s)(?:sup|super|superscript|align-super|text-sup(?:er)?|exponent)(?:\s|$)/i
const LOWERED_CLASS = /(?:^|\s)(?:subscript|align-sub)(?:\s|$)/i
const KEPT_LINES_CLASS = /(?:^|\s)(?:whitespace-pre|(?:text-|whitespace-)?pre-(?:wrap|line))(?:\s|$)/
const LIST_CLASS = /(?:lower|upper)-(?:alpha|latin|roman)/
/** Below these sizes, type is smaller than the text around it. */
const SMALL_TYPE: Record<string, number> = { em: 0.9, rem: 0.8, '%': 90, px: 12, pt: 9 }

export function lookOf(element: Element, rules: StyleRules): Look {
  const { name, attribs } = element
  const style = rules.declarationsFor(element) ?? NO_STYLE
  const classes = attribs.class ?? ''
  if (style === NO_STYLE && !classes && !attribs['data-a-strike'] && !STYLED_TAGS.has(name)) return PLAIN
  const isInline = !BLOCKS.has(name)
  const whiteSpace = style['white-space']
  return {
    isStruck:
      STRUCK_TAGS.has(name) ||
      (style['text-decoration']?.includes('line-through') ??
        (STRUCK_CLASS.test(classes) ||
          attribs['data-a-strike'] === 'true' ||
          (isInline && INLINE_STRUCK_CLASS.test(classes)))),
    script: name === 'sup' ? 'raised' : name === 'sub' ? 'lowered' : isInline ? scriptOf(style, classes) : undefined,
    keepsLines: whiteSpace
      ? /^(?:pre|break-spaces)/.test(whiteSpace)
      : name === 'textarea' || KEPT_LINES_CLASS.test(classes) || undefined,
    listStyle: style['list-style'] ?? (name === 'ol' ? LIST_CLASS.exec(classes)?.[0] : undefined),
  }
}

function scriptOf(style: Declarations, classes: string): Look['script'] {
  const align = style['font-variant-position'] ?? style['vertical-align'] ?? ''
  if (align === 'super' || RAISED_CLASS.test(classes)) return 'raised'
  if (align === 'sub' || LOWERED_CLASS.test(classes)) return 'lowered'
  // Badges and buttons are nudged too, but only a script is also small.
  if (!isSmall(style['font-size'])) return undefined
  const lift = style.position === 'relative' ? -Number.parseFloat(style.top ?? '') : Number.parseFloat(align)
  if (lift > 0 || align.endsWith('top')) return 'raised'
  return lift < 0 ? 'lowered' : undefined
}

function isSmall(size: string | undefined): boolean {
  if (size === undefined) return false
  return size.includes('small') || Number.parseFloat(size) < (SMALL_TYPE[size.replace(/^[\d.]+/, '')] ?? 0)
}
