/** Checks each cell against its own document. */
import { type CheckedClaim, checkAnswer } from '../../checking/check-answer.ts'
import { Corpus } from '../../checking/corpus.ts'
import { placeOf } from '../../checking/evidence.ts'
import { QuoteFinder } from '../../checking/quotes.ts'
import { skeletonOf } from '../../checking/skeleton.ts'
import { wordSet } from '../../common/text.ts'
import type { Span } from '../../documents/document.ts'
import type { Source } from '../../documents/source.ts'
import { joinItems } from './read-reply.ts'
import type { FieldClaim, Values } from './rows.ts'

export interface RowToCheck {
  /** Among the call's sources. */
  index: number
  source: Source
  values: Values
  seen?: Span[]
}

export interface RowsToCheck {
  rows: RowToCheck[]
  fields: string[]
  question: string
}

const VERDICTS = wordSet(`yes no true false maybe partly partially unclear ja nein oui non sí sim não да нет
  是 否 有 是的 不是 はい いいえ 예 아니요`)
/** A field with one of these words asks for the helper's own words, which no document need hold. */
const OWN_WORDS = wordSet(`summary gist overview description topic topics theme themes purpose sentiment tone category
  classification kind type genre language urgency relevance assessment opinion verdict why translation
  zusammenfassung thema kategorie sprache résumé catégorie langue resumen tema categoría idioma резюме тема категория язык`)
const OWN_WORDS_UNSPACED = /摘要|总结|概述|概要|简介|大意|要点|主题|类别|分类|类型|情感|语气|语言|是否|要約|요약/
/** A value with this many words is a sentence, and no name. */
const MIN_SENTENCE_WORDS = 9
/** Beside a figure, one capitalised word may be its unit or its month. Two are a name. */
const MIN_NAME_WORDS = 2
const ITEM_BREAK = /[;；、，]|,(?!\d)/

const words = new Intl.Segmenter('und', { granularity: 'word' })
const wordsIn = (text: string): string[] =>
  Array.from(words.segment(text)).flatMap(({ segment, isWordLike }) => (isWordLike ? segment : []))

export const checkRows = ({ rows, fields, question }: RowsToCheck): FieldClaim[][] =>
  rows.map((row) => checkRow(row, fields, question))

function checkRow({ index, source, values, seen }: RowToCheck, fields: string[], question: string): FieldClaim[] {
  const request = { sources: [source], seen: seen && [seen] }
  const texts = new TextChecker(source, request.seen)
  return fields.flatMap((name, field) => {
    const items = values[field] ?? []
    if (items.length === 0) return []
    const value = joinItems(items)
    // The field's name binds a figure to its place. A figure in the name itself is no claim.
    const typed = checkAnswer({ ...request, question: `${question}\n${name}`, answer: `${name}: ${value}` }).filter(
      ({ text }) => value.includes(text) || !name.includes(text),
    )
    // A small figure may go unconfirmed by itself, but is not doubted where all of "12 Quay Road" stands.
    const kept = typed.filter(
      ({ text, verdict }) => verdict !== 'missing' || !items.some((item) => texts.holdsAround(item, text)),
    )
    const plain = items.flatMap((item) => texts.check(item, name, kept))
    return [...kept, ...plain].map((claim) =>
      'evidence' in claim ? { ...claim, field, evidence: { ...claim.evidence, source: index } } : { ...claim, field },
    )
  })
}

const asksForOwnWords = (field: string): boolean =>
  /[?？]$/.test(field) ||
  OWN_WORDS_UNSPACED.test(field) ||
  wordsIn(field.toLowerCase().replaceAll('_', ' ')).some((word) => OWN_WORDS.has(word))

/** Looks for the words of a value, which have no quotation marks to make them a claim of the usual check. */
class TextChecker {
  readonly #source: Source
  readonly #corpus: Corpus
  #quotes: QuoteFinder | undefined

  constructor(source: Source, seen: Span[][] | undefined) {
    this.#source = source
    this.#corpus = new Corpus([source], seen)
  }

  /** `typed` are the figures, dates and names that have been checked already. */
  check(item: string, field: string, typed: CheckedClaim[]): CheckedClaim[] {
    const [opening = ''] = item.toLowerCase().split(/[,.;:(，。（]| [-–—] /)
    if (VERDICTS.has(opening.trim()) && !/^no\. ?\d/i.test(item)) return []
    const unchecked = (text: string): string => typed.reduce((rest, claim) => rest.replaceAll(claim.text, ' '), text)
    const whole = unchecked(item) === item ? this.#found(item) : undefined
    if (whole) return [whole]
    const pieces = item.split(ITEM_BREAK).map((piece) => piece.trim())
    const isSentence = (text: string): boolean => wordsIn(text).length >= MIN_SENTENCE_WORDS
    if (asksForOwnWords(field) || pieces.some(isSentence) || (/[.。]$/.test(item) && isSentence(item))) return []
    // A date may hold a comma, so it is taken out before the list is parted.
    const parts = typed.some(({ text }) => ITEM_BREAK.test(text)) ? [item] : pieces
    return parts.flatMap((text): CheckedClaim | [] => {
      const rest = unchecked(text)
      const own = wordsIn(rest)
      const wanted = rest === text ? own : own.filter((word) => /^\p{Lu}\p{Ll}/u.test(word))
      if (wanted.length < (rest === text ? 1 : MIN_NAME_WORDS)) return []
      const found = rest === text ? this.#found(text) : undefined
      if (found) return found
      return this.#standsOtherwise(text, wanted) ? [] : { text, kind: 'quote', verdict: 'missing' }
    })
  }

  holdsAround(item: string, claim: string): boolean {
    return item.includes(claim) && /\p{L}/u.test(item.replace(claim, '')) && this.#found(item) !== undefined
  }

  #placesOf(text: string): Span[] {
    this.#quotes ??= new QuoteFinder(this.#corpus.text, (offset) => this.#corpus.commasPartCells(offset))
    return this.#quotes.find(text, '')
  }

  #found(text: string): CheckedClaim | undefined {
    const [span] = this.#placesOf(text)
    return span && { text, kind: 'quote', verdict: 'found', evidence: placeOf(this.#corpus, span) }
  }

  /** In the file's name, as a currency's sign, or with its words in another order on one line. */
  #standsOtherwise(text: string, wanted: string[]): boolean {
    const corpus = this.#corpus
    const bonesOf = (words: string): string => skeletonOf(words).bones
    const inLabel = new Set(wordsIn(this.#source.label.replace(/[._]/g, ' ')).map(bonesOf))
    if (wanted.every((word) => inLabel.has(bonesOf(word)))) return true
    if (/^[A-Z]{3}$/.test(text) && corpus.text.includes(currencySign(text))) return true
    return wanted.some((anchor) =>
      this.#placesOf(anchor).some(({ start }) => {
        const line = corpus.lineAround(start)
        const beside = new Set(wordsIn(corpus.text.slice(line.start, line.end)).map(bonesOf))
        return wanted.every((word) => beside.has(bonesOf(word)))
      }),
    )
  }
}

/** The code itself, where it has no sign. */
const currencySign = (currency: string): string =>
  new Intl.NumberFormat('en', { style: 'currency', currency, currencyDisplay: 'narrowSymbol' })
    .formatToParts(0)
    .find(({ type }) => type === 'currency')?.value ?? currency
