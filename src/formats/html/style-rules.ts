import { compile as compileSelector } from 'css-select'
import { parse as parseSelector, type Selector } from 'css-what'
import type { Element } from 'domhandler'
import { compile as parseCss, type Element as Statement } from 'stylis'
import { classesOf } from './tree.ts'

export type Declarations = Record<string, string>

interface Rule {
  matches: (element: Element) => boolean
  /** Of two rules, the higher wins: by specificity, then by order. */
  rank: number
  declarations: Declarations
}

/** Only a rule with one of these can change what text means. */
const MEANINGFUL_PROPERTY = /text-decoration|vertical-align|white-space|list-style|font-variant-position|[;{\s]top ?:/i
const ALWAYS_APPLIES = /^@(?:layer|media (?:screen|all)$)/
const LAYOUT_PROPERTY = /display|grid-(?:template-)?column|float|(?:margin|padding)(?!-top|-bottom)/i
/** A page is read as it is laid out on a wide screen. */
const APPLIES_WHEN_WIDE =
  /^@(?:layer|supports ?\(|media (?:screen|all)$|media (?:(?:only )?screen and )?\((?:min-width|width ?>)[^()]{1,30}\)$)/
const SIMPLE_PARTS = new Set(['tag', 'attribute', 'descendant', 'child', 'adjacent'])
const MAX_SELECTOR_PARTS = 12
/** Bounds the work for each element. */
const MAX_RULES_PER_NAME = 100
const RANKS_PER_SPECIFICITY = 1e7

/** The rules in a page's own `<style>` elements. Those of layout are many, so they are kept apart and asked for less. */
export function styleRulesOf(sheets: string[]): { looks: StyleRules; layout: StyleRules } {
  const statements = sheets.flatMap((css) => statementsOf(css.replace(/<!--|-->/g, ' ')))
  return {
    looks: new StyleRules(statements, MEANINGFUL_PROPERTY, ALWAYS_APPLIES),
    layout: new StyleRules(statements, LAYOUT_PROPERTY, APPLIES_WHEN_WIDE),
  }
}

/** The rules that set certain properties, and hold in every state. */
export class StyleRules {
  /** By the class, id or tag that the selector ends with. */
  readonly #rules = new Map<string, Rule[]>()
  #count = 0

  readonly #property: RegExp
  readonly #condition: RegExp
  /** A page repeats the same few `style` attributes. */
  readonly #inline = new Map<string, Declarations>()

  constructor(statements: Statement[], property: RegExp, condition: RegExp) {
    this.#property = property
    this.#condition = condition
    this.#addAll(statements)
  }

  /** Undefined for an element that nothing styles. */
  declarationsFor(element: Element): Declarations | undefined {
    const { id, style } = element.attribs
    if (this.#rules.size === 0 && !style) return undefined
    const matched: Rule[] = []
    const names = [element.name, id ? `id=${id}` : '', ...classesOf(element).map((name) => `class=${name}`)]
    for (const name of names)
      for (const rule of this.#rules.get(name) ?? []) if (rule.matches(element)) matched.push(rule)
    const layers = matched.sort((a, b) => a.rank - b.rank).map((rule) => rule.declarations)
    if (style && this.#property.test(` ${style}`)) {
      const own = this.#inline.get(style) ?? declarationsOf(statementsOf(`${style};`))
      this.#inline.set(style, own)
      layers.push(own)
    }
    return layers.length === 0 ? undefined : layers.reduce((all, layer) => Object.assign(all, layer), {})
  }

  #addAll(statements: Statement[]): void {
    for (const { type, value, props, children } of statements) {
      if (typeof children === 'string') continue
      if (this.#condition.test(value)) this.#addAll(children)
      if (type !== 'rule' || !children.some((child) => this.#property.test(` ${child.value}`))) continue
      const declarations = declarationsOf(children)
      for (const selector of props) this.#addRule(selector, declarations)
    }
  }

  #addRule(selector: string, declarations: Declarations): void {
    const parts = simplePartsOf(selector)
    // Vue and Angular end each selector with an attribute of their own, as in `.row[data-v-1a2b]`.
    const last = parts.findLast((part) => part.type !== 'attribute' || part.name === 'class' || part.name === 'id')
    if (last?.type !== 'tag' && last?.type !== 'attribute') return
    const name = last.type === 'tag' ? last.name.toLowerCase() : `${last.name}=${last.value}`
    const rules = this.#rules.get(name) ?? []
    if (rules.length >= MAX_RULES_PER_NAME) return
    const specificity = parts.reduce((sum, part) => sum + weightOf(part), 0)
    let compiled: Rule['matches'] | undefined
    const matches = (element: Element): boolean => {
      compiled ??= compileSelector<Element, Element>([parts])
      return compiled(element)
    }
    rules.push({ matches, rank: specificity * RANKS_PER_SPECIFICITY + this.#count++, declarations })
    this.#rules.set(name, rules)
  }
}

/** As in a browser, style that cannot be read has no effect. */
function statementsOf(css: string): Statement[] {
  try {
    return parseCss(css)
  } catch {
    return []
  }
}

function simplePartsOf(selector: string): Selector[] {
  try {
    const parts = parseSelector(selector)[0] ?? []
    const isSimple = (part: Selector): boolean =>
      SIMPLE_PARTS.has(part.type) && !('namespace' in part && part.namespace)
    return parts.length <= MAX_SELECTOR_PARTS && parts.every(isSimple) ? parts : []
  } catch {
    return []
  }
}

function weightOf(part: Selector): number {
  if (part.type === 'attribute') return part.name === 'id' ? MAX_SELECTOR_PARTS ** 2 : MAX_SELECTOR_PARTS
  return Number(part.type === 'tag')
}

function declarationsOf(statements: Statement[]): Declarations {
  const declarations: Declarations = {}
  for (const { type, props, children } of statements) {
    if (type !== 'decl') continue
    const property = String(props).toLowerCase().replace('decoration-line', 'decoration').replace('style-type', 'style')
    declarations[property] = String(children).toLowerCase().replace('!important', '').trim()
  }
  return declarations
}
