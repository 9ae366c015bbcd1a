import { child, childrenNamed, descendants, type XmlElement } from '../open-xml.ts'
import { numeralFor } from './numerals.ts'
import { isOn, type Styles, settingOf } from './styles.ts'
import { drawnIn } from './symbol-text.ts'

interface List {
  levels: (XmlElement | undefined)[]
  /** Lists with the same definition count on from one another, and share this. */
  counts: (number | undefined)[]
  /** By level, the number at which this list starts over. It applies to the list's first item at that level only. */
  restarts: (number | undefined)[]
  starts: number[]
}

const LEVELS = Array.from({ length: 9 }, (_, level) => level)
const MAX_LABEL_CHARS = 200
const TICK_OR_BOX = /^[☐☑☒✓✔✗✘]$/

const atLevel = (owner: XmlElement | undefined, name: string, level: number): XmlElement | undefined =>
  childrenNamed(owner, name).find(({ attributes }) => Number(attributes.ilvl) === level)
const formatOf = (level: XmlElement | undefined): string =>
  descendants(level, 'numFmt').at(-1)?.attributes.val ?? 'decimal'

/** Counts a file's numbered paragraphs as Word does. */
export class Numbering {
  readonly #lists = new Map<string | undefined, List>()
  readonly #styles: Styles

  constructor(root: XmlElement | undefined, styles: Styles) {
    this.#styles = styles
    const definitions = new Map(childrenNamed(root, 'abstractNum').map((one) => [one.attributes.abstractNumId, one]))
    const instances = new Map(childrenNamed(root, 'num').map((one) => [one.attributes.numId ?? '', one]))
    const definitionOf = (instance: XmlElement | undefined): XmlElement | undefined =>
      definitions.get(settingOf(instance, 'abstractNumId'))
    const shared = new Map<XmlElement | undefined, List['counts']>()
    for (const [id, instance] of instances) {
      const [linkedStyle] = styles.chain(settingOf(definitionOf(instance), 'numStyleLink'))
      const definition = definitionOf(instances.get(settingOf(linkedStyle, 'pPr', 'numPr', 'numId') ?? id))
      const counts = shared.get(definition) ?? []
      shared.set(definition, counts)
      const overrides = LEVELS.map((level) => atLevel(instance, 'lvlOverride', level))
      const levels = overrides.map((override, level) => child(override, 'lvl') ?? atLevel(definition, 'lvl', level))
      const restarts = overrides.map((override) => {
        const start = settingOf(override, 'startOverride')
        return start === undefined ? undefined : Number(start)
      })
      const starts = levels.map((level, index) => restarts[index] ?? Number(settingOf(level, 'start') ?? 1))
      this.#lists.set(id, { levels, counts, restarts, starts })
    }
  }

  /** Counts the paragraph. Undefined for one that is in no list. */
  next(paragraph: XmlElement): { label: string; depth: number } | undefined {
    const id = this.#styles.paragraphSetting(paragraph, 'numPr', 'numId')
    const list = id === '0' ? undefined : this.#lists.get(id)
    if (!list) return undefined
    const { levels, counts, restarts, starts } = list
    const depth = this.#depthOf(paragraph, list)
    const level = levels[depth]
    if (!level) return undefined
    for (const other of LEVELS) {
      if (other < depth) counts[other] ??= starts[other]
      if (other > depth && depth < Number(settingOf(levels[other], 'lvlRestart') ?? other)) counts[other] = undefined
    }
    const last = counts[depth]
    counts[depth] = restarts[depth] ?? (last === undefined ? starts[depth] : last + 1)
    restarts[depth] = undefined

    const pattern = (settingOf(level, 'lvlText') ?? `%${depth + 1}.`).slice(0, MAX_LABEL_CHARS)
    if (formatOf(level) === 'bullet') {
      const sign = drawnIn(child(level, 'rPr', 'rFonts')?.attributes.ascii, pattern)
      return { depth, label: TICK_OR_BOX.test(sign) ? `- ${sign}` : '-' }
    }
    const label = pattern.replace(/%([1-9])/g, (_, digit: string) => {
      const index = Number(digit) - 1
      const format = formatOf(levels[index])
      const isLegal = isOn(child(level, 'isLgl')) && format !== 'decimalZero'
      return numeralFor(isLegal ? 'decimal' : format, counts[index] ?? starts[index] ?? 1)
    })
    return { depth, label: label.trim() }
  }

  #depthOf(paragraph: XmlElement, { levels }: List): number {
    const direct = settingOf(paragraph, 'pPr', 'numPr', 'ilvl')
    if (direct) return Number(direct)
    for (const { attributes } of this.#styles.ofParagraph(paragraph)) {
      const linked = levels.findIndex((level) => settingOf(level, 'pStyle') === attributes.styleId)
      if (linked >= 0) return linked
    }
    return Number(this.#styles.paragraphSetting(paragraph, 'numPr', 'ilvl') ?? 0)
  }
}
