import { countOf, formatCount, oneLine } from '../common/text.ts'
import { unpackText } from '../documents/document.ts'
import { previewLog } from './log-preview.ts'
import { previewPage } from './page-preview.ts'
import { previewSearch } from './search-preview.ts'
import { findToolNotes, type ToolNotes } from './tool-notes.ts'

interface ReceiptRequest {
  toolName: string
  path: string
  /** The receipt is shorter than this. */
  belowChars: number
}

export const RECEIPT_OPENING = '[squeeze trimmed this '
const USUAL_CHARS = 3600
const MIN_PREVIEW_CHARS = 250
const CLOSING_SHARE = 0.4
const WHAT_IS_SAVED: Record<ToolNotes['cut'], string> = {
  no: 'All of it is saved in',
  saved: 'The tool had already cut it; its note below names the full output. The part that it returned is saved in',
  lost: 'The tool had already cut it. The part that it returned is saved in',
}

/** Undefined where the path and the tool's own notes leave no room for a preview. */
export function makeReceipt(text: string, { toolName, path, belowChars }: ReceiptRequest): string | undefined {
  const lines = text.split('\n')
  const size = `${formatCount(text.length)} characters, ${countOf(lines.length - Number(lines.at(-1) === ''), 'line')}`
  const maxChars = Math.min(USUAL_CHARS, belowChars - 1)
  const { bodyLineCount, closing, cut } = findToolNotes(lines, maxChars * CLOSING_SHARE)
  const header = [
    `${RECEIPT_OPENING}${oneLine(toolName, 64)} output: ${size}. ${WHAT_IS_SAVED[cut]}`,
    path,
    'For more, call squeeze with that path as `file` and a question, or read it. A preview follows.]\n',
  ].join('\n')
  const ending = closing.map((line) => `\n${line}`).join('')
  const room = maxChars - header.length - ending.length
  if (room < MIN_PREVIEW_CHARS) return undefined
  const bodyLines = lines.slice(0, bodyLineCount)
  const body = bodyLines.join('\n')
  const preview =
    previewPage(toolName, body, bodyLines, room) ??
    previewSearch(toolName, bodyLines, room) ??
    previewLog(body, bodyLines, room)
  return preview.length <= room ? header + preview + ending : undefined
}

export const trimmingJobs = {
  receipt: (request: ReceiptRequest & { utf8: Uint8Array }): string | undefined =>
    makeReceipt(unpackText(request.utf8), request),
}
