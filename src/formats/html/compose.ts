import { type ChildNode, type Element, isComment, isTag, type ParentNode } from 'domhandler'
import { DocumentFailure } from '../../documents/problems.ts'
import { elementsIn, textOf, walk } from './tree.ts'

/** `$RC("B:0","S:0")` and `$RR` fill a boundary, and `$RS("S:1","P:1")` a placeholder, with the part named `S`. */
const STREAM_CALL = /\$R([CRS])\(["']([^"']{1,80})["'], ?["']([^"']{1,80})["']/g
const PLACEHOLDER_ID = /[BP](:[\da-f]{1,8})$/
const DISPLAY = /display: ?[a-z-]{1,20}/

/** Moves what a browser moves before it shows a page: React's streamed parts, and the children of a shadow root's host. */
export function compose(root: ParentNode, maxDepth: number): void {
  const elements = elementsIn(root)
  const parts = streamedParts(elements)
  // A host takes only its first shadow root.
  const roots = [...Map.groupBy(elements.filter(isShadowRoot), ({ parent }) => parent).values()].flatMap((all) =>
    all.slice(0, 1),
  )
  if (parts.size === 0 && roots.length === 0) return
  // Slots are all found first, because filling one moves others into its tree.
  const slots = roots.map(slotsIn)
  for (const [index, each] of roots.entries()) attachShadow(each, slots[index] ?? [])
  const moved = new Set<ChildNode>(parts.values())
  const unwrapped = new Set<ChildNode>(slots.flat())

  const place = (nodes: ChildNode[], parent: ParentNode, depth: number): void => {
    if (depth > maxDepth) throw new DocumentFailure({ code: 'nested-too-deep', limit: maxDepth })
    let ends: Map<number, number> | undefined
    for (let index = 0; index < nodes.length; index++) {
      const node = nodes[index] as ChildNode
      const part = parts.get(node)
      if (part) {
        place(part.children, parent, depth + 1)
        ends ??= boundaryEnds(nodes)
        index = ends.get(index - 1) ?? index
      } else if (unwrapped.has(node)) place((node as Element).children, parent, depth + 1)
      else if (!moved.has(node)) {
        append(parent, node)
        if (isTag(node)) place(node.children.splice(0), node, depth + 1)
      }
    }
  }
  place(root.children.splice(0), root, 0)
}

function append(parent: ParentNode, node: ChildNode): void {
  node.parent = parent
  node.prev = parent.lastChild
  node.next = null
  if (node.prev) node.prev.next = node
  parent.children.push(node)
}

/** Each streamed part, by the `<template>` that holds its place. */
function streamedParts(elements: Element[]): Map<ChildNode, Element> {
  const parts = new Map<ChildNode, Element>()
  const holders = elements.filter(({ name, attribs }) => name === 'template' && PLACEHOLDER_ID.test(attribs.id ?? ''))
  if (holders.length === 0) return parts
  const byId = new Map(elements.filter(({ attribs }) => attribs.id).map((each) => [each.attribs.id, each]))
  const pair = (holderId = '', partId = ''): void => {
    const [holder, part] = [byId.get(holderId), byId.get(partId)]
    if (holder?.name !== 'template' || !part || part === holder || parts.has(holder)) return
    parts.set(holder, part)
    byId.delete(partId)
  }
  for (const element of elements) {
    const { name, attribs } = element
    if (name === 'template') pair(attribs['data-bid'] ?? attribs['data-pid'], attribs['data-sid'])
    if (name !== 'script') continue
    for (const [, kind, first, second] of textOf(element).matchAll(STREAM_CALL))
      kind === 'S' ? pair(second, first) : pair(first, second)
  }
  // A page that was saved without its scripts has only the numbers to go by.
  if (parts.size === 0) for (const { attribs } of holders) pair(attribs.id, attribs.id?.replace(PLACEHOLDER_ID, 'S$1'))
  return parts
}

/** React puts a fallback between `<!--$?-->` and `<!--/$-->`. This gives the end's index by that of the start. */
function boundaryEnds(nodes: ChildNode[]): Map<number, number> {
  const ends = new Map<number, number>()
  const open: number[] = []
  for (const [index, node] of nodes.entries()) {
    if (!isComment(node)) continue
    if (node.data.startsWith('$')) open.push(index)
    const start = node.data === '/$' ? open.pop() : undefined
    const opening = start === undefined ? undefined : nodes[start]
    if (opening && isComment(opening) && opening.data !== '$') ends.set(start as number, index)
  }
  return ends
}

const isShadowRoot = ({ name, attribs, parent }: Element): boolean =>
  name === 'template' &&
  (attribs.shadowrootmode ?? attribs.shadowroot) !== undefined &&
  !!parent &&
  isTag(parent) &&
  parent.name !== 'template'

function slotsIn(root: Element): Element[] {
  const slots: Element[] = []
  walk(root, {
    enter(element) {
      if (element.name === 'slot') slots.push(element)
      return element.name !== 'template'
    },
    text() {},
    leave() {},
  })
  return slots
}

/** A slot shows the host's children that name it, or else its own. A child that no slot takes is not shown. */
function attachShadow(root: Element, slots: Element[]): void {
  const host = root.parent as Element
  const light = host.children.filter((node) => node !== root && !isComment(node))
  const assigned = Map.groupBy(light, (node) => (isTag(node) && node.attribs.slot) || '')
  for (const slot of slots) {
    const name = slot.attribs.name ?? ''
    slot.children = assigned.get(name) ?? slot.children
    assigned.delete(name)
  }
  const style = root.children.filter(isTag).find(({ name }) => name === 'style')
  const hostRule =
    style &&
    textOf(style)
      .split(/:host ?\{/)[1]
      ?.split('}')[0]
  const display = DISPLAY.exec(hostRule ?? '')?.[0]
  if (display) host.attribs.style = `${display};${host.attribs.style ?? ''}`
  host.children = [...root.children, ...[...assigned.values()].flat().filter(({ type }) => type === 'script')]
}
