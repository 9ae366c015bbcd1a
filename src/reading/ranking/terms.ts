import { wordSet } from '../../common/text.ts'
import { characterPairs, UNSPACED, withoutEndings } from '../../common/words.ts'

/** What the material is searched for. */
export interface Wanted {
  question: string
  search?: string[]
}

export interface Term {
  /** In the form that `comparable` gives. */
  text: string
  weight: number
  isFromSearch: boolean
  /** Whether it is the whole of a phrase that was searched for. */
  isPhrase: boolean
  /** Whether it is one word of a phrase or of the question. A phrase of one word is both. */
  isWord: boolean
}

const UNSPACED_RUN = new RegExp(`[${UNSPACED}]+`, 'gu')
const SPACE_BY_UNSPACED = new RegExp(`(?<=[${UNSPACED}]) (?=[${UNSPACED}])`, 'gu')
const SCRIPT_CHANGE = new RegExp(`(?<=[${UNSPACED}])(?=[a-z\\d])|(?<=[a-z\\d])(?=[${UNSPACED}])`, 'gu')
const IDENTIFIER = /[\p{L}\p{M}\p{N}]+(?:[_.:/-][\p{L}\p{M}\p{N}]+)*/gu
const SUMMARY =
  /summar\p{L}{1,9}|overview|\bgist\b|main (?:points|ideas|themes)|key (?:points|takeaways)|tl;?dr|总结|總結|概括|概述|摘要|归纳|主要内容|要約|요약|zusammenfass\p{L}{0,5}|r[ée]sum[eé]\p{L}{0,3}|перескаж\p{L}{0,3}/giu
/** They ask, or name the material as a whole, and say nothing of where in it to look. */
const EMPTY_WORDS =
  wordSet(`a an the this that these those it its of in on at to for by from with as and or is are was were be been do does did
  has have had what which who when where why how please give tell me write brief briefly short about say says whole entire
  book document text file report paper article 这本 本书 这篇 这份 文章 文档 全文 一下 什么 为什 请总`)
/** In a request for a summary, these name the material or the summary's form, and are no topic. */
const NO_TOPIC_WORDS =
  wordSet(`filing filings annual quarterly 10-k 10-q 10k 10q k q form pdf manual guide thesis study contract agreement prospectus
  transcript deck presentation page pages site documents reports files papers repository repo codebase folder attached
  content contents main key most important major overall general high level high-level point points bullet bullets sentence sentences
  paragraph paragraphs word words one two three five ten few short concise detailed plain english chinese can could you i we us my our
  provide need want all each both section sections chapter chapters executive s
  dieses diesen diese dokument bericht ce cet cette rapport este esta documento informe этот эту документ отчет отчёт`)
const NO_TOPIC =
  /\b(?:this|these) [a-z]{1,20}(?![a-z'’])|\b\d{1,3}\b|[这這本该][份篇本个個]?|年度报告|年报|报告|報告|文件|文档|论文|内容|一下|[请請的]|この|文書|して|ください/gi
/** A short word inside a longer one is another word. A long one is more often its stem. */
const SHORT_WORD_CHARS = 4
const WEIGHTS = { phrase: 1, wordOfPhrase: 0.25, questionBesideSearch: 0.15 }
const MAX_TERMS = 128

export const asksForSummary = (question: string): boolean => question.search(SUMMARY) >= 0

/** Words in one case, without their endings, and with one space around each, so that a phrase matches however it is laid out. */
export function comparable(text: string): string {
  const spaced = ` ${text
    .normalize('NFKC')
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .toLowerCase()} `.replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
  return withoutEndings(
    /[\u0e00-\ud7ff]/.test(spaced) ? spaced.replace(SPACE_BY_UNSPACED, '').replace(SCRIPT_CHANGE, ' ') : spaced,
  )
}

export function termsOf({ question, search = [] }: Wanted): Term[] {
  const terms = new Map<string, Term>()
  const add = (written: string, weight: number, isFromSearch: boolean): void => {
    const words = comparable(written).trim()
    const edge = (character = ''): string => (character.search(UNSPACED_RUN) === 0 ? '' : ' ')
    const isOpen = words.length > SHORT_WORD_CHARS && !/\d$/.test(words)
    const text = edge(words[0]) + words + (isOpen ? '' : edge(words.at(-1)))
    const isPhrase = isFromSearch && weight === WEIGHTS.phrase
    const term = terms.get(text) ?? { text, weight, isFromSearch, isPhrase, isWord: false }
    if (words) terms.set(text, { ...term, isWord: term.isWord || !isPhrase })
  }
  for (const phrase of search) add(phrase, WEIGHTS.phrase, true)
  for (const word of search.flatMap(wordsOf)) add(word, WEIGHTS.wordOfPhrase, true)
  for (const word of asksForSummary(question) ? topicsOf(question) : wordsOf(question))
    add(word, search.length > 0 ? WEIGHTS.questionBesideSearch : 1, false)
  return [...terms.values()].slice(0, MAX_TERMS)
}

const topicsOf = (request: string): string[] =>
  wordsOf(request.replace(SUMMARY, ' ').replace(NO_TOPIC, ' ')).filter(
    (word) => !NO_TOPIC_WORDS.has(word.toLowerCase()),
  )

/** Each identifier and its words, and pairs of characters where a script has no spaces. */
function wordsOf(text: string): string[] {
  const normal = text.normalize('NFKC')
  const words = (normal.replace(UNSPACED_RUN, ' ').match(IDENTIFIER) ?? []).flatMap((identifier) => [
    identifier,
    ...identifier.split(/[_.:/-]|(?<=\p{Ll})(?=\p{Lu})/u),
  ])
  const pairs = (normal.match(UNSPACED_RUN) ?? []).flatMap(characterPairs)
  return [...words, ...pairs].filter((word) => !EMPTY_WORDS.has(word.toLowerCase()))
}
