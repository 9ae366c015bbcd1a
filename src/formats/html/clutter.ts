import { type Element, isTag } from 'domhandler'
import { wordSet } from '../../common/text.ts'
import { type Contents, contentsOf, Holds, isMain, kindOf, proseOf, type Survey } from './survey.ts'
import { BLOCKS } from './tags.ts'
import { textOf } from './tree.ts'

const NAVIGATION_ROLES = wordSet('navigation menu menubar search toolbar')
const CONTENT_CONTAINERS = wordSet('article blockquote figure table')
const NAVIGATION_WORDS = wordSet(`sidebar foot header masthead banner topbar toolbar breadcrumb breadcrumbs toc share
  sharing social related popular trending promo ad ads skip dropdown jumpbox editsection`)
/** These are also parts of longer names, as in "topnav" and "sponsored". */
const NAVIGATION_STEM =
  /(?:nav(?:i|bar|igation|box)?|menu|footer|side-bar)(?![a-z])|(?:^|[^a-z])(?:recommend|advert|sponsor)/
const ITEM_WORDS = wordSet('header footer promo popular trending banner')
const SKIP_LINK_WORDS = wordSet('skip')
const PERMALINK_SIGN = /[¶#§]/
const CONSENT_NAME = /cookie|consent|gdpr|onetrust/
const SIGN_UP_NAME = /newsletter|subscri|sign-?up|log-?in|modal|popup/
const HIDING_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden/i
/** Hidden text longer than this is a closed tab or a folded answer, which a reader can open. */
const MAX_HIDDEN_CHARS = 60
const MAX_NOTICE_CHARS = 600
const MAX_CONSENT_CHARS = 20_000

/**
 * Tells a page's furniture from its content, during one walk in document order. Losing content is worse than keeping
 * clutter, so a name alone condemns nothing: what goes must also be mostly links, or small beside the page.
 */
export class ClutterFilter {
  readonly #pageProse: number
  readonly #hasMain: boolean
  readonly #keepsLinks: boolean
  readonly #kinds: Survey['kinds']
  #mainDepth = 0
  #contentDepth = 0
  #beforeTitle: boolean
  /** Text outside links that the walk has yet to reach. */
  #proseAhead: number

  constructor({ whole, mainProse, kinds }: Survey, keepsLinks: boolean) {
    this.#pageProse = proseOf(whole)
    this.#proseAhead = this.#pageProse
    this.#hasMain = mainProse > this.#pageProse * 0.25
    this.#keepsLinks = keepsLinks
    this.#kinds = kinds
    this.#beforeTitle = (whole.holds & Holds.title) !== 0
  }

  /** An element that is let in must be passed to `leave`. */
  admits(element: Element): boolean {
    const contents = contentsOf(element)
    if (this.#isClutter(element, contents)) {
      this.#proseAhead -= proseOf(contents)
      return false
    }
    if (element.name === 'h1') this.#beforeTitle = false
    this.#count(element, 1)
    return true
  }

  leave(element: Element): void {
    this.#count(element, -1)
    // Its children have taken off their share already.
    this.#proseAhead -= element.children.reduce(
      (own, child) => own - (isTag(child) ? proseOf(contentsOf(child)) : 0),
      proseOf(contentsOf(element)),
    )
  }

  #count(element: Element, step: number): void {
    if (isMain(element)) this.#mainDepth += step
    if (CONTENT_CONTAINERS.has(element.name)) this.#contentDepth += step
  }

  #isClutter(element: Element, contents: Contents): boolean {
    const prose = proseOf(contents)
    if (contents.holds & (Holds.main | Holds.code) || prose > this.#pageProse * 0.4) return false
    const { name, attribs } = element
    if (name === 'noscript') return prose < 200
    if (name === 'template') return attribs.shadowrootmode === undefined && prose < MAX_NOTICE_CHARS
    if (
      isHidden(element) &&
      (BLOCKS.has(name)
        ? prose <= MAX_HIDDEN_CHARS && this.#mainDepth + this.#contentDepth === 0
        : contents.chars <= MAX_HIDDEN_CHARS)
    ) {
      return true
    }
    if (contents.chars === 0 || contents.holds & Holds.title || name === 'tr' || name === 'td' || name === 'th')
      return false
    const label = `${attribs.class ?? ''} ${attribs.id ?? ''}`.replace(/([a-z])([A-Z])/g, '$1-$2').toLowerCase()
    if (this.#isNotice(element, label, contents)) return true
    // Whoever asks for links may well be after the navigation.
    return !this.#keepsLinks && this.#isNavigation(element, label, contents)
  }

  #isNotice(element: Element, label: string, contents: Contents): boolean {
    if (!BLOCKS.has(element.name) || this.#mainDepth + this.#contentDepth > 0) return false
    if (SIGN_UP_NAME.test(label) && contents.holds & Holds.field) return proseOf(contents) < MAX_NOTICE_CHARS
    // A manual's section on cookies has the word in its id too.
    const maxChars = element.name === 'section' ? MAX_NOTICE_CHARS / 2 : MAX_CONSENT_CHARS
    return (
      CONSENT_NAME.test(label) && contents.linkChars > 0 && contents.chars < maxChars && /cookie/i.test(textOf(element))
    )
  }

  #isNavigation(element: Element, label: string, contents: Contents): boolean {
    const { name, attribs } = element
    const linkShare = contents.linkChars / contents.chars
    const prose = proseOf(contents)
    const inContent = this.#mainDepth + this.#contentDepth > 0
    // On a page that is all links, such as an index, the links are the content.
    const isMostOfPage = contents.linkChars > this.#pageProse * 3 && contents.linkChars > 400
    if (name === 'nav' || NAVIGATION_ROLES.has(attribs.role ?? ''))
      return linkShare > (inContent ? 0.3 : 0.15) || prose < 200
    if (name === 'a')
      return (contents.chars === 1 && PERMALINK_SIGN.test(textOf(element))) || hasWord(label, SKIP_LINK_WORDS)
    if (name === 'select') return !inContent || contents.chars > MAX_NOTICE_CHARS
    // What a page has many of is its cards or its posts' bylines, whatever they are called.
    const isRepeated =
      (attribs.class !== undefined || attribs.id === undefined) && (this.#kinds.get(kindOf(element)) ?? 0) > 2
    if (
      isRepeated &&
      (this.#mainDepth > 0 || !(this.#hasMain || this.#beforeTitle)) &&
      hasWord(`${name} ${label}`, ITEM_WORDS)
    )
      return false
    const isFrame =
      name === 'header' || name === 'footer' || attribs.role === 'banner' || attribs.role === 'contentinfo'
    if (isFrame && !inContent && linkShare > 0.5 && prose < MAX_NOTICE_CHARS) return true
    if (!BLOCKS.has(name) || isMostOfPage || prose > MAX_NOTICE_CHARS) return false
    if (hasWord(label, NAVIGATION_WORDS) || NAVIGATION_STEM.test(label) || name === 'aside') {
      const isSiteStrip = (element.parent as Element).name === 'body' && contents.links > 0 && prose < 100
      return inContent ? linkShare > 0.7 && contents.blocks > 2 : linkShare > 0.55 || isSiteStrip
    }
    if (this.#mainDepth > 0 || contents.holds & Holds.download) return false
    const isPastText = !inContent && this.#pageProse > MAX_NOTICE_CHARS && this.#proseAhead < this.#pageProse * 0.1
    if (isPastText && contents.links >= 5 && linkShare > 0.8) return true
    if (contents.blocks < 3) return false
    return (this.#hasMain && linkShare > 0.6) || (this.#beforeTitle && linkShare > 0.8)
  }
}

const hasWord = (label: string, words: ReadonlySet<string>): boolean =>
  label.split(/[^a-z]/).some((word) => words.has(word))

function isHidden({ attribs }: Element): boolean {
  return attribs.hidden !== undefined || (attribs.style !== undefined && HIDING_STYLE.test(attribs.style))
}
