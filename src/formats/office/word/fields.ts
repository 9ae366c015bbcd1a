import { child, childrenNamed, type XmlElement } from '../open-xml.ts'
import { isOn, settingOf } from './styles.ts'
import { insertedSign } from './symbol-text.ts'

export interface Field {
  instruction: string
  /** The state of an old form's tick box or list. */
  form?: XmlElement
  /** True once the instruction has ended. The text that follows is the result that Word shows. */
  isInResult?: boolean
  hasResult?: boolean
}

/** In .doc and RTF, the answer of a form field that keeps its default. */
export const UNANSWERED = 25

const wordsOf = (instruction: string): string[] =>
  Array.from(instruction.matchAll(/"([^"]{0,2000})"|[^\s"]+/g), ([word, quoted]) => quoted ?? word)

export function addressOf({ instruction }: Field): string | undefined {
  const [name, target] = wordsOf(instruction)
  return name?.toUpperCase() === 'HYPERLINK' && !target?.startsWith('\\') ? target : undefined
}

export const isPageNumber = ({ instruction }: Field): boolean =>
  ['PAGE', 'NUMPAGES', 'SECTIONPAGES'].includes(wordsOf(instruction)[0]?.toUpperCase() ?? '')

export const boxFor = (isTicked: boolean): string => (isTicked ? '☒' : '☐')

/** What Word draws for a field that keeps no result in the text. */
export function drawnFor({ instruction, form }: Field): string {
  const [box, list] = [child(form, 'checkBox'), child(form, 'ddList')]
  if (box) return boxFor(isOn(child(box, 'checked') ?? child(box, 'default')))
  if (list) {
    const chosen = Number(settingOf(list, 'result') ?? settingOf(list, 'default') ?? 0)
    return settingOf(childrenNamed(list, 'listEntry')[chosen]) ?? ''
  }
  const [name = '', first, ...rest] = wordsOf(instruction)
  switch (name.toUpperCase()) {
    case 'SYMBOL':
      return insertedSign(rest.includes('\\f') ? rest[rest.indexOf('\\f') + 1] : undefined, Number(first))
    case 'MACROBUTTON':
      return rest.join(' ')
    case 'EQ': {
      // Older versions write a phonetic guide as one text raised over another.
      const [, guide, base] = /\\s\\up ?\d{1,3}\(([^()]{0,99})\)[,;]([^()]{0,99})\)/.exec(instruction) ?? []
      return base ? `${base}(${guide})` : instruction.trim()
    }
    default:
      return ''
  }
}
