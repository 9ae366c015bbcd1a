import { type Element, isTag, type ParentNode } from 'domhandler'
import { BLOCKS, PREFORMATTED, UNSHOWN } from './tags.ts'
import { textOf, walk } from './tree.ts'

/** Flags for what an element has somewhere inside it. `title` is an `<h1>`, and `pager` a link to the next or previous page. */
export const Holds = {
  title: 1,
  main: 2,
  table: 4,
  code: 8,
  headerCell: 16,
  field: 32,
  download: 64,
  choice: 128,
  pager: 256,
  picture: 512,
  /** A field for an e-mail address or a password. */
  identity: 1024,
  /** A visitor's comment, review or reply. */
  post: 2048,
  button: 4096,
  textArea: 8192,
} as const

/** What an element contains, itself included. */
export interface Contents {
  /** Characters other than white space. */
  chars: number
  linkChars: number
  links: number
  blocks: number
  /** Cells that are not in a table further in. */
  cells: number
  /** Short texts that name a sum of money. */
  prices: number
  /** Flags from `Holds`. */
  holds: number
}

export interface Survey {
  whole: Contents
  hasScripts: boolean
  title?: string
  baseHref?: string
  /** Text outside links in the page's `<main>`. */
  mainProse: number
  /** How many blocks there are of each kind, as `kindOf` names it. */
  kinds: Map<string, number>
}

const DOWNLOAD = /\.(?:pdf|docx?|xlsx?|pptx?|csv|zip|gz|xz|exe|msi|dmg|deb|rpm)$/i
const PRICE =
  /\p{Sc}|\d ?(?:kr|kč|zł|ft|chf|eur|usd|gbp|sek|руб|元|円|원|[,.:]-)(?![a-z])|(?:^|[\s(])\d{1,4}[.,]\d[05](?:$|[ )])/iu
const MAX_PRICE_LINE_CHARS = 120
const POST_NAME = /comment|(?<!p)review|reply/i
/** More than a count of comments or a rating. */
const MIN_POST_PROSE = 60
const PAGER_RELATION = /^(?:next|prev|previous)$/
/** An anchor that was never closed holds the rest of the page, which does not make that a link. */
const MAX_BLOCKS_IN_LINK = 11

type Surveyed = Element & { contents?: Contents }

const emptyContents = (): Contents => ({ chars: 0, linkChars: 0, links: 0, blocks: 0, cells: 0, prices: 0, holds: 0 })
const NOTHING = emptyContents()

/** Kept on the element, because a map of millions of them costs more than the parse. */
export const contentsOf = (element: Element): Contents => (element as Surveyed).contents ?? NOTHING

export const proseOf = ({ chars, linkChars }: Contents): number => chars - linkChars

export const isMain = ({ name, attribs }: Element): boolean => name === 'main' || attribs.role === 'main'

export const kindOf = ({ name, attribs }: Element): string => attribs.class ?? name

/** Counts what each element contains, in one pass, for `contentsOf` to give. */
export function surveyPage(root: ParentNode): Survey {
  const survey: Survey = { whole: emptyContents(), hasScripts: false, mainProse: 0, kinds: new Map() }
  const open = [survey.whole]
  let current = survey.whole
  walk(root, {
    enter(element) {
      const { name } = element
      if (name === 'script') survey.hasScripts = true
      if (name === 'base') survey.baseHref ??= element.attribs.href?.trim()
      if (name === 'title' && !isInSvg(element)) survey.title ??= textOf(element).replace(/\s+/g, ' ').trim()
      if (UNSHOWN.has(name)) return false
      if (BLOCKS.has(name)) survey.kinds.set(kindOf(element), (survey.kinds.get(kindOf(element)) ?? 0) + 1)
      current = emptyContents()
      open.push(current)
      ;(element as Surveyed).contents = current
      return true
    },
    text(text) {
      let chars = 0
      for (let index = 0; index < text.length; index++) if (text.charCodeAt(index) > 32) chars++
      current.chars += chars
      if (chars > 0 && chars <= MAX_PRICE_LINE_CHARS && PRICE.test(text)) current.prices++
    },
    leave(element) {
      const { name } = element
      const own = open.pop() as Contents
      current = open.at(-1) as Contents
      if (
        (name === 'a' && element.attribs.href !== undefined && own.blocks <= MAX_BLOCKS_IN_LINK) ||
        name === 'button' ||
        name === 'select'
      )
        own.linkChars = own.chars
      own.holds |= flagOf(element, own)
      if (isMain(element)) survey.mainProse = Math.max(survey.mainProse, proseOf(own))
      const isCell = name === 'td' || name === 'th'
      current.chars += own.chars
      current.linkChars += own.linkChars
      current.links += own.links + Number(name === 'a')
      current.blocks += own.blocks + Number(name === 'br' || (BLOCKS.has(name) && !isCell && name !== 'tr'))
      current.cells += name === 'table' ? 0 : own.cells + Number(isCell)
      // A list of versions, 3.10 and 3.15, is no price list.
      if (name !== 'select') current.prices += own.prices
      current.holds |= own.holds
    },
  })
  return survey
}

const isInSvg = ({ parent }: Element): boolean =>
  parent !== null && isTag(parent) && (parent.name === 'svg' || isInSvg(parent))

function flagOf(element: Element, contents: Contents): number {
  const { name } = element
  if (name === 'h1') return Holds.title
  if (name === 'table') return Holds.table
  if (name === 'th') return Holds.headerCell
  if (name === 'img') return Holds.picture
  if (name === 'button') return Holds.button
  if (name === 'textarea') return Holds.textArea
  if (name === 'input' && /^(?:email|password)$/i.test(element.attribs.type ?? '')) return Holds.field | Holds.identity
  if (name === 'input' || name === 'select') return Holds.field
  if (name === 'option') return element.attribs.selected === undefined ? 0 : Holds.choice
  if (name === 'a') {
    const { href = '', rel = '', accesskey } = element.attribs
    if (PAGER_RELATION.test(rel) || accesskey === 'n' || accesskey === 'p') return Holds.pager
    return DOWNLOAD.test(href) ? Holds.download : 0
  }
  if (PREFORMATTED.has(name) && proseOf(contents) > 0) return Holds.code
  if (isMain(element)) return Holds.main
  const isPost =
    proseOf(contents) > Math.max(MIN_POST_PROSE, contents.linkChars) &&
    POST_NAME.test(`${element.attribs.class} ${element.attribs.id}`)
  return isPost && !(contents.holds & Holds.field) ? Holds.post : 0
}
