import type { Element } from 'domhandler'
import { wordSet } from '../../common/text.ts'
import { type Candidate, hasWord } from './candidate.ts'
import { isLanguageList, isTwinLabel } from './leftovers.ts'
import { isBiography, isBrowserNotice, isInvitation, isReplyForm, isSmallPrint } from './notices.ts'
import { labelCarriesContent } from './picture-labels.ts'
import {
  followsContent,
  isAction,
  isAfterMain,
  isClosedDialog,
  isContactForm,
  isFilters,
  isMarginOfLinks,
  isPosterRecord,
  isSiteFooter,
  isSiteHeader,
  isTeasers,
  standsApart,
} from './surroundings.ts'
import { Holds } from './survey.ts'
import { isPanel } from './tabs.ts'
import { textOf } from './tree.ts'

export interface ClutterRule {
  name: string
  /** What is dropped can still be found by a search. What is erased, no visitor sees. */
  verdict: 'keep' | 'drop' | 'erase'
  /** Page links in what it drops lead through some other list than the page's. */
  isOtherList?: true
  applies(candidate: Candidate): boolean
}

/** Lengths, in characters other than white space. */
const CHARS = {
  control: 30,
  label: 60,
  line: 100,
  sentences: 200,
  paragraph: 300,
  index: 400,
  notice: 600,
  consent: 20_000,
}
/** Shares of an element's text that are links. */
const LINKS = { few: 0.15, some: 0.3, half: 0.5, overHalf: 0.55, most: 0.6, bulk: 0.7, nearlyAll: 0.8 }
/** Shares of the page's prose. */
const PAGE = { bulk: 0.4, tail: 0.1 }
const INDEX_LINKS_PER_PROSE = 3
const MIN_LIST_ITEMS = 3
const MIN_TRAILING_LINKS = 5
const MIN_PRICES = 2

const TABLE_PARTS = wordSet('tr td th')
const NAVIGATION_ROLES = wordSet('navigation menu menubar search toolbar')
const NAVIGATION_WORDS = wordSet(`sidebar foot header masthead banner topbar toolbar breadcrumb breadcrumbs toc share
  sharing social related popular trending promo ad ads skip dropdown jumpbox editsection`)
/** These are also parts of longer names, as in "topnav" and "sponsored". */
const NAVIGATION_STEM =
  /(?:nav(?:i|bar|igation|box)?|menu|footer|side-bar)(?![a-z])|(?:^|[^a-z])(?:recommend|advert|sponsor)/
const ITEM_WORDS = wordSet('header footer promo popular trending banner')
const MEAL_WORDS = wordSet('lunch dinner breakfast brunch food drink drinks wine dessert dish dishes restaurant')
const SHARING_WORDS = wordSet('share sharing sharebar sharedaddy addthis bshare bdsharebuttonbox qrcode ewm')
const VIEW_WORDS = wordSet('search searchform searchbox sort sorting display jump language lang theme')
/** "Page 1 of 3" tells the reader that there is more. */
const PAGE_COUNT = /\d(?: \S{1,4} |\/)\d/
const PERMALINK_SIGN = /[¶#§]/
const CONSENT_NAME = /cookie|consent|gdpr|onetrust/
const SIGN_UP_NAME = /newsletter|subscri|sign-?up|log-?in|modal|popup/
const HIDING_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden/i
const STOCK_CONTROL =
  /^(?:(?:read|learn|show|load|see|view) more|(?:back|return|go) to top|top|home|next|prev(?:ious)?|skip to (?:main )?content|(?:edit|print|share) this (?:page|article|post)|edit on github|share(?: on \w{1,12})?|tweet|copy(?: link| item path| to clipboard)?|(?:log|sign) ?(?:in|up)|subscribe|(?:get|book|request) a demo|weiterlesen|lire la suite|leer más|更多|返回顶部|返回首页|打印|分享|ページの先頭へ)$/i
const TEASER_HEADING =
  /^(?:(?:related|recommended|popular|recent|more) (?:articles|posts|stories)|most (?:read|popular|viewed)|you m(?:ay|ight) also like|read next|mehr zum thema|meistgelesen|à lire aussi|相关(?:新闻|阅读|文章|稿件)|推荐阅读|猜你喜欢|関連記事)/i

const wordsOf = ({ element }: Candidate): string =>
  textOf(element)
    .replace(/[\s»«›‹→←↑…>.]+/g, ' ')
    .trim()
const isHidden = ({ element: { attribs } }: Candidate): boolean =>
  attribs.hidden !== undefined || (attribs.style !== undefined && HIDING_STYLE.test(attribs.style))
const isNavigation = ({ name, element }: Candidate): boolean =>
  name === 'nav' || NAVIGATION_ROLES.has(element.attribs.role ?? '')
const isHeaderOrFooter = ({ name, element: { attribs } }: Candidate): boolean =>
  name === 'header' || name === 'footer' || attribs.role === 'banner' || attribs.role === 'contentinfo'
const isNamedAsClutter = (it: Candidate): boolean =>
  it.name === 'aside' || hasWord(it, NAVIGATION_WORDS) || NAVIGATION_STEM.test(it.label)
const isBlockOutsideContent = (it: Candidate): boolean => it.isBlock && !it.inContent

const keep = (name: string, applies: ClutterRule['applies']): ClutterRule => ({ name, verdict: 'keep', applies })
const drop = (name: string, applies: ClutterRule['applies']): ClutterRule => ({ name, verdict: 'drop', applies })
const erase = (name: string, applies: ClutterRule['applies']): ClutterRule => ({ name, verdict: 'erase', applies })
const dropApart = (name: string, applies: ClutterRule['applies']): ClutterRule =>
  drop(name, (it) => standsApart(it) && applies(it))

/**
 * The first rule that applies decides, and an element to which none applies stays. Losing content is worse than keeping
 * clutter, so nothing is dropped for its name alone: its place or its shape must agree.
 */
export const CLUTTER_RULES: readonly ClutterRule[] = [
  dropApart('copy', (it) => it.isCopy),
  dropApart(
    'footer or dialog after the content',
    (it) => followsContent(it) && (isSiteFooter(it) || isClosedDialog(it)),
  ),
  dropApart('header with menus', (it) => it.linkChars > 0 && it.page.hasMain && isSiteHeader(it)),
  keep(
    'main text or code',
    (it) => (it.holds & (Holds.main | Holds.code)) !== 0 || it.prose > it.page.prose * PAGE.bulk,
  ),
  erase('plea for scripts', (it) => it.name === 'noscript' && it.prose < CHARS.sentences),
  erase('unused template', (it) => it.name === 'template' && it.prose < CHARS.notice),
  keep('text served without scripts', (it) => it.name === 'noscript' || it.name === 'template'),
  // Longer hidden text is a closed tab or a folded answer, which a reader can open.
  drop(
    'hidden label',
    (it) =>
      isHidden(it) &&
      !isPanel(it.element) &&
      (it.isBlock ? !it.inContent && it.prose <= CHARS.label : it.chars <= CHARS.label),
  ),
  dropApart('picture label', (it) => it.name === 'img' && !labelCarriesContent(it.element)),
  keep('title, cell or picture', (it) => it.chars === 0 || (it.holds & Holds.title) !== 0 || TABLE_PARTS.has(it.name)),
  drop(
    'sign-up form',
    (it) =>
      isBlockOutsideContent(it) &&
      (it.holds & Holds.field) !== 0 &&
      it.prose < CHARS.notice &&
      SIGN_UP_NAME.test(it.label),
  ),
  // A manual's section on cookies has the word in its id too.
  drop(
    'cookie notice',
    (it) =>
      isBlockOutsideContent(it) &&
      it.linkChars > 0 &&
      CONSENT_NAME.test(it.label) &&
      it.chars < (it.name === 'section' ? CHARS.paragraph : CHARS.consent) &&
      /cookie/i.test(textOf(it.element)),
  ),
  // Whoever asks for links may well be after the navigation.
  keep('links were asked for', (it) => it.page.keepsLinks),
  dropApart('site header or footer of a long page', (it) => it.isBlock && (isSiteHeader(it) || isSiteFooter(it))),
  dropApart('filters', isFilters),
  dropApart('action', isAction),
  dropApart('notice about the browser', isBrowserNotice),
  dropApart(
    'words in place of a player',
    (it) => (it.name === 'video' || it.name === 'audio') && it.chars < CHARS.sentences,
  ),
  dropApart('twin label', isTwinLabel),
  dropApart('language list', isLanguageList),
  dropApart(
    'row of networks to share on',
    (it) =>
      it.isBlock &&
      it.links >= MIN_TRAILING_LINKS &&
      it.chars < CHARS.line &&
      it.words.includes('share') &&
      !/\d/.test(wordsOf(it)),
  ),
  dropApart(
    'hidden message after the main text',
    (it) =>
      it.page.isPastMain &&
      isBlockOutsideContent(it) &&
      isHidden(it) &&
      !isPanel(it.element) &&
      it.prices === 0 &&
      it.chars < CHARS.sentences,
  ),
  keep('list that is the page', (it) => it.isOfIndex && it.isBlock),
  dropApart('closed dialog', isClosedDialog),
  { ...dropApart('margin of links', isMarginOfLinks), isOtherList: true },
  { ...dropApart('teasers', isTeasers), isOtherList: true },
  dropApart('record of a poster', isPosterRecord),
  dropApart('contact form', isContactForm),
  dropApart('after the main text', isAfterMain),
  dropApart('small print', (it) => followsContent(it) && isSmallPrint(it)),
  dropApart('biography', (it) => followsContent(it) && isBiography(it)),
  dropApart('reply form', (it) => followsContent(it) && isReplyForm(it)),
  dropApart('invitation', (it) => followsContent(it) && isInvitation(it)),
  keep('price list', (it) => it.prices >= MIN_PRICES && !isHeaderOrFooter(it)),
  keep(
    'bill of fare',
    (it) => it.label.includes('menu') && !isNavigation(it) && (it.prices > 0 || hasWord(it, MEAL_WORDS)),
  ),
  drop(
    'declared navigation',
    (it) => isNavigation(it) && (it.linkShare > (it.inContent ? LINKS.some : LINKS.few) || it.prose < CHARS.sentences),
  ),
  drop(
    'permalink or skip link',
    (it) =>
      it.name === 'a' && (it.words.includes('skip') || (it.chars === 1 && PERMALINK_SIGN.test(textOf(it.element)))),
  ),
  drop(
    'list with nothing chosen',
    (it) => it.name === 'select' && !(it.holds & Holds.choice) && (!it.inContent || it.chars > CHARS.notice),
  ),
  keep('running text', (it) => !it.isBlock),
  // What a page has many of is its cards or its posts' bylines, whatever they are called.
  keep(
    'card or byline',
    (it) =>
      it.sameClassCount >= MIN_LIST_ITEMS &&
      (it.inMain || !(it.page.hasMain || it.beforeTitle)) &&
      (ITEM_WORDS.has(it.name) || hasWord(it, ITEM_WORDS)),
  ),
  drop(
    'site header or footer',
    (it) => isHeaderOrFooter(it) && !it.inContent && it.linkShare > LINKS.half && it.prose < CHARS.notice,
  ),
  keep('index', (it) => it.linkChars > it.page.prose * INDEX_LINKS_PER_PROSE && it.linkChars > CHARS.index),
  keep('long prose', (it) => it.prose > CHARS.notice),
  drop(
    'previous and next',
    (it) =>
      (it.holds & Holds.pager) !== 0 &&
      it.chars < CHARS.paragraph &&
      !PAGE_COUNT.test(wordsOf(it)) &&
      (/^nav(?:header|footer)? /.test(it.label)
        ? it.prose < CHARS.sentences
        : it.prose < CHARS.control && it.linkShare > LINKS.some),
  ),
  drop(
    'stock control',
    (it) =>
      (it.name === 'div' || it.name === 'p') &&
      !it.inTable &&
      it.prose === 0 &&
      it.chars < CHARS.control &&
      STOCK_CONTROL.test(wordsOf(it)),
  ),
  drop(
    'sharing buttons',
    (it) =>
      it.prose < CHARS.control &&
      it.chars < CHARS.line &&
      it.links > 0 &&
      hasWord(it, SHARING_WORDS) &&
      !/\d/.test(wordsOf(it)),
  ),
  drop(
    'search or sorting form',
    (it) =>
      (it.name === 'form' || it.name === 'fieldset') &&
      (it.holds & Holds.field) !== 0 &&
      it.prose < CHARS.label &&
      hasWord(it, VIEW_WORDS),
  ),
  drop(
    'headed teasers',
    (it) =>
      it.links >= MIN_LIST_ITEMS &&
      it.linkShare > LINKS.half &&
      !(it.holds & Holds.download) &&
      it.chars < CHARS.notice &&
      TEASER_HEADING.test(wordsOf(it)),
  ),
  drop(
    'named link block',
    (it) =>
      isNamedAsClutter(it) &&
      (it.inContent ? it.linkShare > LINKS.bulk && it.blocks >= MIN_LIST_ITEMS : it.linkShare > LINKS.overHalf),
  ),
  drop(
    'site strip',
    (it) =>
      !it.inContent &&
      (it.element.parent as Element).name === 'body' &&
      it.links > 0 &&
      it.prose < CHARS.line &&
      isNamedAsClutter(it),
  ),
  keep('named block with prose', isNamedAsClutter),
  keep('links in the main text, or downloads', (it) => it.inMain || (it.holds & Holds.download) !== 0),
  drop(
    'links after the text',
    (it) =>
      !it.inContent &&
      it.page.prose > CHARS.notice &&
      it.page.proseAhead < it.page.prose * PAGE.tail &&
      it.links >= MIN_TRAILING_LINKS &&
      it.linkShare > LINKS.nearlyAll,
  ),
  drop(
    'links outside the main text',
    (it) => it.page.hasMain && it.blocks >= MIN_LIST_ITEMS && it.linkShare > LINKS.most,
  ),
  drop(
    'links before the title',
    (it) => it.beforeTitle && it.blocks >= MIN_LIST_ITEMS && it.linkShare > LINKS.nearlyAll,
  ),
]
