import { type Element, isTag, isText } from 'domhandler'
import { wordSet } from '../../common/text.ts'
import { type Candidate, hasWord } from './candidate.ts'
import { contentsOf, Holds } from './survey.ts'
import { HEADINGS } from './tags.ts'
import { textOf } from './tree.ts'

/** Before this much prose, a page has not had its content. */
const MIN_CONTENT_PROSE = 500
const MAX_CONTROL_CHARS = 40
const MAX_HEADING_CHARS = 60
const MAX_FORM_PROSE = 600
const MAX_RECORD_CHARS = 150
/** A manual may say this much twice, under two headings. More is a second copy of the text. */
const MAX_REPEATED_PROSE = 2000
const MAX_HEADING_DEPTH = 6
const MIN_LINKS = 3
const MIN_MENU_LINKS = 8
/** A filter's choices are a word or two each. */
const MAX_CHARS_PER_CHOICE = 25
const MARGIN_LINK_SHARE = 0.3
/** The share of a page's prose that comes after its footer, at most. */
const TAIL_SHARE = 0.25

const DIALOG_WORDS = wordSet('modal dialog popup popover lightbox drawer offcanvas flyout minicart')
const MARGIN_WORDS = wordSet('sidebar side rail')
const TEASER_WORDS = wordSet('related recommended recommendations similar upsell upsells crosssell trending')
const FILTER_WORDS = wordSet('filter filters facet facets refinement refinements')
const COPY_WORDS = wordSet('mobile desktop tablet hidden hide slide clone cloned duplicate')
const JOINED = /^(?:joined|join date|member since|registered)/i
const POST_COUNT = /(?:posts|messages):?\s{0,40}\d/i
const BUTTON_LOOK = /btn|button/
const SPOKEN_ONLY = /sr-only|visually-?hidden|screen-reader/
const TEASER_HEADING =
  /^(?:(?:related|similar|recommended|popular|recent|latest|trending) (?:articles|posts|stories|products|items|threads|topics|content|resources|for you)|similar [a-z]{3,20}s$|you m(?:ay|ight) (?:also|like|be interested)|(?:customers|people) (?:also|who) (?:bought|viewed)|frequently bought|recently viewed|more (?:from|like this|to explore)|(?:read|up) next|keep reading|ähnliche (?:artikel|produkte|beiträge|themen)|(?:articles|produits) similaires|(?:artículos|productos) relacionados|похожие (?:товары|статьи|темы)|相关(?:商品|产品|推荐|文章)|猜你喜欢|関連(?:記事|商品))/i
/** What a control does. One that names a choice or a state, such as "XL" or "Sold out", is content. */
const ACTION =
  /^(?:add to \w{1,12}(?: list)?|quick (?:view|add|shop|buy)|(?:shop|buy) now|choose options?|compare|(?:read|learn|show|see|view) (?:more|less|details)|close|cancel|clear(?: all)?|apply|submit|search|reply|quote|report|share|save|bookmark|like|follow|copy(?: link| code)?|print|play|pause|(?:log|sign) ?(?:in|up)|subscribe|permalink|in den warenkorb|ajouter au panier|añadir al carrito|в корзину|加入购物车|カートに入れる|antworten|répondre|responder|ответить|回复|返信)$/i
/** On a button, whatever follows one of these is what it acts on. */
const COMMAND =
  /^(?:add|open (?:media|image|menu|the)|close|select|choose|show|hide|view|see|load|back to|go to|skip|scroll|click|toggle|expand|collapse|zoom|play|pause|write|copy|share|slide|previous slide|next slide|more info(?:rmation)?|embed)(?: [^\p{Sc}]{1,40})?$/iu
/** On a button, or a link that is drawn as one. */
const URGING =
  /^(?:(?:start|try|book|request|schedule) (?:an?|your|free|for|it)\b[\p{L} ]{0,30}|(?:get|shop|buy|order|book|try|start|join) [\p{L} ]{0,30}now|get started|contact (?:us|sales)|send feedback|(?:find out|explore|discover) more)$/iu
/** Without these, a list would seem to be complete. */
const MORE_ITEMS = /^(?:next|previous)$|^(?:load|show|view|see) (?:\d{1,4} )?(?:more|all)|\bpage\b/i

const isCalled = (it: Candidate, word: string): boolean => it.words.includes(word)

/** It holds nothing that marks content, on a page that has enough to do without it. */
export const standsApart = (it: Candidate): boolean =>
  it.page.isLong &&
  !it.page.keepsLinks &&
  !it.inTable &&
  !(it.holds & (Holds.main | Holds.code | Holds.post)) &&
  // A footer may have an <h1> of its own.
  (!(it.holds & Holds.title) || (it.name === 'footer' && followsContent(it)))

export const followsContent = (it: Candidate): boolean => !it.beforeTitle && it.page.proseKept > MIN_CONTENT_PROSE

/** A post's own footer is one of many, or lies in the content. */
export function isSiteFooter(it: Candidate): boolean {
  if (it.element.attribs.role === 'contentinfo') return !it.inArticle
  const isLast = it.page.proseAhead - it.prose < (it.page.prose - it.prose) * TAIL_SHARE
  if (it.name === 'footer') return !it.inContent && (it.sameClassCount < MIN_LINKS || it.links >= MIN_MENU_LINKS)
  return (
    isCalled(it, 'footer') &&
    !it.inContent &&
    isLast &&
    !it.beforeTitle &&
    it.links >= MIN_LINKS &&
    it.sameClassCount < MIN_LINKS
  )
}

export const isSiteHeader = (it: Candidate): boolean =>
  !it.inContent &&
  !it.isOfIndex &&
  it.links >= MIN_MENU_LINKS &&
  it.beforeTitle &&
  it.sameClassCount < MIN_LINKS &&
  (it.name === 'header' || it.name === 'nav' || it.element.attribs.role === 'banner' || isCalled(it, 'header'))

/** One with a table is a size chart or a list of fees. */
export const isClosedDialog = (it: Candidate): boolean =>
  !(it.holds & Holds.table) &&
  it.element.attribs.open === undefined &&
  (it.name === 'dialog' ||
    /^(?:alert)?dialog$/.test(it.element.attribs.role ?? '') ||
    (it.isBlock &&
      it.blocks >= MIN_LINKS &&
      (it.sameClassCount < MIN_LINKS || !it.inContent) &&
      hasWord(it, DIALOG_WORDS)))

/** A margin of plain facts, such as opening hours, has few links and stays. */
export const isMarginOfLinks = (it: Candidate): boolean =>
  (it.name === 'aside' || it.element.attribs.role === 'complementary' || (it.isBlock && hasWord(it, MARGIN_WORDS))) &&
  !it.inArticle &&
  !it.isOfIndex &&
  !(it.holds & (Holds.download | Holds.table)) &&
  it.links >= MIN_LINKS &&
  it.linkShare > MARGIN_LINK_SHARE &&
  it.sameClassCount < MIN_LINKS

/** Under its title, a page must first have had content of its own, or these are its items. */
export const isTeasers = (it: Candidate): boolean =>
  it.isBlock &&
  it.links >= MIN_LINKS &&
  !it.isOfIndex &&
  followsContent(it) &&
  !(it.holds & Holds.download) &&
  it.page.proseKept > it.prose &&
  (it.linkShare > MARGIN_LINK_SHARE || (it.holds & Holds.picture) !== 0) &&
  ((hasWord(it, TEASER_WORDS) && it.sameClassCount < MIN_LINKS) || TEASER_HEADING.test(openingHeading(it.element)))

/** What follows a `<main>` that has most of the page's prose, and offers links or fields. */
export const isAfterMain = (it: Candidate): boolean =>
  it.isBlock &&
  it.page.isPastMain &&
  !it.inContent &&
  !it.isOfIndex &&
  !(it.holds & (Holds.table | Holds.download)) &&
  it.prices === 0 &&
  it.prose < MAX_FORM_PROSE &&
  (it.links >= MIN_LINKS || (it.holds & Holds.field) !== 0)

export const isFilters = (it: Candidate): boolean =>
  it.isBlock &&
  hasWord(it, FILTER_WORDS) &&
  !(it.holds & (Holds.table | Holds.picture)) &&
  ((it.holds & Holds.field) !== 0 || it.linkShare > MARGIN_LINK_SHARE) &&
  it.blocks >= MIN_LINKS &&
  it.chars < it.blocks * MAX_CHARS_PER_CHOICE

/** One that asks who the visitor is. A product's form, with its choices and prices, does not. */
export const isContactForm = (it: Candidate): boolean =>
  it.name === 'form' && (it.holds & Holds.identity) !== 0 && it.prices === 0 && it.prose < MAX_FORM_PROSE

export function isAction({ name, element, chars }: Candidate): boolean {
  if (chars === 0 || chars > MAX_CONTROL_CHARS) return false
  const { role, href = '', class: classes = '' } = element.attribs
  const isButton =
    name === 'button' ||
    role === 'button' ||
    (name === 'a' && /^(?:#?$|javascript:)/.test(href)) ||
    SPOKEN_ONLY.test(classes)
  if ((!isButton && name !== 'a') || role === 'tab' || HEADINGS.has((element.parent as Element).name)) return false
  if ([element.prev, element.next].some((node) => node && isText(node) && /\p{L}/u.test(node.data))) return false
  const label = textOf(element).replace(/\s+/g, ' ').trim()
  if (MORE_ITEMS.test(label)) return false
  if ((isButton || BUTTON_LOOK.test(classes)) && URGING.test(label)) return true
  // A link of one word may be an entry of a reference, as "print" or "close" is.
  if (!isButton) return (label.includes(' ') || /^(?:reply|quote|permalink)$/i.test(label)) && ACTION.test(label)
  return ACTION.test(label) || COMMAND.test(label)
}

/** When a poster joined and how much they wrote, beside each of their posts. */
export function isPosterRecord(it: Candidate): boolean {
  if (!it.isBlock || it.chars > MAX_RECORD_CHARS || it.sameClassCount < MIN_LINKS) return false
  const text = textOf(it.element).trim()
  return JOINED.test(text) && POST_COUNT.test(text)
}

/** A block that a page may have twice, for screens of two sizes or for a carousel that loops. */
export const mayBeCopy = (it: Candidate): boolean =>
  it.isBlock &&
  it.chars > MAX_HEADING_CHARS &&
  (it.prose > MAX_REPEATED_PROSE || hasWord(it, COPY_WORDS) || it.element.attribs['aria-hidden'] === 'true')

function openingHeading(block: Element): string {
  let first: Element | undefined = block
  for (let depth = 0; first && depth < MAX_HEADING_DEPTH; depth++) {
    if (HEADINGS.has(first.name)) return contentsOf(first).chars <= MAX_HEADING_CHARS ? textOf(first).trim() : ''
    first = first.children.find((child): child is Element => isTag(child) && contentsOf(child).chars > 0)
  }
  return ''
}
