import { child, descendants, type OfficePackage, targetsOf, type XmlElement } from '../open-xml.ts'
import { placeholderOf } from '../shapes.ts'

type StylesOf = (shape: XmlElement) => XmlElement[]

const BODY_TYPES = ['body', 'obj']

/** A placeholder takes its bullets and numbering from the slide's layout, and that from its master. */
export function layoutStyles(file: OfficePackage): (layoutPart: string | undefined) => StylesOf {
  const trees = new Map<string | undefined, XmlElement | undefined>()
  const treeOf = (part: string | undefined): XmlElement | undefined => {
    if (!trees.has(part)) trees.set(part, file.tree(part))
    return trees.get(part)
  }
  return (layoutPart) => {
    const layoutShapes = descendants(treeOf(layoutPart), 'sp')
    const master = treeOf(layoutPart && targetsOf(file.relationships(layoutPart), 'slideMaster')[0])
    const masterBody = descendants(master, 'sp').find((shape) => placeholderOf(shape)?.attributes.type === 'body')
    return (shape) => {
      const own = placeholderOf(shape)?.attributes
      if (!own) return []
      const model = layoutShapes.find((other) => {
        const theirs = placeholderOf(other)?.attributes
        return theirs && (own.idx ? theirs.idx === own.idx : theirs.type === own.type)
      })
      const fromMaster = BODY_TYPES.includes(own.type ?? 'obj')
        ? [child(masterBody, 'txBody', 'lstStyle'), child(master, 'txStyles', 'bodyStyle')]
        : []
      return [child(model, 'txBody', 'lstStyle'), ...fromMaster].filter((style) => style !== undefined)
    }
  }
}
