// A page draws Arabic and Hebrew from left to right like all else. This finds the order in which they were typed.
import type { Run } from '../../documents/blocks.ts'

export const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/

/** `joiner` holds the parts of any figure together, as in 16:30, and `sign` those of a figure outside Arabic. */
type Kind = 'hebrew' | 'arabic' | 'latin' | 'digit' | 'joiner' | 'sign' | 'unit' | 'space' | 'other'

/** A character, or a stretch that is in reading order already. */
interface Part {
  run: Run
  kind: Kind
}

/** How far a figure may reach and still belong to the left-to-right word before it. */
const MAX_FIGURE_CHARS = 24
const OPENING = '([{«'
const CLOSING = ')]}»'
const MIRRORED = '()[]{}<>«»‹›≤≥'

function kindOf(text: string): Kind {
  if (/[\p{L}\p{M}]/u.test(text)) {
    if (!RIGHT_TO_LEFT.test(text)) return 'latin'
    return /[\u0590-\u05ff]/.test(text) ? 'hebrew' : 'arabic'
  }
  if (/\p{N}/u.test(text)) return 'digit'
  if (/^[.,:/\u060c\u066b\u066c]$/.test(text)) return 'joiner'
  if (/^[-+−]$/.test(text)) return 'sign'
  if (/^[%‰°#\u066a\p{Sc}]$/u.test(text)) return 'unit'
  return text === ' ' ? 'space' : 'other'
}

const runsLeftwards = ({ kind }: Part): boolean => kind === 'hebrew' || kind === 'arabic'

/** `runs` stand from left to right, and each is moved as a whole. */
export function inReadingOrder(runs: Run[]): Run[] {
  const parts = runs.map((run) => ({ run, kind: kindOf(run.text) }))
  const lead = parts.reduce(
    (total, part) => total + part.run.text.length * (runsLeftwards(part) ? 1 : part.kind === 'latin' ? -0.5 : 0),
    0,
  )
  if (lead > 0) return fromTheRight(parts)
  // A left-to-right line, in which only the Arabic or Hebrew phrases are turned.
  const phrases: Run[][] = []
  for (let start = 0; start < parts.length; ) {
    let end = start + 1
    if (runsLeftwards(parts[start] as Part)) {
      for (let at = end; at < parts.length && parts[at]?.kind !== 'latin'; at++)
        if (runsLeftwards(parts[at] as Part)) end = at + 1
    }
    phrases.push(end > start + 1 ? fromTheRight(parts.slice(start, end)) : runs.slice(start, end))
    start = end
  }
  return phrases.flat()
}

function fromTheRight(parts: Part[]): Run[] {
  const stretches: Part[][] = []
  let isInArabic = false
  for (let end = parts.length; end > 0; ) {
    const { kind } = parts[end - 1] as Part
    if (kind === 'arabic' || kind === 'hebrew') isInArabic = kind === 'arabic'
    const start = startOfStretch(parts, end, isInArabic)
    stretches.push(parts.slice(start, end))
    end = start
  }
  const mirrors = hasBracketsAsDrawn(stretches)
  return stretches.flatMap((stretch) =>
    stretch.map(({ run }) => {
      const at = mirrors && stretch.length === 1 && run.text.length === 1 ? MIRRORED.indexOf(run.text) : -1
      return at < 0 ? run : { ...run, text: MIRRORED.charAt(at ^ 1) }
    }),
  )
}

/** Where the figure or left-to-right phrase that ends at `end` begins. Anything else is a stretch of one. */
function startOfStretch(parts: Part[], end: number, isInArabic: boolean): number {
  const is = (at: number, ...kinds: Kind[]): boolean => kinds.includes(parts[at]?.kind ?? 'space')
  let start = end - 1
  if (is(start, 'unit') && is(start - 1, 'digit')) start--
  if (!is(start, 'digit', 'latin')) return start
  for (;;) {
    const joins = is(start - 1, 'joiner') || (is(start - 1, 'sign') && !isInArabic)
    if (is(start - 1, 'digit', 'latin')) start--
    else if (joins && is(start - 2, 'digit')) start -= 2
    else {
      // Punctuation and spaces belong to the phrase if a left-to-right word stands before them.
      let before = start - 1
      while (before >= 0 && !is(before, 'latin', 'hebrew', 'arabic', 'digit')) before--
      let word = before
      while (is(word, 'digit', 'joiner', 'sign', 'space') && word > before - MAX_FIGURE_CHARS) word--
      if (!is(word, 'latin')) break
      start = word
    }
  }
  if (is(start - 1, 'unit') && !isInArabic) start--
  if (is(start, 'digit', 'unit') && is(start - 1, 'sign') && is(start - 2, 'space')) start--
  return start
}

/** Some programs name a bracket by its shape, and others as it was typed. Read rightly, brackets hug their words. */
function hasBracketsAsDrawn(stretches: Part[][]): boolean {
  const isWord = (at: number): boolean =>
    stretches[at]?.some(({ kind }) => kind !== 'space' && kind !== 'joiner' && kind !== 'other') ?? false
  let [votes, first] = [0, 0]
  for (const [at, stretch] of stretches.entries()) {
    const text = stretch.length === 1 ? (stretch[0] as Part).run.text : ''
    if (text.length !== 1) continue
    const side = OPENING.includes(text) ? 1 : CLOSING.includes(text) ? -1 : 0
    first ||= side
    votes += side * (Number(isWord(at + 1)) - Number(isWord(at - 1)))
  }
  return (votes || first) <= 0
}
