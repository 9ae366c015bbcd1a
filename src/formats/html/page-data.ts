import type { CheerioAPI } from 'cheerio/slim'
import { wordSet } from '../../common/text.ts'
import { type Block, type Content, inlinesIn } from '../../documents/blocks.ts'
import { fragmentBlocks } from './fragment.ts'

/** Scripts that are JSON throughout: JSON-LD, and the state of Next, Nuxt, SvelteKit, Angular and others. */
const JSON_TYPE = /^application\/(?:ld\+)?json\b/i
/** Scripts that hand a JSON value to a global: Redux, Vuex, Apollo, Remix and Nuxt 2. */
const STATE_ASSIGNMENT = /\b__[A-Za-z_]{2,40}\s{0,3}=\s{0,3}(?=[{["]|JSON\.parse\(")/g
/** Next's app router sends its page in pieces of one string. */
const FLIGHT_PUSH = 'self.__next_f.push('
const MAX_ASSIGNMENTS = 20
const MAX_DEPTH = 60
const MAX_FLIGHT_DEPTH = 200
/** Nuxt's values refer to one another, so a small table can stand for an endless tree. */
const VISITS_PER_NUXT_VALUE = 20
const BUILD_KEYS = wordSet(
  `@context buildid assetprefix runtimeconfig isfallback isexperimentalcompile dynamicids gssp gsp gip appgip nextexport
  autoexport scriptloader locales defaultlocale manifest routemodules future chunks serverrendered prerenderedat
  classname style srcset blurdataurl csrf csrftoken nonce webpack`,
)
const BUILD_VALUE = /^(?:data:\w|\/_(?:next|nuxt|app)\/|static\/chunks\/)/
const BUILD_FILE = /^\S{1,300}\.(?:m?js|css|woff2?)$/

/** JSON-LD of these types describes the site, and is on its every page. */
const SITE_TYPES = wordSet('WebSite WebPage Organization Corporation BreadcrumbList SiteNavigationElement ImageObject')
/** One number or phrase may be a setting. */
const MIN_STATE_FACTS = 2

/** Where schema.org and content systems keep the text of an article or a post. */
const BODY_KEYS = wordSet(
  'articlebody reviewbody text body bodyhtml body_html content contenthtml html markdown cooked selftext',
)
/** These hold the words of a site's controls and notices. */
const WORDING_KEYS = wordSet('i18n translations dictionary consent cookies')
/** Less is a label. */
const MIN_BODY_CHARS = 60

export interface PageData {
  /** Lines of `key: value`. */
  blocks: Block[]
  /** However little there is, it is about this page rather than its site or its build. */
  isOwn: boolean
}

/** The content that a page carries for its scripts to draw. */
export function pageDataOf($: CheerioAPI): PageData {
  const objects = objectsIn($)
  return { blocks: objects.flatMap((value) => [...linesOf(value, '', 0)]), isOwn: objects.some(isOwnData) }
}

/** The articles and posts in a page's data, where they outweigh the text that it shows and are no part of it. */
export function unshownTextsOf($: CheerioAPI, shown: string): Block[] {
  const letters = lettersOf(shown)
  const seen = new Set<string>()
  let unshownChars = 0
  const isNew = ([key, value]: [string, unknown]): boolean => {
    if (typeof value !== 'string' || value.length < MIN_BODY_CHARS || !BODY_KEYS.has(key.toLowerCase())) return false
    const body = lettersOf(value.replace(/<[^<>]*>|&#?\w+;/g, ''))
    if (seen.has(body) || letters.includes(body.slice(-MIN_BODY_CHARS))) return false
    seen.add(body)
    unshownChars += body.length
    return true
  }
  // A post's holder is taken whole, for its author, its date and its short replies.
  const holdersIn = (value: unknown, depth: number): object[] => {
    if (!isObject(value) || depth > MAX_DEPTH) return []
    const entries = Object.entries(value).filter(([key]) => !isBuildKey(key) && !WORDING_KEYS.has(key.toLowerCase()))
    const isHolder = entries.filter(isNew).length > 0
    const inner = entries.map(([, each]) => holdersIn(each, depth + 1))
    const isThread = Array.isArray(value) && inner.some(([first], index) => first && first === value[index])
    return isHolder || isThread ? [value] : inner.flat()
  }
  const holders = objectsIn($).flatMap((value) => holdersIn(value, 0))
  return unshownChars > letters.length ? holders.flatMap((value) => [...linesOf(value, '', 0)]) : []
}

const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, '')

function objectsIn($: CheerioAPI): object[] {
  const values: unknown[] = []
  let flight = ''
  for (const script of $('script')) {
    const code = $(script).text().trim()
    const { type = '', id } = script.attribs
    if (JSON_TYPE.test(type)) {
      const value = parsed(code)
      values.push(id === '__NUXT_DATA__' && Array.isArray(value) ? fromNuxtTable(value) : value)
    } else if (code.startsWith(FLIGHT_PUSH)) {
      const piece = jsonAt(code, FLIGHT_PUSH.length)
      if (Array.isArray(piece) && piece[0] === 1) flight += piece[1]
    } else values.push(...assignedIn(code))
  }
  for (const element of $('[data-page]')) values.push(parsed(element.attribs['data-page'] ?? ''))
  values.push(...flightRows(flight))
  return values.filter(isObject)
}

function isOwnData(value: object): boolean {
  const { props, '@graph': graph = value } = value as { props?: { pageProps?: unknown }; '@graph'?: unknown }
  if (props?.pageProps) return leavesOf(props.pageProps).length > 0
  const things = [graph].flat().filter((each): each is { '@type': unknown } => isObject(each) && '@type' in each)
  // A type and a name alone say no more than the page's title.
  if (things.length > 0)
    return things.some((each) => !SITE_TYPES.has(String(each['@type'])) && leavesOf(each).length > 2)
  const isFact = (leaf: unknown): boolean =>
    typeof leaf === 'number' || /[ \P{ASCII}]|^[\d.,]{1,20}$/u.test(String(leaf))
  return leavesOf(value).filter(isFact).length >= MIN_STATE_FACTS
}

function leavesOf(value: unknown, depth = 0): unknown[] {
  if (!isObject(value)) return value && value !== true ? [value] : []
  if (depth > MAX_DEPTH) return []
  return Object.entries(value).flatMap(([name, each]) => (isBuildKey(name) ? [] : leavesOf(each, depth + 1)))
}

const isBuildKey = (name: string): boolean => /^_(?:_|sentry|next)/.test(name) || BUILD_KEYS.has(name.toLowerCase())

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null

function parsed(json: string): unknown {
  try {
    // A long id or a price such as 12.50 stays as it was written.
    return JSON.parse(json, (_key, value, context?: { source?: string }) =>
      typeof value === 'number' && context?.source && context.source !== String(value) ? context.source : value,
    )
  } catch {
    return undefined
  }
}

function* assignedIn(code: string): Generator<unknown> {
  let count = 0
  for (const { index, 0: assignment } of code.matchAll(STATE_ASSIGNMENT)) {
    if (++count > MAX_ASSIGNMENTS) return
    const start = index + assignment.length
    const value = jsonAt(code, code[start] === 'J' ? start + 'JSON.parse('.length : start)
    yield typeof value === 'string' ? parsed(value) : value
  }
}

/** The JSON value that starts at `start` and has code after it. */
function jsonAt(code: string, start: number): unknown {
  let depth = 0
  let inString = false
  for (let at = start; at < code.length; at++) {
    const char = code[at]
    if (char === '"') inString = !inString
    else if (inString && char === '\\') at++
    else if (!inString && (char === '{' || char === '[')) depth++
    else if (!inString && (char === '}' || char === ']')) depth--
    if (depth === 0 && !inString) return parsed(code.slice(start, at + 1))
  }
  return undefined
}

/** Each row is `id:JSON`, or `id:T<bytes in hex>,text` with no line end. Rows with another letter name code to load. */
function* flightRows(flight: string): Generator<unknown> {
  const bytes = Buffer.from(flight)
  for (let at = bytes.indexOf(':') + 1; at > 0; at = bytes.indexOf(':', at) + 1) {
    const [opening, length] = /^T([\da-f]{1,8}),/.exec(bytes.toString('latin1', at, at + 10)) ?? []
    const lineEnd = opening ? at + opening.length + Number.parseInt(length ?? '', 16) : bytes.indexOf('\n', at)
    const end = lineEnd < 0 ? bytes.length : lineEnd
    const row = bytes.toString('utf8', at + (opening?.length ?? 0), end)
    yield opening ? [row] : withoutReferences(parsed(row))
    at = end
  }
}

/** In a flight row, "$" opens a reference to another row, "$$" a real dollar sign, and "$D" a date. */
function withoutReferences(value: unknown, depth = 0): unknown {
  if (typeof value === 'string' && value.startsWith('$'))
    return /^\$[$D]/.test(value) ? value.slice(value[1] === 'D' ? 2 : 1) : undefined
  if (!isObject(value) || depth > MAX_FLIGHT_DEPTH) return value
  const inner = (each: unknown): unknown => withoutReferences(each, depth + 1)
  if (!Array.isArray(value)) return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, inner(each)]))
  if (value[0] !== '$') return value.map(inner)
  // A React element is ["$", tag, key, props]. Only a component's props are content.
  const [, tag, , props] = value
  const { children, ...rest } = { ...props }
  if (tag === 'style' || tag === 'script') return undefined
  return inner(String(tag).startsWith('$') ? { ...rest, children } : children)
}

/** In Nuxt's table, a number inside an object or a list is the index of the value that belongs there. */
function fromNuxtTable(table: unknown[]): unknown {
  let visitsLeft = table.length * VISITS_PER_NUXT_VALUE
  const resolve = (index: unknown, path: unknown[]): unknown => {
    const value = typeof index === 'number' ? table[index] : index
    if (!isObject(value)) return value
    if (path.includes(index)) return undefined
    const entries = Object.entries(value)
    visitsLeft -= entries.length + 1
    if (visitsLeft < 0 || path.length > MAX_DEPTH) return '…'
    const inner = (each: unknown): unknown => resolve(each, [...path, index])
    if (!Array.isArray(value)) return Object.fromEntries(entries.map(([key, each]) => [key, inner(each)]))
    // A list that opens with a word, such as "Reactive" or "Date", only wraps what follows.
    if (typeof value[0] !== 'string') return value.map(inner)
    return value.length === 2 ? inner(value[1]) : value.slice(1).map(inner)
  }
  return resolve(0, [])
}

const line = (content: Content): Block => ({ kind: 'text', content, isTight: true })

/** The label shares a line with an opening paragraph, and stands above anything else. */
function labelled(label: string, blocks: Block[]): Block[] {
  const [first, ...rest] = blocks
  if (first?.kind === 'text' && !first.label) return [line([label, ...inlinesIn(first.content)]), ...rest]
  return first ? [line(label), { ...first, isTight: true }, ...rest] : []
}

function* linesOf(value: unknown, key: string, depth: number): Generator<Block> {
  const label = `${'  '.repeat(depth)}${key}`
  // SvelteKit and others keep a server's reply as JSON inside a string.
  const inner = typeof value === 'string' && /^[{[]/.test(value) ? (parsed(value) ?? value) : value
  if (!isObject(inner)) {
    const text = String(inner ?? '').trim()
    if (text === '' || BUILD_VALUE.test(text) || BUILD_FILE.test(text)) return
    const opening = `${label}${key === '-' ? ' ' : key && ': '}`
    if (/<\/[a-z]{1,10}\d?>/i.test(text)) yield* labelled(opening, fragmentBlocks(text))
    else yield line(opening + text)
  } else if (depth > MAX_DEPTH) yield line(`${label}: …`)
  else {
    const lines = Object.entries(inner)
      .filter(([name]) => !isBuildKey(name))
      .flatMap(([name, each]) => [...linesOf(each, Array.isArray(inner) ? '-' : name, key ? depth + 1 : depth)])
    if (key && lines.length > 0) yield line(key === '-' ? label : `${label}:`)
    yield* lines
  }
}
