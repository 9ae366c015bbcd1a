import { literalPattern } from '../common/literal-pattern.ts'
import type { Document } from './document.ts'
import { LineIndex } from './lines.ts'
import type { Filter } from './selection.ts'

const CUT_MARK = '[around the content: menus, margins, footers and picture labels]'

/** The document with what was cut from it after its content, whose lines and offsets stay as they are. */
export function withCutText({ cutText, ...document }: Document): Document {
  if (!cutText) return document
  const start = document.text.length + 1
  const text = `${document.text}\n${CUT_MARK}\n${cutText}`
  return {
    ...document,
    text,
    marks: [...document.marks, { start, end: start + CUT_MARK.length }],
    // Without a section of its own, it would be taken for part of the last heading's.
    sections: [...document.sections, { unit: 'heading', level: 1, title: CUT_MARK, start, end: text.length }],
  }
}

/** Whether `find` matches in what was cut, or `lines` starts there, as it does to read around such a match. */
export function asksForCutText(document: Document, { find, lines }: Filter): boolean {
  if (!document.cutText) return false
  if (!lines) return find !== undefined && literalPattern([find].flat(), { anySpace: true }).test(document.cutText)
  const [own, all] = [new LineIndex(document.text), new LineIndex(withCutText(document).text)]
  return lines.some(({ first }) => first > own.count && first <= all.count)
}
