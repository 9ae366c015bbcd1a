import { boxFor, drawnFor, UNANSWERED } from '../word/fields.ts'

/** A field with no result in the text: its start, its instruction and its end. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: Word marks fields with these.
const BARE_FIELD = /\x13([^\x13-\x15]{1,400})\x14?\x15/g
const FORM_ANCHOR = '\x01'
const FORM_HEADER_BYTES = 0x44
const FORM_KINDS = { box: 1, list: 2 }
/** A format, two help texts and two macros lie between a list's default and its entries. */
const TEXTS_BEFORE_ENTRIES = 5

/** Where Word draws a tick box, a chosen entry, a symbol or a phonetic guide, and what. `formAt` finds a form's data. */
export function* drawnFields(
  text: string,
  formAt: (position: number) => Buffer | undefined,
): Generator<{ start: number; length: number; drawn: string }> {
  for (const { 0: field, 1: instruction = '', index } of text.matchAll(BARE_FIELD)) {
    const isForm = /^ {0,9}FORM(?:CHECKBOX|DROPDOWN)/.test(instruction)
    const drawn = isForm ? answerIn(formAt(index + field.indexOf(FORM_ANCHOR))) : drawnFor({ instruction })
    // The text cannot grow, so a longer entry shows that it is cut.
    const fitted = drawn.length > field.length ? `${drawn.slice(0, field.length - 1)}…` : drawn
    if (fitted) yield { start: index, length: field.length, drawn: fitted }
  }
}

function answerIn(data: Buffer | undefined): string {
  if (!data || data.length <= FORM_HEADER_BYTES) return '\ufffd'
  const bits = data.readUInt16LE(FORM_HEADER_BYTES + 4)
  const past = (text: number): number => text + 2 + 2 * data.readUInt16LE(text)
  let at = past(FORM_HEADER_BYTES + 10) + 2
  const given = (bits >> 2) & 0x1f
  const answer = given === UNANSWERED ? data.readUInt16LE(at) : given
  if ((bits & 3) === FORM_KINDS.box) return boxFor(answer === 1)
  if ((bits & 3) !== FORM_KINDS.list) return '\ufffd'
  at += 2
  for (let text = 0; text < TEXTS_BEFORE_ENTRIES; text++) at = past(at) + 2
  if (answer >= data.readUInt16LE(at + 2)) return ''
  at += 6
  for (let entry = 0; entry < answer; entry++) at = past(at)
  return data.toString('utf16le', at + 2, past(at))
}
