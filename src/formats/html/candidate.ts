import type { Element } from 'domhandler'
import type { Contents } from './survey.ts'

/** An element, and where it stands in its page. */
export interface Candidate extends Contents {
  element: Element
  name: string
  isBlock: boolean
  /** Its class and id, in lower case. */
  label: string
  words: string[]
  /** Characters outside links. */
  prose: number
  linkShare: number
  inMain: boolean
  /** In `<main>`, an article, a quotation, a figure or a table. */
  inContent: boolean
  inArticle: boolean
  inTable: boolean
  /** It is, holds or is part of a list of links that is the page's content. */
  isOfIndex: boolean
  beforeTitle: boolean
  /** A block before it has the same text. */
  isCopy: boolean
  /** Blocks of the page that have its class. */
  sameClassCount: number
  page: {
    prose: number
    proseAhead: number
    proseKept: number
    hasMain: boolean
    isPastMain: boolean
    isLong: boolean
    keepsLinks: boolean
  }
}

export const hasWord = ({ words }: Candidate, wanted: ReadonlySet<string>): boolean =>
  words.some((word) => wanted.has(word))
