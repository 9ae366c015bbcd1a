export interface Text {
  name: undefined
  text: string
  next: Node | undefined
}

/** Children are a linked list: half the memory of arrays on a page of millions of tags, and no stack to walk them. */
export interface Element {
  name: string
  attributes: Readonly<Record<string, string | undefined>>
  parent: Element | undefined
  first: Node | undefined
  next: Node | undefined
  /** Visible characters inside. This and the next two are zero until `measure` has run. */
  textChars: number
  /** How many of them are in links. */
  linkChars: number
  /** Flags from `Holds`. */
  holds: number
}

export type Node = Text | Element

export interface Visitor {
  /** Returns false to pass over the element's children and its `leave`. */
  enter?(element: Element): boolean
  text?(text: string, parent: Element): void
  leave?(element: Element): void
}

export function createElement(name: string, attributes: Element['attributes'], parent?: Element): Element {
  return { name, attributes, parent, first: undefined, next: undefined, textChars: 0, linkChars: 0, holds: 0 }
}

/** Visits everything below `root` in document order, without recursion. */
export function walk(root: Element, visitor: Visitor): void {
  let parent = root
  let node = root.first
  while (node || parent !== root) {
    if (!node) {
      visitor.leave?.(parent)
      node = parent.next
      parent = parent.parent as Element
    } else if (node.name === undefined) {
      visitor.text?.(node.text, parent)
      node = node.next
    } else if (visitor.enter?.(node) ?? true) {
      parent = node
      node = node.first
    } else {
      node = node.next
    }
  }
}

export function childElements(parent: Element): Element[] {
  const children: Element[] = []
  for (let node = parent.first; node; node = node.next) if (node.name !== undefined) children.push(node)
  return children
}

export function textOf(element: Element): string {
  let all = ''
  walk(element, {
    text(text) {
      all += text
    },
  })
  return all
}

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/))
