import { type Block, type Inline, note } from '../../documents/blocks.ts'
import { decodeSource } from '../decode.ts'
import type { Format } from '../format.ts'
import { type Cue, parseCues, parseEvents } from './cues.ts'

const OPENING = /^(?:WEBVTT|\[Script Info\]|(?:\d{1,9}\s{1,9})?\d{1,3}:\d\d?:\d\d?[.,]\d{1,3} {0,9}-->)/
const SECONDS_BETWEEN_TIMES = 30
/** A dash, chevrons or a name with a colon, as a new speaker is shown. */
const NEW_SPEAKER = /^(?:-|>>|[^:：]{1,30}(?:: |：))/
const MAX_ROLLING_LINES = 4

export const subtitles: Format = {
  traits: { isTimed: true },
  // Without its NULs, the opening in UTF-16 reads like that in any other encoding.
  accepts: ({ head }) => OPENING.test(head.replaceAll('\0', '').replace(/^[\xef\xbb\xbf\xfe\xff\s]+/, '')),
  async convert(input) {
    const { text, ...encoding } = decodeSource(input, 'text')
    const lines = text.trim().split(/\r{0,2}\n|\r/)
    const cues = lines[0]?.startsWith('[') ? parseEvents(lines) : parseCues(lines)
    if (!cues?.length) return undefined
    const { decodeHTMLStrict } = await import('entities')
    const said = cues.map((cue) => ({ ...cue, lines: cue.lines.filter(Boolean).map((line) => decodeHTMLStrict(line)) }))
    return { contents: { format: 'subtitles', blocks: runningText(withoutRolling(said)), ...encoding } }
  },
}

/** Rolling captions show each line again above the next. In other files, a line that comes twice was said twice. */
function withoutRolling(cues: Cue[]): Cue[] {
  const fresh = cues.map((cue, index) => ({
    ...cue,
    lines: cue.lines.slice(overlap(cues[index - 1]?.lines, cue.lines)),
  }))
  const rolled = fresh.filter(({ lines }, index) => lines.length > 0 && lines.length !== cues[index]?.lines.length)
  return rolled.length >= Math.max(2, cues.length / 4) ? fresh : cues
}

function overlap(before: string[] = [], lines: string[]): number {
  let count = Math.min(before.length, lines.length, MAX_ROLLING_LINES)
  while (count > 0 && before.slice(-count).join('\n') !== lines.slice(0, count).join('\n')) count--
  return count
}

/** A line for each speaker's turn, and a new one with the time every so often. */
function runningText(cues: Cue[]): Block[] {
  const turns: Inline[][] = []
  let marked = -Infinity
  for (const { seconds, lines } of cues) {
    for (const line of lines) {
      if (Math.abs(seconds - marked) >= SECONDS_BETWEEN_TIMES) {
        turns.push([...note(clockTime(seconds)), ` ${line}`])
        marked = seconds
      } else if (NEW_SPEAKER.test(line)) turns.push([line])
      else turns.at(-1)?.push(` ${line}`)
    }
  }
  return turns.map((content) => ({ kind: 'text', content, isTight: true }))
}

const clockTime = (seconds: number): string =>
  [seconds / 3600, (seconds / 60) % 60, seconds % 60].map((part) => String(Math.floor(part)).padStart(2, '0')).join(':')
