import { countOf, formatCount, oneLine } from '../common/text.ts'
import { unpackText } from '../documents/document.ts'
import { previewLog } from './log-preview.ts'
import { previewPage } from './page-preview.ts'
import { previewSearch } from './search-preview.ts'

export interface ReceiptRequest {
  toolName: string
  path: string
  /** The receipt is shorter than this. */
  belowChars: number
}

export const RECEIPT_OPENING = '[squeeze trimmed this '
const USUAL_CHARS = 3600
const MIN_PREVIEW_CHARS = 250

/** Undefined where the path alone leaves no room for a preview. */
export function makeReceipt(text: string, { toolName, path, belowChars }: ReceiptRequest): string | undefined {
  const lines = text.split('\n')
  const size = `${formatCount(text.length)} characters, ${countOf(lines.length - Number(lines.at(-1) === ''), 'line')}`
  const header = [
    `${RECEIPT_OPENING}${oneLine(toolName, 64)} output: ${size}. All of it is saved in`,
    path,
    'For more, call squeeze with that path as `file` and a question, or read it. A preview follows.]\n',
  ].join('\n')
  const room = Math.min(USUAL_CHARS, belowChars - 1) - header.length
  if (room < MIN_PREVIEW_CHARS) return undefined
  const preview =
    previewPage(toolName, text, lines, room) ?? previewSearch(lines, room) ?? previewLog(text, lines, room)
  return preview.length <= room ? header + preview : undefined
}

export const trimmingJobs = {
  receipt: (request: ReceiptRequest & { utf8: Uint8Array }): string | undefined =>
    makeReceipt(unpackText(request.utf8), request),
}
