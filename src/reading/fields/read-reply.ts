/** Reads the fields' values out of a reply, in whichever form the helper wrote them. */
import type { Values } from './rows.ts'

/** By the field's index. A field that the reply leaves out has no entry. */
type Found = Map<number, string[]>
type FieldOf = (name: string) => number | undefined

interface Reply {
  found: Found
  /** It gives a value under a name that is no field's. */
  hasStrays: boolean
}

const BULLET = /^(?:[-*+•·–] |•|\d{1,3}(?:[.)] |、))/
const CODE_FENCE = /^(?:```|~~~)[\w-]{0,20}$/
const RULE = /^[-|:=_* ]{3,}$/
const REMARK = /^(?:notes?|nb|explanation|source|file|document|注|注意|备注|说明|来源)$/
/** A longer stretch before a colon is a sentence, unless it is a field's own name. */
const MAX_NAME_WORDS = 4
/** A field's name may hold colons of its own. */
const MAX_COLONS = 4
const MAX_JSON_DEPTH = 8
const WRAPPERS = ['****', '____', '``', '**', '""', '“”', '「」']
const NO_VALUE = new Set(
  `n/a|none|null|nil|unknown|unspecified|unstated|not applicable|not available|no information|no data|
  无|無|暂无|未知|不详|不适用|没有|なし|不明|記載なし|該当なし|없음|keine|keine angabe|k. a|nicht angegeben|unbekannt|aucun|aucune|
  non indiqué|non précisé|non spécifié|non mentionné|ninguno|ninguna|no indicado|no especificado|no consta|não informado|
  non indicato|не указан|не указана|не указано|нет данных`
    .split('|')
    .map((phrase) => phrase.trim()),
)
const NOT_STATED =
  /^(?:not|none) (?:explicitly )?(?:stated|mentioned|specified|provided|given|found|listed|present|included|indicated|available)(?: (?:in|by) (?:the|this) [a-z ]{1,30})?$/
const NOT_STATED_IN_CHINESE = /^(?:文[档件]?中?)?(?:未|没有)(?:提及|提到|说明|注明|提供|找到|给出|列出|明确)$/

/** Undefined where the reply fits no form. */
export function readReply(reply: string, fields: string[]): Values | undefined {
  const lines = reply.split(/\r?\n/).filter((line) => !CODE_FENCE.test(line.trim()))
  // A form that comes back blank was copied, and says nothing of what the document states.
  if (lines.every((line) => line.trim() === '' || /[:：]$/.test(line.trimEnd()))) return undefined
  if (isUnstated(reply)) return fields.map(() => [])
  const fieldOf = fieldFinder(fields)
  const [best] = [fromJson(reply, fieldOf), fromTable(lines, fieldOf), fromLines(lines, fieldOf)].sort(
    (a, b) => b.found.size - a.found.size,
  )
  // A field that is left out is not stated, unless its value may be there under another name.
  if (!best || best.found.size === 0 || (best.found.size < fields.length && best.hasStrays)) return undefined
  return fields.map((_, field) => [...new Set(best.found.get(field)?.map(tidy))].filter((item) => !isUnstated(item)))
}

const keyOf = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]/gu, '')

/** By the closest spelling first, so that "tax" and "tax %" stay apart. */
function fieldFinder(fields: string[]): FieldOf {
  const forms = [
    (name: string): string => name.replace(/[*`"]/g, '').trim(),
    (name: string): string => name.replace(/[*`"\s]/g, '').toLowerCase(),
    keyOf,
    // A field may carry a hint, as in "total (with tax)", which the helper drops. Or the helper adds one.
    (name: string): string => keyOf(name.split(/[(（]/)[0] as string).replace(/s$/, ''),
  ].map((form) => ({ form, keys: fields.map(form) }))
  return (name) => {
    for (const { form, keys } of forms) {
      const key = form(name)
      if (key && keys.includes(key) && keys.indexOf(key) === keys.lastIndexOf(key)) return keys.indexOf(key)
    }
    return undefined
  }
}

function add(reply: Reply, field: number | undefined, name: string, items: string[]): void {
  if (field !== undefined) reply.found.set(field, [...(reply.found.get(field) ?? []), ...items])
  else if (!REMARK.test(keyOf(name)) && items.some((item) => !isUnstated(item))) reply.hasStrays = true
}

function parseJson(text: string): unknown {
  try {
    // A number keeps its digits as they were written: 1200.50, or an id too long for a double.
    return JSON.parse(text, (_, value: unknown, context?: { source?: string }) =>
      typeof value === 'number' ? (context?.source ?? value) : value,
    )
  } catch {
    return undefined
  }
}

function fromJson(text: string, fieldOf: FieldOf): Reply {
  const reply: Reply = { found: new Map(), hasStrays: false }
  const visit = (value: unknown, depth: number): void => {
    if (typeof value !== 'object' || value === null || depth > MAX_JSON_DEPTH) return
    for (const [name, inner] of Object.entries(value)) {
      const field = Array.isArray(value) ? undefined : fieldOf(name)
      add(reply, field, name, itemsOf(inner))
      if (field === undefined) visit(inner, depth + 1)
    }
  }
  const between = (open: string, close: string): unknown =>
    parseJson(text.slice(text.indexOf(open), text.lastIndexOf(close) + 1))
  const value = between('{', '}') ?? between('[', ']')
  // An object inside a line's value is that value, and not the reply.
  if (/^[ \t]{0,20}(?:```\w{0,9} ?)?[[{]|:\s{0,9}\{\s{0,20}"/m.test(text)) visit(value, 0)
  return reply
}

function itemsOf(value: unknown): string[] {
  if (value === null) return []
  if (Array.isArray(value)) return value.flatMap(itemsOf)
  if (typeof value !== 'object') return [String(value)]
  return [
    Object.entries(value)
      .map(([name, inner]) => `${name}: ${itemsOf(inner).join(', ')}`)
      .join(', '),
  ]
}

/** The fields are either the header's cells or the first column's. */
function fromTable(lines: string[], fieldOf: FieldOf): Reply {
  const rows = lines
    .map((line) => line.trim())
    .filter((line) => line.includes('|') && !RULE.test(line))
    .map((line) => line.replace(/^\||\|$/g, '').split(/(?<!\\)\|/))
    .map((cells) => cells.map((cell) => cell.trim().replaceAll('\\|', '|')))
  const [header = [], ...body] = rows
  const across: Reply = { found: new Map(), hasStrays: false }
  const down: Reply = { found: new Map(), hasStrays: false }
  const itemsIn = (cell = ''): string[] => cell.split(/<br ?\/?>/)
  for (const cells of body)
    for (const [column, name] of header.entries()) add(across, fieldOf(name), name, itemsIn(cells[column]))
  for (const cells of rows) {
    const [name = '', value] = cells
    if (cells !== header || fieldOf(name) !== undefined) add(down, fieldOf(name), name, itemsIn(value))
  }
  const headsColumns = header.length > 1 && header.every((name) => fieldOf(name) !== undefined)
  const isAcross = across.found.size > down.found.size || (across.found.size === down.found.size && rows.length > 1)
  return isAcross || (headsColumns && body.length > 0) ? across : down
}

function fromLines(lines: string[], fieldOf: FieldOf): Reply {
  const reply: Reply = { found: new Map(), hasStrays: false }
  let open: { items: string[]; indent: number; isBulleted: boolean; awaitsList: boolean } | undefined
  let followsGap = false
  for (const written of lines) {
    const line = written.trim()
    if (line === '' || RULE.test(line) || /^[[\]{}],?$/.test(line)) {
      followsGap = true
      continue
    }
    const indent = written.search(/\S/)
    const isBulleted = BULLET.test(line)
    const text = line.replace(BULLET, '').trim()
    const { field, name, value } = labelOf(text, fieldOf)
    // Under a field that has its value, a bullet like the field's own is the next field and no item of a list.
    const isItem = open !== undefined && (indent > open.indent || (isBulleted && (!open.isBulleted || open.awaitsList)))
    if (field !== undefined) {
      add(reply, field, name, listIn(value))
      const items = reply.found.get(field) as string[]
      open = { items, indent, isBulleted, awaitsList: value === '' || value === '[' }
    } else if (isItem) open?.items.push(withoutComma(text))
    else if (name && name.split(' ').length <= MAX_NAME_WORDS && !(open?.awaitsList && /\d/.test(name))) {
      add(reply, undefined, name, [value])
      open = undefined
    } else if (open && (!followsGap || open.items.length === 0)) open.items.push(withoutComma(text))
    else open = undefined
    followsGap = false
  }
  return reply
}

/** `name` is empty where the line has no label. */
function labelOf(text: string, fieldOf: FieldOf): { field?: number; name: string; value: string } {
  const colons = Array.from(text.matchAll(/[:：](?!\/\/)| [=–—-] /g)).slice(0, MAX_COLONS)
  const labels = colons.map(({ 0: colon, index }) => {
    const name = text.slice(0, index)
    const rest = text.slice(index + colon.length)
    // In "**Total:** 12" the emphasis closes after the colon.
    const value = (name.split('**').length % 2 === 0 ? rest.replace('**', '') : rest.replace(/^[*_]{1,2} /, '')).trim()
    return { field: fieldOf(name), name: colon.length > 1 && fieldOf(name) === undefined ? '' : name, value }
  })
  const heading = /^(?:#|\*\*)/.test(text) ? fieldOf(text) : undefined
  return labels.find(({ field }) => field !== undefined) ?? labels[0] ?? { field: heading, name: '', value: '' }
}

/** A line of an object that is not quite JSON ends in a comma, and may hold a list in brackets. */
function listIn(written: string): string[] {
  const value = withoutComma(written)
  if (value === '' || value === '[') return []
  const list = value.startsWith('[') ? parseJson(value) : undefined
  // "[1,200]" is one figure.
  return Array.isArray(list) && value.includes('"') ? itemsOf(list) : [value]
}

const withoutComma = (text: string): string => text.replace(/,$/, '')

function tidy(item: string): string {
  let text = item.replace(/[\s\p{Cc}]+/gu, ' ').trim()
  for (const pair of WRAPPERS) {
    const [open, close] = [pair.slice(0, pair.length / 2), pair.slice(pair.length / 2)]
    const inner = text.slice(open.length, -close.length)
    if (text.length >= pair.length && text.startsWith(open) && text.endsWith(close) && !inner.includes(close))
      text = inner.trim()
  }
  return text
}

function isUnstated(item: string): boolean {
  const text = tidy(item).toLowerCase()
  if (/^[-–—?[\]]{0,3}$/.test(text)) return true
  const bare = text.replace(/^[([（<_]|[)\]）>_]?[.。]?$/g, '')
  // The helper may add why, as in "not stated (the page is blank)".
  const [opening = ''] = bare.split(/ ?[(（]| [-–—] /)
  return NO_VALUE.has(bare) || opening === 'n/a' || NOT_STATED.test(opening) || NOT_STATED_IN_CHINESE.test(opening)
}

/** A list in one cell. */
export const joinItems = (items: string[]): string => items.join(items.some((item) => item.includes(',')) ? '; ' : ', ')
