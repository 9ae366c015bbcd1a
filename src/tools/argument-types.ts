import * as z from 'zod/mini'
import { listOf } from '../common/list-of.ts'
import { parseLineRanges, parseRanges } from '../documents/ranges.ts'
import { parseAddress } from '../sources/address.ts'
import { splitEnding } from '../sources/ending.ts'
import type { SourceName } from '../sources/source.ts'
import { ToolFailure } from './problems.ts'

/** Each type takes a value as models really send it. Its error message says what was expected. */
function forgiving<Value>(
  expected: string,
  read: (value: unknown) => Value | undefined,
): z.ZodMiniType<Value | undefined> {
  const parse = z.transform((value: unknown, context): Value => {
    const result = read(value)
    if (result === undefined) context.issues.push({ code: 'custom', message: expected, input: value })
    return result as Value
  })
  return z.optional(parse)
}

const textOf = (value: unknown): string | undefined =>
  typeof value === 'string' || typeof value === 'number' ? String(value) : undefined

const isUnused = (value: unknown): boolean =>
  value === null ||
  value === undefined ||
  (Array.isArray(value) ? value.every(isUnused) : /^\s*(?:\[\s*\]\s*)?$/.test(textOf(value) ?? 'x'))

export const text = forgiving('text', textOf)

export const flag = forgiving('true or false', (value) => {
  const word = String(value).trim().toLowerCase()
  return ['true', 'yes', '1'].includes(word) || (['false', 'no', '0'].includes(word) ? false : undefined)
})

export const pageCount = forgiving('a whole number of pages, such as 5', (value) => {
  const written = value === false ? '0' : (textOf(value)?.trim() ?? '')
  return /^\d{1,15}$/.test(written) ? Number(written) : undefined
})

const textList = forgiving('text, or a list of texts', (value) => {
  const items = listOf(value).filter((item) => !isUnused(item))
  return items.every((item) => typeof item === 'string') ? items.map((item) => item.trim()) : undefined
})

/** Unlike a path, a phrase may be a number, such as a year. */
export const phrases = forgiving('a list of words or phrases', (value) => {
  const items = listOf(value)
    .filter((item) => !isUnused(item))
    .map(textOf)
  return items.every((item) => item !== undefined) ? items.map((item) => item.trim()) : undefined
})

const isBlank = (value: unknown): boolean => value === null || value === undefined || textOf(value)?.trim() === ''

/** Source text can look like a list, so only a real array is one, and nothing is trimmed. */
const literals = forgiving('text, or a list of texts', (value): string | string[] | undefined => {
  if (!Array.isArray(value)) return textOf(value)
  const items = value.filter((item) => !isBlank(item)).map(textOf)
  return items.every((item) => item !== undefined) ? [...new Set(items)] : undefined
})

const pageRanges = forgiving('page numbers from 1, such as "1-3,7"', (value) =>
  parseRanges(listOf(value).map(textOf).join(',')),
)

const lineRanges = forgiving('line numbers from 1, such as "200-400", or "-200" alone for the last 200', (value) => {
  const items = listOf(value)
  const isPair = items.length === 2 && items.every((item) => typeof item === 'number')
  return parseLineRanges(items.map(textOf).join(isPair ? '-' : ','))
})

export const position = forgiving('a position as given at the end of the last result', (value) => {
  const [, file, line, column = 1] =
    /^\s*(?:([1-9]\d{0,5})\/)?([1-9]\d{0,14})(?::([1-9]\d{0,14}))?\s*$/.exec(textOf(value) ?? '') ?? []
  return line ? { file: file ? Number(file) : undefined, line: Number(line), column: Number(column) } : undefined
})

/** The arguments that both tools have, with the names that agents know from other tools for `file`. */
export const SOURCE_ARGUMENTS = {
  url: textList,
  urls: textList,
  file: textList,
  files: textList,
  file_path: textList,
  path: textList,
  filePath: textList,
  pages: pageRanges,
  lines: lineRanges,
  find: literals,
  links: flag,
}

type SourceArguments = z.infer<z.ZodMiniObject<typeof SOURCE_ARGUMENTS>>

/** `advertised` are the names to suggest to an agent that used a wrong one. */
export function parseArguments<Shape extends z.core.$ZodShape>(
  shape: Shape,
  advertised: string[],
  written: unknown,
): z.infer<z.ZodMiniObject<Shape>> {
  if (typeof written !== 'object' || written === null || Array.isArray(written)) {
    throw new ToolFailure({
      code: 'bad-argument',
      name: 'arguments',
      expected: `a JSON object with some of ${advertised.join(', ')}`,
    })
  }
  const unknown = Object.keys(written).filter((name) => !Object.hasOwn(shape, name))
  if (unknown.length > 0) throw new ToolFailure({ code: 'unknown-arguments', unknown, real: advertised })
  const isGiven = ([name, value]: [string, unknown]): boolean =>
    shape[name] === literals ? ![value].flat().every(isBlank) : !isUnused(value)
  const parsed = z.object(shape).safeParse(Object.fromEntries(Object.entries(written).filter(isGiven)))
  if (parsed.success) return parsed.data
  const [{ path, message }] = parsed.error.issues as [z.core.$ZodIssue]
  throw new ToolFailure({ code: 'bad-argument', name: String(path[0]), expected: message })
}

/** Files, then addresses, each once. */
export function sourcesOf({ url, urls, file, files, file_path, path, filePath }: SourceArguments): SourceName[] {
  const paths = [file, file_path, path, filePath, files].flatMap((list) => list ?? [])
  const isAddress = (written: string): boolean => /^https?:\/\//i.test(written)
  const addresses = [...(url ?? []), ...(urls ?? []), ...paths.filter(isAddress)]
  const parsed = addresses
    .flatMap((written) => written.split(/,?\s(?=\s{0,20}https?:\/\/)/i))
    .filter((written) => written.trim())
    .map(requireAddress)
  return [
    ...[...new Set(paths.filter((written) => !isAddress(written)))].map(
      (each): SourceName => ({ kind: 'file', path: each }),
    ),
    ...[...new Set(parsed)].map((each): SourceName => ({ kind: 'url', url: each })),
  ]
}

/** Of its fragment, only an ending such as "#pages=3" is kept. */
function requireAddress(address: string): string {
  const parsed = parseAddress(address)
  if ('url' in parsed) return parsed.url + (splitEnding(address.trim().replace(/^<(.*)>$/, '$1')).ending ?? '')
  throw new ToolFailure({ code: 'bad-address', address, fault: parsed.fault })
}
