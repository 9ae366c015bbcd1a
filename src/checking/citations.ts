import type { Range, Span } from '../documents/document.ts'
import { parseRanges } from '../documents/ranges.ts'

export interface Citation extends Span {
  unit: 'page' | 'slide' | 'line'
  ranges: Range[]
  text: string
}

const NUMBERS = String.raw`\d{1,9}(?:\.\d{1,3})?(?![\d%]|,\d)`
const RANGE = `${NUMBERS}(?: ?(?:[-–—~至到]|to) ?${NUMBERS})?`
const LIST = `${RANGE}(?: ?(?:[,&、和]|,? ?and) ?${RANGE}){0,12}`
const PLACE =
  'page|pg?\\.|line|row|source|slide|sheet|part|seite|zeile|ligne|p[aá]gina|l[ií]nea|стр\\.|section|note|item|step|table|figure|exhibit|chapter|cell|clause|§'
const REFERENCE = new RegExp(
  [
    `(?<!\\p{L})(?:(?:${PLACE})[sn]|pp\\.?)[ #]{0,2}${LIST}`,
    `(?<!\\p{L})(?:${PLACE})[ #]{0,2}${RANGE}`,
    `第 ?${LIST} ?(?:[页頁行章条节]|部分)`,
    String.raw`来源 ?\d{1,2}|\d{1,6} ?(?:ページ|行目)|\bL\d{1,6}(?:-L?\d{1,6})?\b|(?<=\.[a-z][a-z\d]{0,5}):\d{1,6}(?:[-–]\d{1,6})?\b`,
  ].join('|'),
  'giu',
)
const LIST_MARK =
  /\[\^?\d{1,2}\]|^[ \t>#*|-]{0,12}\(?\d{1,3}(?:[.)](?=\s)(?! [-+*/×÷−] )|[、）])|(?<![^\s：；，。])[(（]\d[)）]|(?<!\w)#\d\d?\b|(?<=[:;,.] |and )\d\)(?= )/gm
const UNITS: [RegExp, Citation['unit']][] = [
  [/^(?:p(?:age|g|p|\.|[aá]gina)|seite|стр)|[页頁]|ページ/i, 'page'],
  [/^slide/i, 'slide'],
  [/^(?:line|zeile|ligne|l[ií]nea|L\d|:)|行/i, 'line'],
]

/** Blanks the numbers that say where something stands, number a list or name a source, since they are no figures. */
export function takeCitations(prose: string, labels: string[]): { unread: string; citations: Citation[] } {
  const citations: Citation[] = []
  const blank = (text: string): string => '¦'.repeat(text.length)
  const unreferenced = prose.replace(REFERENCE, (text: string, start: number) => {
    const unit = UNITS.find(([words]) => words.test(text))?.[1]
    const ranges = parseRanges(text.replace(/[至到]|\bto\b/g, '-').replace(/[^\d\-–—~]+/g, ' '))
    if (unit && ranges)
      citations.push({ unit, ranges, text: text.replace(/^:/, 'line '), start, end: start + text.length })
    return blank(text)
  })
  const names = labels
    .flatMap((label) => [label, label.split(/[\\/]/).at(-1) ?? ''])
    .filter((name) => /\d/.test(name) && /\p{L}/u.test(name))
  return {
    unread: names.reduce((text, name) => text.replaceAll(name, blank), unreferenced.replace(LIST_MARK, blank)),
    citations,
  }
}
