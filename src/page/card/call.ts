import { listOf } from '../../common/list-of.ts'
import { oneLine } from '../../common/text.ts'
import type { CardData } from '../../tools/report.ts'

/** A call as DSH hands it to its card: running, or with `kind` once it has ended. */
export interface CallBlock {
  kind?: string
  /** While it runs, when it began. */
  time?: number
  argsRaw?: string
  call?: { argsRaw?: string } | null
  content?: readonly { text?: string }[]
  isError?: boolean
  error?: { code?: string }
  /** Absent from a call that a program made in code mode, and from one that DSH ended itself. */
  meta?: CardData | null
}

export interface Asked {
  sources: string[]
  question: string
  isOutline: boolean
  isComparison: boolean
  /** The arguments that narrowed the reading, or widened it. */
  narrowing: { name: (typeof NARROWING_ARGUMENTS)[number]; items: string[] }[]
}

const SOURCE_ARGUMENTS = ['file', 'file_path', 'path', 'filePath', 'files', 'url', 'urls']
const NARROWING_ARGUMENTS = ['pages', 'lines', 'find', 'search', 'fields', 'follow'] as const

export function askedIn(block: CallBlock): Asked {
  const args = parseArguments(block.argsRaw ?? block.call?.argsRaw)
  const itemsOf = (name: string): string[] =>
    // `find` is never split, since the text to find may itself look like a list.
    (name === 'find' ? [args[name]].flat() : listOf(args[name]))
      .filter((item) => typeof item === 'string' || typeof item === 'number')
      .map((item) => oneLine(String(item), 2000))
      .filter((item) => item && (name !== 'follow' || Number(item) > 0))
  return {
    sources: [...new Set(SOURCE_ARGUMENTS.flatMap(itemsOf))],
    question: typeof args.prompt === 'string' ? args.prompt : '',
    isOutline: String(args.outline).toLowerCase() === 'true',
    isComparison: String(args.diff).toLowerCase() === 'true',
    narrowing: NARROWING_ARGUMENTS.map((name) => ({ name, items: itemsOf(name) })).filter(({ items }) => items.length),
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
