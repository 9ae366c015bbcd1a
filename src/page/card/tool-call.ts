/** A call as both lines of DSH hand it to its card: running, or with `kind` once it has ended. */
export interface CallBlock {
  kind?: string
  argsRaw?: string
  call?: { argsRaw?: string } | null
  content?: readonly { text?: string }[]
  isError?: boolean
}

export interface CallSummary {
  sources: string[]
  question: string
  state: 'running' | 'failed' | 'done'
  /** The answer, or the error. */
  body: string
  model?: string
  seconds?: string
  readChars?: number
  returnedChars?: number
  /** What stands in the status in place of "ok". */
  caveat?: string
  statusLines: string[]
}

const SOURCE_ARGUMENTS = ['file', 'file_path', 'path', 'filePath', 'files', 'url', 'urls']
const STATUS_OPENING = '\n\nsqueeze: '

/** Reads the result's text, which both lines keep for every call, so that the log need not hold the answer twice. */
export function summariseCall(block: CallBlock): CallSummary {
  const args = parseArguments(block.argsRaw ?? block.call?.argsRaw)
  const asked = {
    sources: SOURCE_ARGUMENTS.flatMap((name) => args[name] ?? []).filter(
      (source): source is string => typeof source === 'string' && source !== '',
    ),
    question: typeof args.prompt === 'string' ? args.prompt : '',
    statusLines: [],
  }
  if (block.kind !== 'tool-result') return { ...asked, state: 'running', body: '' }
  const text = (block.content ?? []).map((part) => part.text ?? '').join('')
  if (block.isError) return { ...asked, state: 'failed', body: text.replace(/^Error: (?:squeeze )?/, '') }
  const at = text.lastIndexOf(STATUS_OPENING)
  if (at < 0) return { ...asked, state: 'done', body: text }

  const [headline = '', ...statusLines] = text.slice(at + STATUS_OPENING.length).split('\n')
  const fields = headline.split(' | ')
  const field = (name: string): string | undefined =>
    fields.findLast((each) => each.startsWith(name))?.slice(name.length)
  const [caveat] = fields
  const timeAt = fields.findLastIndex((each) => /^[\d.]+s$/.test(each))
  const model = timeAt > 0 ? fields.slice(1, timeAt).join(' | ').replace('model ', '') : undefined
  const seconds = fields[timeAt]
  const chars = field('source ')?.replace(' chars', '') ?? ''
  return {
    ...asked,
    state: 'done',
    body: text.slice(0, at),
    model,
    seconds,
    readChars: Number(chars.replaceAll(',', '')),
    returnedChars: text.length,
    caveat: caveat === 'ok' ? undefined : caveat,
    statusLines,
  }
}

function parseArguments(raw: string | undefined): Record<string, unknown> {
  try {
    return JSON.parse(raw ?? '{}') ?? {}
  } catch {
    // The model is still writing them, or wrote them wrongly.
    return {}
  }
}
