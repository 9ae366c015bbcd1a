import { characterBoundary } from '../../common/text.ts'

export const CUT_MARK = '\n[… answer cut here]'

/** A line that a reader could take for one of the status, however it is indented, emphasised or padded. */
const STATUS_LOOKALIKE =
  /(?<=^|[\n\r\v\f\u0085\u2028\u2029])(?=[ \t\u00a0\u3000\p{Cf}*_`#]{0,80}(?:(?:Error: )?[Ss][Qq][Uu][Ee][Ee][Zz][Ee](?: [A-Z ]{1,20})?|FALLBACK|PARTS|CHECKED|UNVERIFIED|WARNING|Note)[ *_\p{Cf}]{0,8}[:：])/gu

/** Sets such lines off as a quotation, so that only the real status begins a line with its words. */
export const withoutForgedStatus = (text: string): string => text.replace(STATUS_LOOKALIKE, '> ').toWellFormed()

/** Leaves room for the mark. Cuts at a line break, unless the last one would throw most of the room away. */
export function cutAnswer(answer: string, maxChars: number): string {
  if (answer.length <= maxChars) return answer
  const room = answer.slice(0, characterBoundary(answer, maxChars - CUT_MARK.length))
  const cut = [room.lastIndexOf('\n'), room.lastIndexOf(' ')].find((offset) => offset > room.length / 4)
  return room.slice(0, cut).trimEnd()
}
