import { wordSet } from '../../../common/text.ts'
import { asBuffer } from '../../format.ts'
import { boxFor, drawnFor, isPageNumber, UNANSWERED } from '../word/fields.ts'
import { MIN_LIFT_HALF_POINTS } from '../word/styles.ts'
import { drawnIn } from '../word/symbol-text.ts'
import { CODE_STYLE, type Script, scriptOf } from './script.ts'

interface Field {
  instruction: string
  hasResult: boolean
  entries: string[]
  answer?: number
  defaultAnswer?: number
}

interface Group {
  field?: Field
  /** Set in the group that opens a comment, a note, a header or a footer: how much was written before its content. */
  aside?: { kind: string; start: number }
  /** Set throughout a header or footer: its own words so far. */
  margin?: { words: string }
  /** In a margin, the number of whichever page was drawn last, which is no evidence. */
  isPageNumber?: boolean
  isDeleted?: boolean
  isHidden?: boolean
  isLifted?: boolean
  script?: Script
  paragraphStyle?: number
  font?: number
  /** Set where the characters are data or instructions, which must stay as they are. */
  destination?: string
  /** How many characters follow each `\u` for readers that know no Unicode. */
  fallbackLength: number
}

const DESTINATIONS = wordSet(
  'fonttbl colortbl stylesheet listtable listoverridetable revtbl info pict objdata fldinst sp listtext pntext',
)
const MARGINS = wordSet('header headerl headerr headerf footer footerl footerr footerf')
const CHARACTER_WORDS = wordSet(
  'par line tab emdash endash bullet lquote rquote ldblquote rdblquote emspace enspace chftn',
)
/** After each of these, the converter is told afresh whether the text is raised or lowered. */
const EMPHASIS_WORDS = wordSet('b i s cs pard super sub up nosupersub footnote')
const EMPHASIS = { raised: '\\b1\\i0 ', lowered: '\\b0\\i1 ', none: '\\b0\\i0 ' }
/** Stands where something was taken out, so that a control word does not run into what follows. */
const NOTHING = '{}'
const PLAIN = { isDeleted: false, isHidden: false, isLifted: false, script: undefined, font: undefined }

const escaped = (text: string): string =>
  `{\\uc1${text
    .split('')
    .map((unit) => `\\u${(unit.charCodeAt(0) << 16) >> 16}?`)
    .join('')}}`

function drawnForField({ instruction, entries, answer = UNANSWERED, defaultAnswer = 0 }: Field): string {
  const chosen = answer === UNANSWERED ? defaultAnswer : answer
  if (instruction.includes('FORMCHECKBOX')) return boxFor(chosen === 1)
  return entries[chosen] ?? drawnFor({ instruction })
}

/** Takes out what is deleted or hidden, marks raised text, and spells out symbols, fields, comments and headers. */
export function rtfAsShown(bytes: Uint8Array): Uint8Array {
  const source = asBuffer(bytes).toString('latin1')
  const tokens = /\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([\da-fA-F]{2})|\\[\s\S]|[{}\r\n]|[^\\{}\r\n]+/y
  const fontNames = new Map<number | undefined, string>()
  /** By a code style's number, where its name lies in `written`. */
  const codeStyleNames = new Map<number | undefined, number>()
  const outer: Group[] = []
  const written: string[] = []
  let group: Group = { fallbackLength: 1 }
  let fallbackToDrop = 0
  let fallbackToKeep = 0
  /** A font's name stands beside its number. Groups further in hold other facts about it. */
  let fontDepth = 0

  const isGone = (): boolean => Boolean(group.isDeleted || group.isHidden || group.isPageNumber)
  /** Undefined where the characters can stay as they are written. */
  function replacement(text: string): string | undefined {
    if (isGone()) return NOTHING
    const codeStyleName = scriptOf(group) && codeStyleNames.get(group.paragraphStyle)
    if (codeStyleName) written[codeStyleName] = ';'
    const shown = drawnIn(fontNames.get(group.font)?.split(';')[0], text)
    return shown === text ? undefined : escaped(shown)
  }

  const comments: string[] = []
  /** By label and words, since the first, odd and even pages of each section mostly say the same. */
  const margins = new Map<string, string>()

  function noteInMargin(text: string): void {
    if (group.margin && !group.destination && !isGone()) group.margin.words += text
  }

  function noteInField(text: string): void {
    const { field, destination } = group
    if (!field) return
    if (!destination) field.hasResult = true
    else if (field.entries.length > 0) field.entries.push(`${field.entries.pop()}${text}`)
    else field.instruction += text
  }

  /** Returns what follows the group. */
  function closeGroup(): string {
    const { aside, field, margin } = group
    const wasGone = isGone()
    group = outer.pop() ?? group
    if (aside?.kind === 'annotation')
      comments.push(`\\par\\pard\\plain{\\b\\i Comment: }{${written.slice(aside.start).join('')}}`)
    if (aside && margin && MARGINS.has(aside.kind)) {
      const label = `Page ${aside.kind.slice(0, 'header'.length)}: `
      const content = written.splice(aside.start).join('')
      if (/[^\s!-/:-@|]/.test(margin.words))
        margins.set(label + margin.words, `\\par\\pard\\plain{\\b\\i ${label}}{${content}}`)
    }
    if (aside?.kind === 'footnote' && isGone()) written.length = aside.start - 1
    const isDrawn = field && field !== group.field && !field.hasResult && !wasGone && !group.destination
    return isDrawn ? escaped(drawnForField(field)) : ''
  }

  function writeText(token: string, text: string): string {
    if (group.destination === 'fonttbl' && outer.length <= fontDepth)
      fontNames.set(group.font, (fontNames.get(group.font) ?? '') + text)
    if (group.destination === 'stylesheet' && CODE_STYLE.test(text.trim()))
      codeStyleNames.set(group.paragraphStyle, written.length)
    noteInMargin(text)
    // Bytes of a code page that is not decoded here must not pass for Latin letters.
    noteInField(text.slice(fallbackToKeep).replace(/[\x80-\xff]/g, '\ufffd'))
    if (group.destination) {
      fallbackToKeep = Math.max(fallbackToKeep - text.length, 0)
      return token
    }
    const skipped = Math.min(fallbackToDrop + fallbackToKeep, text.length)
    const split = skipped === text.length ? token.length : skipped
    const kept = fallbackToKeep > 0 ? token.slice(0, split) : ''
    fallbackToDrop = Math.max(fallbackToDrop - skipped, 0)
    fallbackToKeep = Math.max(fallbackToKeep - skipped, 0)
    return skipped === text.length ? kept : kept + (replacement(text.slice(skipped)) ?? token.slice(split))
  }

  function writeWord(token: string, word: string, value: number | undefined): string {
    const isOn = value !== 0
    if (DESTINATIONS.has(word)) group.destination ??= word
    else if (word === 'deleted' || word === 'mvf') group.isDeleted = isOn
    else if (word === 'v') group.isHidden = isOn
    else if (word === 'super') group.script = isOn ? 'raised' : undefined
    else if (word === 'up') group.isLifted = (value ?? MIN_LIFT_HALF_POINTS) >= MIN_LIFT_HALF_POINTS
    else if (word === 'sub') group.script = isOn ? 'lowered' : undefined
    else if (word === 'nosupersub') group.script = undefined
    else if (word === 'footnote') Object.assign(group, { script: undefined, isLifted: false })
    else if (word === 's' || word === 'pard') group.paragraphStyle = value
    else if (word === 'plain') Object.assign(group, PLAIN)
    else if (word === 'field') group.field = { instruction: '', hasResult: false, entries: [] }
    else if (word === 'ffl') group.field?.entries.push('')
    else if (word === 'ffres' && group.field) group.field.answer = value
    else if (word === 'ffdefres' && group.field) group.field.defaultAnswer = value
    else if (word === 'uc') group.fallbackLength = value ?? 1
    else if (word === 'f') {
      group.font = value
      fontDepth = outer.length
    }
    if (word === 'annotation' || word === 'footnote') group.aside = { kind: word, start: written.length + 1 }
    if (MARGINS.has(word) && !group.margin)
      Object.assign(group, PLAIN, { aside: { kind: word, start: written.length + 1 }, margin: { words: '' } })
    if (word === 'fldrslt' && group.margin && group.field && isPageNumber(group.field)) {
      group.isPageNumber = true
      return `${token}{\\b\\i #}`
    }
    if (word === 'u') {
      noteInMargin(String.fromCharCode(value ?? 0))
      noteInField(String.fromCharCode(value ?? 0))
      fallbackToKeep = group.fallbackLength
    }
    if (group.destination) return word === 'b' || word === 'i' ? EMPHASIS.none : token
    if (EMPHASIS_WORDS.has(word)) return token + EMPHASIS[scriptOf(group) ?? 'none']
    if (word !== 'u') return isGone() && CHARACTER_WORDS.has(word) ? NOTHING : token
    const replaced = replacement(String.fromCharCode(value ?? 0))
    fallbackToDrop = replaced ? group.fallbackLength : 0
    fallbackToKeep = replaced ? 0 : group.fallbackLength
    return replaced ?? token
  }

  for (let match = tokens.exec(source); match; match = tokens.exec(source)) {
    const [token, word, digits, hex] = match
    if (word === 'bin') {
      tokens.lastIndex += Math.max(Number(digits ?? 0), 0)
      written.push(source.slice(match.index, tokens.lastIndex))
    } else if (word) written.push(writeWord(token, word, digits ? Number(digits) : undefined))
    else if (hex) written.push(writeText(token, String.fromCharCode(Number.parseInt(hex, 16))))
    else if (token === '{' || token === '}') {
      if (token === '{') {
        outer.push(group)
        group = { ...group, aside: undefined }
        written.push(token)
      } else {
        const after = closeGroup()
        written.push(outer.length === 0 ? [...margins.values(), ...comments.splice(0)].join('') : '', token, after)
        if (outer.length === 0) margins.clear()
      }
      fallbackToDrop = fallbackToKeep = 0
    } else if (token === '\\_') written.push(writeText('-', '-'))
    else if (/^\\[\\{}~]/.test(token)) written.push(writeText(token, token === '\\~' ? ' ' : token.slice(1)))
    else written.push(/^[\\\r\n]/.test(token) ? token : writeText(token, token))
  }
  return Buffer.from(written.join(''), 'latin1')
}
