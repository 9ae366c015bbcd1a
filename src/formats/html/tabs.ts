import { type Element, isTag, type ParentNode } from 'domhandler'
import { contentsOf } from './survey.ts'
import { HEADINGS } from './tags.ts'

const STRIP_CLASS = /(?:^|[\s_-])(?:tabs?|tabbed-labels|tab-?(?:list|nav|bar|buttons|links))(?:\s|$)/i
const PANEL_CLASS = /(?:^|[\s_-])tab(?:s|bed)?[-_]{0,2}(?:pane|panel|block|content)(?:\s|$)/i
const MAX_LABEL_CHARS = 100

export const isPanel = ({ attribs }: Element): boolean =>
  attribs.role === 'tabpanel' || PANEL_CLASS.test(attribs.class ?? '')

/** Pairs tabs with their panels. It is shown every element in document order. */
export class TabFinder {
  readonly #strips = new Map<ParentNode | null, Element[]>()
  /** Panels by their parent, with the tabs that came last before them. */
  readonly #groups = new Map<ParentNode | null, { tabs: Element[]; panels: Element[] }>()
  readonly #byTarget = new Map<string, Element>()
  readonly #byId = new Map<string, Element>()
  readonly #tabOf = new Map<Element, Element>()
  #latest: Element[] = []

  see(element: Element): void {
    const { attribs, parent } = element
    const named = this.#byTarget.get(attribs.id ?? '')
    if (named && element.name !== 'input') {
      this.#tabOf.set(element, named)
      this.#byTarget.delete(attribs.id ?? '')
    } else if (isPanel(element)) {
      const labelling = this.#byId.get(attribs['aria-labelledby'] ?? '')
      if (labelling) this.#tabOf.set(element, labelling)
      else if (this.#groups.has(parent)) this.#groups.get(parent)?.panels.push(element)
      else this.#groups.set(parent, { tabs: this.#latest, panels: [element] })
    } else if (isTab(element)) this.#addTab(element)
  }

  /** Each panel's tab. Tabs that name no panel go by order, and only where the counts agree. */
  pairs(): Map<Element, Element> {
    const used = new Set(this.#tabOf.values())
    for (const { tabs, panels } of this.#groups.values()) {
      if (tabs.length !== panels.length || tabs.some((tab) => used.has(tab))) continue
      for (const [index, tab] of tabs.entries()) {
        this.#tabOf.set(panels[index] as Element, tab)
        used.add(tab)
      }
    }
    return this.#tabOf
  }

  #addTab(tab: Element): void {
    const { attribs } = tab
    const target =
      attribs['aria-controls'] ??
      attribs['data-bs-target'] ??
      attribs['data-target'] ??
      attribs['data-tab'] ??
      attribs.href
    const id = target?.replace(/^#/, '')
    // Tabs may share one panel, which shows the selected tab's content.
    if (id && (!this.#byTarget.has(id) || attribs['aria-selected'] === 'true')) this.#byTarget.set(id, tab)
    if (attribs.id) this.#byId.set(attribs.id, tab)
    const strip = stripOf(tab)
    this.#latest = this.#strips.get(strip) ?? []
    this.#latest.push(tab)
    this.#strips.set(strip, this.#latest)
  }
}

const stripOf = ({ parent }: Element): ParentNode | null =>
  parent && isTag(parent) && parent.name === 'li' ? parent.parent : parent

function isTab(element: Element): boolean {
  const { name, attribs, children } = element
  const { chars } = contentsOf(element)
  if (chars === 0 || chars > MAX_LABEL_CHARS) return false
  const toggle = attribs['data-bs-toggle'] ?? attribs['data-toggle']
  if (attribs.role === 'tab' || toggle === 'tab' || toggle === 'pill')
    // An accordion's heading stands before its panel already.
    return ![element, ...children].some((node) => isTag(node) && HEADINGS.has(node.name))
  const isBareItem = name === 'li' && !children.some(isTag)
  if (!(name === 'button' || name === 'label' || isBareItem || attribs.href?.startsWith('#'))) return false
  const strip = stripOf(element)
  return strip !== null && isTag(strip) && STRIP_CLASS.test(strip.attribs.class ?? '')
}
