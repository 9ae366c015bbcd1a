/** The page headers and footers of a .doc, which the converter passes over. */
import { type Block, ours, type Run } from '../../../documents/blocks.ts'
import { isPageNumber } from '../word/fields.ts'
import { structureAt } from './doc-runs.ts'

const MAIN_LENGTH_OFFSET = 0x4c
const FOOTNOTES_LENGTH_OFFSET = 0x50
const STORIES_POINTER = 0xf2
/** The list opens with the rules that stand above notes. */
const SEPARATOR_STORIES = 6
/** Each section has these, for its even, odd and first pages. */
const KINDS = ['header', 'header', 'footer', 'footer', 'header', 'footer']
const FIELD = { start: '\x13', result: '\x14', end: '\x15' }
const SPACING = new Map([
  ['\r', '\n'],
  ['\v', '\n'],
  ['\t', ' '],
  ['\x07', ' | '],
])

/** `textBetween` gives the file's text by position, a run for each character. */
export function docMargins(main: Buffer, table: Buffer, textBetween: (start: number, end: number) => Run[]): Block[] {
  const first = main.readUInt32LE(MAIN_LENGTH_OFFSET) + main.readUInt32LE(FOOTNOTES_LENGTH_OFFSET)
  const stories = structureAt(main, table, STORIES_POINTER)
  const distinct = new Map<string, Block>()
  let reached = 0
  // The last two positions close the list.
  for (let index = SEPARATOR_STORIES; 4 * (index + 3) <= stories.length; index++) {
    const start = Math.max(stories.readUInt32LE(4 * index), reached)
    reached = Math.max(stories.readUInt32LE(4 * index + 4), start)
    const runs = shown(textBetween(first + start, first + reached))
    const words = runs.map(({ text, isOurs }) => (isOurs ? '' : text)).join('')
    const label = `Page ${KINDS[(index - SEPARATOR_STORIES) % KINDS.length]}: `
    if (/[^\s\p{P}|]/u.test(words)) distinct.set(label + words, { kind: 'text', content: [ours(label), ...runs] })
  }
  return [...distinct.values()]
}

/** Without the instructions of fields. The number of whichever page was drawn last is no evidence. */
function shown(characters: Run[]): Run[] {
  const runs: Run[] = []
  const fields: { instruction: string; inResult: boolean; isUnseen: boolean }[] = []
  for (const { text: character, script } of characters) {
    const field = fields.at(-1)
    const isUnseen = field !== undefined && (field.isUnseen || !field.inResult)
    if (character === FIELD.start) fields.push({ instruction: '', inResult: false, isUnseen })
    else if (character === FIELD.end) fields.pop()
    else if (field && character === FIELD.result) field.inResult = true
    else if (field && isUnseen) field.instruction += character
    else {
      const text = SPACING.get(character) ?? (character < ' ' ? '' : character)
      const isOurs = field && isPageNumber(field)
      const last = runs.at(-1)
      if (last && last.script === script && last.isOurs === isOurs) last.text += text
      else runs.push({ text, script, isOurs })
    }
  }
  const [opening, closing] = [runs[0], runs.at(-1)]
  if (opening) opening.text = opening.text.trimStart()
  if (closing) closing.text = closing.text.trimEnd()
  return runs
}
