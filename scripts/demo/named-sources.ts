import { isAbsolute, join, relative } from 'node:path'
import { isGlobOrMember, namesIn, type Places, pathOf, statOf } from './disk.ts'

interface NamedSources {
  /** Addresses and paths, as squeeze takes them. */
  found: string[]
  /** What is written like a path, and is not on the disk. */
  missing: string[]
}

interface Named {
  source?: string
  missing?: string
}

interface Mention extends Named {
  /** How much of the message it takes up. */
  length: number
}

const MAX_NAME_CHARS = 2000
const QUOTES: Record<string, string> = {
  '"': '"',
  "'": "'",
  '`': '`',
  '“': '”',
  '‘': '’',
  '「': '」',
  '《': '》',
  '<': '>',
}
/** In these scripts a name may touch the next word, so it can start or end at any character. */
const UNSPACED = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`
const LETTER = String.raw`[[\p{L}\p{M}\p{N}_]--${UNSPACED}]`
/** With these two, `report.pdf` is not found in `old-report.pdf`, `2024/report.pdf` or `report.pdf.bak`. */
const ENDS_INSIDE_NAME = new RegExp(String.raw`(?:${LETTER}[\-.+@\)\]]?|[\/\\]|${UNSPACED}[\-.])$`, 'v')
const CONTINUES_NAME = new RegExp(String.raw`^(?:[\-.+]?${LETTER}|[\/\\*]|\(\d)`, 'v')
const WORD = /^[^\s"`<>“”‘’「」《》，。：；！？、]+/
const UP_TO_EXTENSION = /^.*\.\d?[a-z][a-z\d]{0,9}(?::\d{1,5})?(?![a-z\d])/i
const STARTS_UNSPACED = new RegExp(`^${UNSPACED}`, 'v')
const STARTS_AS_PATH = /^(?:@|(?:~|\.{0,2}|[a-z]:)[\\/])./i
const ABBREVIATION = /^(?:e\.g|i\.e|[ap]\.m|u\.[sk])$/i
const BRACKETS = ['()', '[]', '（）'] as const

export const isAddress = (text: string): boolean => /^https?:\/\//i.test(text)

export const looksLikePath = (text: string): boolean =>
  STARTS_AS_PATH.test(text) || text.endsWith('/') || UP_TO_EXTENSION.exec(text)?.[0] === text

/** The disk decides what is a name and where it ends. Patterns only find addresses, and what to report as missing. */
export function namedSources(typed: string, places: Places): NamedSources {
  // A path that is copied from a terminal has a backslash before each space.
  const message = typed.normalize().replaceAll('\\ ', ' ')
  const mentions: Named[] = []
  let wordStart = 0
  for (let at = 0; at < message.length; ) {
    const text = message.slice(at, at + MAX_NAME_CHARS)
    const canStart = at === wordStart || !ENDS_INSIDE_NAME.test(message.slice(Math.max(0, at - 3), at))
    const mention = canStart ? (quoted(text, places) ?? address(text) ?? onDisk(text, places)) : undefined
    const endsWord = !WORD.test(message.charAt(at))
    if (mention || endsWord) mentions.push(...unfound(message.slice(wordStart, at), places))
    if (mention) mentions.push(mention)
    at += mention?.length ?? 1
    if (mention || endsWord) wordStart = at
  }
  mentions.push(...unfound(message.slice(wordStart), places))
  const all = (key: keyof Named): string[] => [...new Set(mentions.flatMap((mention) => mention[key] ?? []))]
  return { found: all('source'), missing: all('missing') }
}

/** Quotes make one name, so `"my report.pdf"` never stands for `report.pdf`. */
function quoted(text: string, places: Places): Mention | undefined {
  const opensAt = text.startsWith('@') ? 1 : 0
  const closer = QUOTES[text.charAt(opensAt)]
  const closesAt = closer ? text.indexOf(closer, opensAt + 1) : -1
  if (closesAt <= opensAt + 1) return undefined
  const name = text.slice(opensAt + 1, closesAt)
  const length = closesAt + 1
  if (isAddress(name)) return { length, source: name }
  const mention = onDisk(`@${name}`, places)
  if (mention?.length === name.length + 1) return { ...mention, length }
  return opensAt > 0 || looksLikePath(name) ? { ...notOnDisk(name, places), length } : undefined
}

function address(text: string): Mention | undefined {
  if (!isAddress(text)) return undefined
  const source = nameIn(WORD.exec(text)?.[0] ?? text)
  return { length: source.length, source }
}

function onDisk(text: string, places: Places): Mention | undefined {
  const { workspace, startFolder, home } = places
  for (const written of text.startsWith('@') ? [text, text.slice(1)] : [text]) {
    for (const folder of [workspace, startFolder]) {
      const { name = '', path } = longestPath(written, folder, home) ?? {}
      const length = text.length - written.length + name.length
      // Outside the workspace, a plain word such as "test" is a word, even if a folder has that name.
      const isMeant = folder === workspace || looksLikePath(text.slice(0, length)) || name.includes('/')
      if (path && isMeant && !isStartOfOther(name, written, places))
        return { length, source: shortest(path, workspace) }
    }
  }
  return undefined
}

/** The longest start of `text` that names something on the disk, whatever its letter case. */
function longestPath(text: string, base: string, home: string): { name: string; path: string } | undefined {
  let folder = ''
  for (const { index } of text.matchAll(/[\\/]/g)) {
    if (!statOf(pathOf(text.slice(0, index + 1), base, home))?.isDirectory()) break
    folder = text.slice(0, index + 1)
  }
  const path = pathOf(folder, base, home)
  const fits = namesIn(path).flatMap((entry) => {
    const plain = entry.normalize()
    const name = text.slice(0, folder.length + plain.length)
    if (name.slice(folder.length).toLowerCase() !== plain.toLowerCase()) return []
    return { name, path: join(path, entry), isExact: name.endsWith(plain) }
  })
  fits.sort((a, b) => b.name.length - a.name.length || Number(b.isExact) - Number(a.isExact))
  // A slash by itself is punctuation, not the whole disk.
  const folderItself = folder.length > 1 && !/^[\\/]+$/.test(folder) ? [{ name: folder, path }] : []
  return [...fits, ...folderItself].find(({ name }) => !CONTINUES_NAME.test(text.slice(name.length)))
}

/** `资料/缺失.pdf` names a missing file, not the folder `资料/`. But `资料和报告.pdf` may name two things. */
function isStartOfOther(name: string, text: string, { workspace, home }: Places): boolean {
  if (UP_TO_EXTENSION.exec(name)?.[0] === name) return false
  const rest = WORD.exec(text.slice(name.length))?.[0] ?? ''
  if (!STARTS_UNSPACED.test(rest) || !UP_TO_EXTENSION.test(rest)) return false
  return name.endsWith('/') || !rest.split('').some((_, at) => longestPath(rest.slice(at), workspace, home))
}

/** What looks like a name in a word in which nothing on the disk was found. */
function unfound(word: string, places: Places): Named[] {
  return word
    .split(/[,;]|:(?![\\/])/)
    .map((piece) => nameIn(piece.replace(/^[('[（]+/, '')))
    .filter((name) => looksLikePath(name) && /\p{L}/u.test(name) && !ABBREVIATION.test(name))
    .map((name) => notOnDisk(name.replace(/^@/, ''), places))
}

function notOnDisk(name: string, { workspace, home }: Places): Named {
  const path = pathOf(name, workspace, home)
  return isGlobOrMember(path) ? { source: shortest(path, workspace) } : { missing: name }
}

/** A word without the punctuation after it, or the Chinese that follows its extension. */
function nameIn(word: string): string {
  const upToExtension = UP_TO_EXTENSION.exec(word)?.[0]
  if (upToExtension && STARTS_UNSPACED.test(word.slice(upToExtension.length))) return upToExtension
  let name = word.replace(/'s$/, '')
  const endsInStrayBracket = (pair: string): boolean => name.endsWith(pair.charAt(1)) && !name.includes(pair.charAt(0))
  while (/[.,:;!?']$/.test(name) || BRACKETS.some(endsInStrayBracket)) name = name.slice(0, -1)
  return name
}

function shortest(path: string, workspace: string): string {
  const inside = relative(workspace, path)
  return inside.startsWith('..') || inside.startsWith('~') || isAbsolute(inside) ? path : inside || '.'
}
