import { wordSet } from '../../common/text.ts'
import { type Candidate, hasWord } from './candidate.ts'
import { Holds } from './survey.ts'
import { textOf } from './tree.ts'

/** A notice is a sentence or two and its buttons. */
const MAX_NOTICE_CHARS = 400
/** Less is a byline. */
const MIN_BIOGRAPHY_PROSE = 150
const MAX_BIOGRAPHY_CHARS = 1200
const MIN_ITEMS = 3
const MAX_REPLY_FORM_PROSE = 1000
/** The share of a page's prose that comes after its small print, at most. */
const TAIL_SHARE = 0.05

const BIOGRAPHY_WORDS = wordSet('bio box about card profile')
const INVITATION_WORDS = wordSet('cta ctas newsletter subscribe signup')
/** A date, an amount or a telephone number. */
const FIGURE = /\p{Nd}/u
const SMALL_PRINT = /©|all rights reserved|alle rechte vorbehalten|tous droits réservés|版权所有|все права защищены/i
const USES_COOKIES = /\b(?:uses?|using|verwende[nt]|utilis(?:e|ons)|utiliza(?:mos)?) (?:des )?cookies\b/i
const OLD_BROWSER = /(?:out.of.date|outdated|unsupported) browser|(?:upgrade|update) your browser/i

const isShort = (it: Candidate): boolean =>
  it.isBlock && it.chars > 0 && it.chars < MAX_NOTICE_CHARS && !(it.holds & Holds.table)

/** What a site says about the visitor's browser. In the content, the same words may be the subject. */
export function isBrowserNotice(it: Candidate): boolean {
  if (!isShort(it) || it.inContent || it.linkChars === 0 || it.name === 'p' || it.name === 'li') return false
  const text = textOf(it.element)
  return OLD_BROWSER.test(text) || ((it.holds & Holds.button) !== 0 && USES_COOKIES.test(text))
}

export const isSmallPrint = (it: Candidate): boolean =>
  isShort(it) &&
  !it.inContent &&
  // Beside a picture, the sign is its credit.
  !(it.holds & Holds.picture) &&
  it.page.proseAhead - it.prose < it.page.prose * TAIL_SHARE &&
  SMALL_PRINT.test(textOf(it.element))

/** The byline names the author. This is the paragraph about them that ends each of their articles. */
export const isBiography = (it: Candidate): boolean =>
  it.isBlock &&
  it.words.includes('author') &&
  hasWord(it, BIOGRAPHY_WORDS) &&
  it.sameClassCount === 1 &&
  it.chars < MAX_BIOGRAPHY_CHARS &&
  it.prose > MIN_BIOGRAPHY_PROSE &&
  it.page.proseKept > it.page.proseAhead

/** A call to sign up or to buy. One that names a price or a figure tells the reader something. */
export const isInvitation = (it: Candidate): boolean =>
  isShort(it) &&
  hasWord(it, INVITATION_WORDS) &&
  (it.linkChars > 0 || (it.holds & Holds.field) !== 0) &&
  !(it.holds & Holds.download) &&
  it.prices === 0 &&
  // An archive of newsletters has many.
  it.sameClassCount < MIN_ITEMS &&
  !FIGURE.test(textOf(it.element))

export const isReplyForm = (it: Candidate): boolean =>
  it.name === 'form' &&
  (it.holds & Holds.textArea) !== 0 &&
  it.prices === 0 &&
  it.prose < MAX_REPLY_FORM_PROSE &&
  it.page.proseKept > it.prose
