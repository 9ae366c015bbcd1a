export interface Cue {
  seconds: number
  lines: string[]
}

const TIME = /^(?:(\d{1,3}):)?(\d\d?):(\d\d?)(?:[.,]\d{1,3})?$/
/** Only the tags of these formats, since a speaker may well say "a <b and c> d" or "List<T>". */
const STYLING =
  /<\/?(?:[biucv]|ruby|rt)(?:\.[\w.-]{1,100})?>|<\/?(?:font|lang)\b[^<>]{0,200}>|<\d[\d:.]{4,14}>|\{\\[^{}]{0,500}\}/gi
const VOICE = /<v(?:\.[\w.-]{1,100})? ([^<>]{1,100})>/g

function secondsOf(time = ''): number | undefined {
  const match = TIME.exec(time.trim())
  return match ? Number(match[1] ?? 0) * 3600 + Number(match[2]) * 60 + Number(match[3]) : undefined
}

function startOf(line = ''): number | undefined {
  const [start, rest] = line.split('-->', 2)
  return rest === undefined || secondsOf(rest.trim().split(/\s/, 1)[0]) === undefined ? undefined : secondsOf(start)
}

const spoken = (line: string): string => line.replace(VOICE, '$1: ').replace(STYLING, '').trim()

/** SRT and WebVTT. Undefined if any line belongs to no cue. */
export function parseCues(lines: string[]): Cue[] | undefined {
  const isVtt = lines[0]?.startsWith('WEBVTT')
  const cues: Cue[] = []
  let within: 'cue' | 'aside' | undefined = isVtt ? 'aside' : undefined
  for (const [index, line] of lines.entries()) {
    const seconds = startOf(line)
    const isLabel = startOf(lines[index + 1]) !== undefined && (isVtt ? !within : /^\d+$/.test(line.trim()))
    if (seconds !== undefined) {
      cues.push({ seconds, lines: [] })
      within = 'cue'
    } else if (line.trim() === '') {
      // Automatic captions open a cue with a line of one space.
      if (startOf(lines[index - 1]) === undefined || line === '') within = undefined
    } else if (isLabel) continue
    else if (/^[\d:.,\s]{5,20}-{1,2}>/.test(line)) return undefined
    else if (within === 'cue') cues.at(-1)?.lines.push(spoken(line))
    else if (isVtt && (within || /^(?:NOTE|STYLE|REGION)\b/.test(line))) within = 'aside'
    else return undefined
  }
  return cues
}

/** ASS and SSA, whose events may stand in any order. */
export function parseEvents(lines: string[]): Cue[] | undefined {
  const events = lines.slice(lines.findIndex((line) => /^\[events\]/i.test(line)) + 1)
  const cues: Cue[] = []
  let columns: string[] = []
  for (const line of events) {
    const values = line.slice(line.indexOf(':') + 1).split(',')
    if (line.startsWith('Format:')) columns = values.map((name) => name.trim().toLowerCase())
    else if (line.startsWith('Dialogue:')) {
      const seconds = secondsOf(values[columns.indexOf('start')])
      if (seconds === undefined || columns.at(-1) !== 'text' || values.length < columns.length) return undefined
      const speaker = values[columns.indexOf('name')]?.trim()
      const text = spoken(values.slice(columns.length - 1).join(',')).replace(/\\[Nnh]/g, ' ')
      cues.push({ seconds, lines: [speaker ? `${speaker}: ${text}` : text] })
    } else if (!/^(?:Comment:|;|\s*$)/.test(line)) return undefined
  }
  return cues.sort((a, b) => a.seconds - b.seconds)
}
