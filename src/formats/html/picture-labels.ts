import { type Element, isTag, isText, type ParentNode } from 'domhandler'
import { contentsOf } from './survey.ts'
import { HEADINGS, UNSHOWN } from './tags.ts'
import { textOf, walk } from './tree.ts'

/** A badge, such as "Vegan", "Sold out" or "Rated 4.5 out of 5". */
const MAX_BADGE_CHARS = 24
/** A card or a figure. Words further off are not the picture's caption. */
const MAX_NEARBY_CHARS = 600
const MAX_RATING_CHARS = 40
const MIN_PHOTOGRAPH_PIXELS = 200
const MAX_LEVELS_UP = 8
/** With this share of its words beside it, a label only repeats them. */
const REPEATED_SHARE = 0.5
/** The same, for words anywhere in the page. */
const KNOWN_SHARE = 0.75
const DECORATION =
  /\b(?:logo|icon|avatar|thumbnail|banner|placeholder|arrow|image|photo|picture)\b|\.(?:jpe?g|png|webp|svg|gif)\b/i
const CONTROL = /^(?:quote|reply|report|share|close|search|menu|next|previous|play|loading)\b| is o(?:ff|n)line$/i
const MEASURE = /\p{Sc} ?\d|\d ?[%％€円元]/u
const RATING = /\d (?:out of|of|von|sur|de) (?:5|10) \p{L}|\d[ -]stars?\b/iu
const DIAGRAM = /\b(?:chart|graph|diagram|plot|map|figure|equation)\b|[图圖図表]/i

const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []
const isWords = (node: Element['prev']): boolean => node !== null && isText(node) && node.data.trim() !== ''

/** Whether a picture's label tells a reader something that the text around it does not. */
export function labelCarriesContent(picture: Element): boolean {
  const label = picture.attribs.alt?.trim() ?? ''
  const words = wordsIn(label)
  // In a sentence, it stands for a word, a sign or a formula.
  if (words.length === 0 || isWords(picture.prev) || isWords(picture.next)) return true
  if (label.length <= MAX_RATING_CHARS && RATING.test(label)) return true
  const holders = holdersOf(picture)
  const bare = holders.filter((each) => contentsOf(each).chars === 0)
  if (bare.some(({ name }) => HEADINGS.has(name))) return true
  const card = holders.findLast((each) => contentsOf(each).chars <= MAX_NEARBY_CHARS)
  const nearby = card && bare.length < holders.length ? nearbyText(card) : ''
  if (words.filter((word) => nearby.includes(word)).length > words.length * REPEATED_SHARE) return false
  if (DIAGRAM.test(label) || MEASURE.test(label)) return label.length <= MAX_RATING_CHARS || isFirstWith(label, picture)
  if (DECORATION.test(label) || CONTROL.test(label)) return false
  if (isPhotograph(picture) && !isFirstWith(label, picture)) return false
  if (nearby !== '') return label.length <= MAX_BADGE_CHARS
  // A link that is only a picture may be a list's item, which has no other name.
  const isName = label.length <= MAX_BADGE_CHARS || bare.some(({ name }) => name === 'a')
  const known = wordsOfPage(picture)
  return (
    isName &&
    isFirstWith(label, picture) &&
    words.filter((word) => known.has(word)).length <= words.length * KNOWN_SHARE
  )
}

/** A tick or a badge says something each time that it is shown, and is small. */
const isPhotograph = ({ attribs }: Element): boolean => Number(attribs.width) >= MIN_PHOTOGRAPH_PIXELS

const firstPictures = new WeakMap<ParentNode, Map<string, Element>>()

/** A carousel or a gallery gives one label to many pictures. */
function isFirstWith(label: string, picture: Element): boolean {
  const root = rootOf(picture)
  const first = firstPictures.get(root) ?? new Map<string, Element>()
  firstPictures.set(root, first)
  if (!first.has(label)) first.set(label, picture)
  return first.get(label) === picture
}

const rootOf = (node: ParentNode): ParentNode => (node.parent ? rootOf(node.parent) : node)

const pageWords = new WeakMap<ParentNode, Set<string>>()

function wordsOfPage(picture: Element): Set<string> {
  const root = rootOf(picture)
  const known = pageWords.get(root)
  if (known) return known
  const words = new Set<string>()
  walk(root, {
    enter: ({ name }) => !UNSHOWN.has(name),
    text(text) {
      for (const word of wordsIn(text)) words.add(word)
    },
    leave() {},
  })
  pageWords.set(root, words)
  return words
}

const nearbyTexts = new WeakMap<Element, string>()

/** Read once for all the pictures of a gallery. */
function nearbyText(card: Element): string {
  const text = nearbyTexts.get(card) ?? (contentsOf(card).chars > 0 ? textOf(card).toLowerCase() : '')
  nearbyTexts.set(card, text)
  return text
}

/** The innermost first. */
function holdersOf({ parent }: Element): Element[] {
  const holders: Element[] = []
  for (let up = parent; up && isTag(up) && holders.length < MAX_LEVELS_UP; up = up.parent) holders.push(up)
  return holders
}
