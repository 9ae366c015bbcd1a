import { child, childrenNamed, isTrue, type XmlElement } from '../open-xml.ts'

/** Ends a chain of styles that are based on one another in a circle. */
const MAX_BASE_STYLES = 32
const BODY_OUTLINE_LEVEL = 9
/** Text moved up by hand counts as raised from here on. Less is an adjustment of the line. */
export const MIN_LIFT_HALF_POINTS = 6

export const settingOf = (element: XmlElement | undefined, ...path: string[]): string | undefined =>
  child(element, ...path)?.attributes.val

/** A switch such as `<w:vanish/>` is on unless its value turns it off. */
export const isOn = (element: XmlElement | undefined): boolean =>
  element !== undefined && !['0', 'false', 'off'].includes(element.attributes.val ?? '')

/** Finds the format that holds for a paragraph or a run, be it set directly or by a style. */
export class Styles {
  readonly #byId = new Map<string | undefined, XmlElement>()
  readonly #chains = new Map<string | undefined, XmlElement[]>()
  readonly #defaultRun: XmlElement | undefined
  readonly #defaultId: string | undefined

  constructor(root: XmlElement | undefined) {
    const styles = childrenNamed(root, 'style')
    for (const style of styles) this.#byId.set(style.attributes.styleId ?? '', style)
    this.#defaultRun = child(root, 'docDefaults', 'rPrDefault', 'rPr')
    this.#defaultId = styles.find(
      ({ attributes }) => attributes.type === 'paragraph' && isTrue(attributes.default),
    )?.attributes.styleId
  }

  /** The style, then those that it is based on. */
  chain(id: string | undefined): XmlElement[] {
    const known = this.#chains.get(id)
    if (known) return known
    const chain: XmlElement[] = []
    let style = this.#byId.get(id)
    for (; style && chain.length < MAX_BASE_STYLES; style = this.#byId.get(settingOf(style, 'basedOn')))
      chain.push(style)
    this.#chains.set(id, chain)
    return chain
  }

  ofParagraph(paragraph: XmlElement | undefined): XmlElement[] {
    return this.chain(settingOf(paragraph, 'pPr', 'pStyle') ?? this.#defaultId)
  }

  paragraphSetting(paragraph: XmlElement, ...path: string[]): string | undefined {
    return firstOf([paragraph, ...this.ofParagraph(paragraph)], 'pPr', ...path)?.attributes.val
  }

  headingLevel(paragraph: XmlElement): number | undefined {
    for (const owner of [paragraph, ...this.ofParagraph(paragraph)]) {
      const [, named] = /^heading ?([1-9])$/i.exec(settingOf(owner, 'name') ?? '') ?? []
      const outline = settingOf(owner, 'pPr', 'outlineLvl')
      if (named) return Number(named)
      if (settingOf(owner, 'name') === 'Title') return 1
      if (outline) return Number(outline) < BODY_OUTLINE_LEVEL ? Math.max(Number(outline), 0) + 1 : undefined
    }
    return undefined
  }

  /** `run` is anything that has run properties, and `outer` the styles of its paragraph. */
  formatOf(run: XmlElement | undefined, outer: XmlElement[]): RunFormat {
    const own = this.chain(settingOf(run, 'rPr', 'rStyle'))
    const layers = [run, ...own, ...outer].map((owner) => child(owner, 'rPr')).concat(this.#defaultRun)
    return {
      setting(name, attribute = 'val') {
        for (const layer of layers) {
          const value = child(layer, name)?.attributes[attribute]
          if (value !== undefined) return value
        }
        return undefined
      },
      has(name) {
        const direct = child(layers[0], name)
        // A character style reverses a switch that the paragraph's style has turned on.
        return direct ? isOn(direct) : isOn(firstOf(own, 'rPr', name)) !== isOn(firstOf(outer, 'rPr', name))
      },
    }
  }
}

export interface RunFormat {
  setting(name: string, attribute?: string): string | undefined
  has(name: string): boolean
}

function firstOf(owners: XmlElement[], ...path: string[]): XmlElement | undefined {
  for (const owner of owners) {
    const found = child(owner, ...path)
    if (found) return found
  }
  return undefined
}
