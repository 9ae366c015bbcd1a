import { countOf, formatCount, oneLine } from '../common/text.ts'
import { previewLog } from './log-preview.ts'
import { previewPage } from './page-preview.ts'
import { previewSearch } from './search-preview.ts'
import { findToolNotes, type ToolNotes } from './tool-notes.ts'
import type { CutStream } from './tool-output.ts'

export interface ReceiptRequest {
  toolName: string
  path: string
  cutStreams?: CutStream[]
  /** The receipt is shorter than this. */
  belowChars: number
}

export const RECEIPT_OPENING = '[squeeze trimmed this '
const USUAL_CHARS = 3600
const MIN_PREVIEW_CHARS = 250
const CLOSING_SHARE = 0.4
const FOR_MORE = 'call squeeze with that path as `file` and a question, or read it.'
const WAS_CUT = 'The tool had already cut it'

/** Sends the agent to the whole output where there is one, and never passes a cut copy off as that. */
function whereToLook(path: string, cut: ToolNotes['cut'], cutStreams: CutStream[]): string {
  const copy = `The preview and its line numbers are of the part that the tool returned, saved in\n${path}`
  const wholes = cutStreams.flatMap(({ name, wholePath }) =>
    wholePath ? `All of its ${name} is in\n${wholePath}` : [],
  )
  if (wholes.length > 0) return `${WAS_CUT}. ${wholes.join('\n')}\nFor more, ${FOR_MORE} ${copy}\n`
  // A path that only the text names is left as the tool's word: a file or a page can print such a note too.
  if (cut === 'saved' && cutStreams.length === 0)
    return `${WAS_CUT}; its note below names the full output. For more, ${FOR_MORE} ${copy}\n`
  if (cut === 'no' && cutStreams.length === 0)
    return `All of it is saved in\n${path}\nFor more, ${FOR_MORE} A preview follows.`
  return `${WAS_CUT}, and only the part that it returned is saved in\n${path}\nFor more of that part, ${FOR_MORE} For the rest, run the tool again on less.`
}

/** Undefined where the path and the tool's own notes leave no room for a preview. */
export function makeReceipt(text: string, request: ReceiptRequest): string | undefined {
  const { toolName, path, belowChars, cutStreams = [] } = request
  const lines = text.split('\n')
  const size = `${formatCount(text.length)} characters, ${countOf(lines.length - Number(lines.at(-1) === ''), 'line')}`
  const maxChars = Math.min(USUAL_CHARS, belowChars - 1)
  const { bodyLineCount, closing, cut } = findToolNotes(lines, maxChars * CLOSING_SHARE)
  const header = `${RECEIPT_OPENING}${oneLine(toolName, 64)} output: ${size}. ${whereToLook(path, cut, cutStreams)}]\n`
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
