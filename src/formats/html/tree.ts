import { type AnyNode, type Element, isTag, isText, type ParentNode } from 'domhandler'

export interface Visitor {
  /** Returns false to pass over the element's children and its `leave`. */
  enter(element: Element): boolean
  text(text: string): void
  leave(element: Element): void
}

/** Visits everything below `root` in document order. It does not recurse, so no depth of nesting can overflow it. */
export function walk(root: ParentNode, visitor: Visitor): void {
  let parent = root
  let node: AnyNode | null = root.firstChild
  while (node || parent !== root) {
    if (!node) {
      visitor.leave(parent as Element)
      node = parent.next
      parent = parent.parent as ParentNode
    } else if (isTag(node) && visitor.enter(node)) {
      parent = node
      node = node.firstChild
    } else {
      if (isText(node)) visitor.text(node.data)
      node = node.next
    }
  }
}

export function textOf(element: Element): string {
  let all = ''
  walk(element, {
    enter: () => true,
    text(text) {
      all += text
    },
    leave() {},
  })
  return all
}

/** Every element below `root`, in document order. */
export function elementsIn(root: ParentNode): Element[] {
  const all: Element[] = []
  walk(root, { enter: (element) => all.push(element) > 0, text() {}, leave() {} })
  return all
}

export const classesOf = ({ attribs }: Element): string[] => attribs.class?.split(/\s+/) ?? []
