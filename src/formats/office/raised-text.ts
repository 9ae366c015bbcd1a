/**
 * A raised character travels as a private-use one, which the converter passes on untouched. It is spelt out once its
 * whole paragraph is known, so a power that was typed as several runs gets one caret.
 */
export type Position = 'raised' | 'lowered'

/** Text moved up by hand counts as raised from here on. Less is an adjustment of the line. */
export const MIN_LIFT_HALF_POINTS = 6

const FIRST_CODE: Record<Position, number> = { lowered: 0xf600, raised: 0xf700 }
const LATIN_1_CODES = 0x100
const SHIFTED_RUN = /[\uf600-\uf6ff]+|[\uf700-\uf7ff]+/g
const NEEDS_NO_CARET = /^(?:st|nd|rd|th|er|re|e|ème|º|ª|TM)$/

/** Keeps the length of the text. */
export const shift = (text: string, position: Position | undefined): string =>
  position
    ? text
        .replace(/[−–‑]/g, '-')
        .replace(/[ -\xff]/g, (character) => String.fromCharCode(FIRST_CODE[position] + character.charCodeAt(0)))
    : text

/** 10 with a raised 6 must not read as 106, nor 101 with a lowered 2 as 1012. CO2 stays as people search for it. */
export const spellShifted = (paragraph: string): string =>
  paragraph.replace(SHIFTED_RUN, (run: string, start: number) => {
    const plain = Array.from(run, (character) => String.fromCharCode(character.charCodeAt(0) % LATIN_1_CODES)).join('')
    const text = plain.trim()
    const isRaised = run.charCodeAt(0) >= FIRST_CODE.raised
    const needsSign = isRaised
      ? /^[-+(]{0,2}[\p{L}\d]/u.test(text) && !NEEDS_NO_CARET.test(text)
      : /^\d/.test(text) && /\d/.test(paragraph.charAt(start - 1))
    if (!needsSign) return plain
    const after = plain.slice(plain.trimEnd().length)
    const runsOn = after === '' && /\d/.test(paragraph.charAt(start + run.length))
    const isWhole = /^\([^()]*\)$/.test(text) || (/^[-+]?[\p{L}\d.]+$/u.test(text) && !runsOn)
    return `${isRaised ? '^' : '_'}${isWhole ? text : `(${text})`}${after}`
  })
