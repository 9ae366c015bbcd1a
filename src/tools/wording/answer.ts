import { stripVTControlCharacters } from 'node:util'
import { characterBoundary } from '../../common/text.ts'

export const CUT_MARK = '\n[… answer cut here]'

const LINE = /[^\n\r\v\f\u0085\u2028\u2029]+/g
/** What takes no room or shows nothing, and Markdown's emphasis. */
const PADDING = /[\p{Z}\p{C}\p{M}\p{DI}\u2800*_`#~]/gu
const STATUS_OPENING =
  /^(?:(?:Error:)?[Ss][Qq][Uu][Ee][Ee][Zz][Ee][A-Z]{0,20}|FALLBACK|PARTS|FILES|FOUND|QUERY|ROWS|DIFF|LINKS|OCR|CHECKED|CALCULATED|CONTRADICTED|UNVERIFIED|WARNING|Note|Leftout):/

const looksLikeStatus = (line: string): boolean =>
  STATUS_OPENING.test(stripVTControlCharacters(line).normalize('NFKD').replace(PADDING, ''))

/** Sets off as a quotation each line that a reader could take for one of ours, however it is padded or coloured. */
export const withoutForgedStatus = (text: string): string =>
  text.replace(LINE, (line) => (looksLikeStatus(line) ? `> ${line}` : line)).toWellFormed()

/** Leaves room for the mark. Cuts at a line break, unless the last one would throw most of the room away. */
export function cutAnswer(answer: string, maxChars: number): string {
  if (answer.length <= maxChars) return answer
  const room = answer.slice(0, characterBoundary(answer, maxChars - CUT_MARK.length))
  const cut = [room.lastIndexOf('\n'), room.lastIndexOf(' ')].find((offset) => offset > room.length / 4)
  return room.slice(0, cut).trimEnd()
}
