import type { Span } from '../documents/document.ts'
import type { FigureClaim } from './claims.ts'
import { type Mention, namesIn } from './context.ts'
import { isYear, roundsTo, significantDigits } from './figures.ts'
import { MIN_DIGITS_ALONE, type Search, type Sighting } from './find-figures.ts'
import { BLOCK_CHARS, type Name, type Slot, Slots } from './slots.ts'

/** The answer gives a figure to `named`, while the source has it in `actual`. */
export interface Misplacement {
  named: Slot
  about: string[]
  belongsTo: string[]
}

/** A figure that stands in more places than this is evidence of nothing. */
const MAX_PLACES = 12
/** Clauses share words by chance, so one is named only by several that the other lacks. */
const MIN_CLAUSE_WORDS = 2
/** How far a name may stand from a figure and still be its label, and how much earlier text may set the subject. */
const REACH = { label: 24, earlier: 400 }
/** Columns whose figures differ more than this measure different things, and are not mistaken for each other. */
const MAX_RATIO = 20
/** "980 in 2024", "5 for North", "7 (b.txt)". */
const TRAILING_OWNER =
  /^(?: [\p{L}%]{1,12}){0,3}? (?:(?:in|for|at|on|by|as of|from) |\()[^,;()]{1,32}?(?=[,;()]|\.?$|\. | and | to | vs)/u
/** The figure is set against what the sentence names, and so is someone else's. */
const RELATIVE =
  /\b(?:(?:from|than|versus|vs\.?|against|of the|out of|of)|(?:other|next|previous|prior|rest|remaining|combined|average)\b[^,;.]{0,30}) ?$|[从由比较]$/i
const RELATIVE_AFTER = /^ (?:\p{L}{1,12} )?(?:more|fewer|less|ahead|behind|higher|lower|clear|earlier|later)\b/u
/** Figures that are listed together, apart from their owners. */
const IN_TURN = /respectively|分别|\d%? (?:and|or) [$€£]?\d|\d[、和][$€£¥]?\d/
const INITIAL = /\b(?:\p{Lu}|Mrs?|Dr|St|No|Inc|Jr)\.$/u
const YEAR = /^\d{4}$/
const COUNTED = /^\)? ?(\p{sc=Han}|\p{L}{3,20})/u
const MEASURE_OF = /\b(?!out|total|one|\d)\w{1,20} of $/

const namesOf = ({ field, owners, scope }: Slot): Name[] => [...owners, field, ...scope]
const wordsOf = (slot: Slot): Set<string> => new Set(namesOf(slot).flatMap(({ words }) => words))
const isIn = (names: Name[], word: string): boolean => names.some(({ words }) => words.includes(word))
const wordSet = (mentions: Mention[]): Set<string> => new Set(mentions.map(({ word }) => word))
const holds = ({ figure }: Slot, claim: FigureClaim): boolean =>
  roundsTo(figure.value, claim.figure.value, claim.figure.step)

/** Binds figures to what the answer names beside them, and finds those that the source gives to something else. */
export class Binder {
  readonly #search: Search
  readonly #figures: FigureClaim[]
  readonly #slots: Slots

  constructor(search: Search, figures: FigureClaim[]) {
    this.#search = search
    this.#figures = figures.filter(({ figure }) => !isYear(figure))
    this.#slots = new Slots(search.corpus)
  }

  /** Only if no place of the figure can be the one that the answer means. */
  misplacement(claim: FigureClaim, places: Sighting[]): Misplacement | undefined {
    const { prose, corpus } = this.#search
    const before = prose.slice(Math.max(claim.sentence.start, claim.start - 2 * REACH.label), claim.start)
    const after = prose.slice(claim.end, claim.end + REACH.label)
    if (claim.figure.isSpelled || places.length > MAX_PLACES) return undefined
    if (RELATIVE.test(before) && !MEASURE_OF.test(before) && !/^ for \p{Lu}/u.test(after)) return undefined
    if (RELATIVE_AFTER.test(after)) return undefined
    const isParticular = significantDigits(claim.figure) >= MIN_DIGITS_ALONE
    let first: Misplacement | undefined
    for (const place of places) {
      // Contracts give a number twice: "ninety (90) days".
      if (/^ \(\d/.test(corpus.text.slice(place.end, place.end + 3)) && /^\p{L}/u.test(corpus.text.charAt(place.start)))
        continue
      const actual = this.#slots.at(place)
      const found = actual && this.#betterNamed(claim, actual, isParticular)
      if (!found && (isParticular || place.fits)) return undefined
      first ??= found
    }
    return first
  }

  /** The mentions in a stretch of the answer, those in its code and quotes included. */
  #mentions({ start, end }: Span): Mention[] {
    return namesIn(this.#search.spelledOut({ start, end }))
  }

  /** Those around the figure's real place, around the sentence's rare words, and in the files that it names. */
  #candidates(actual: Slot, said: Set<string>): Slot[] {
    const { corpus } = this.#search
    const { start } = actual.figure
    const offsets = [start, start - BLOCK_CHARS, start + BLOCK_CHARS, ...corpus.offsetsNamed(said, actual.field.text)]
    const blocks = new Set(offsets.map((offset) => Math.floor(offset / BLOCK_CHARS)))
    return [...blocks].flatMap((block) => this.#slots.inBlock(block))
  }

  #betterNamed(claim: FigureClaim, actual: Slot, isParticular: boolean): Misplacement | undefined {
    const { prose, question, corpus } = this.#search
    // The full stop of an initial ends no sentence.
    const opening = prose.slice(Math.max(0, claim.sentence.start - REACH.earlier), claim.sentence.start)
    const start = claim.sentence.start - (INITIAL.test(opening.slice(-REACH.label)) ? opening.length : 0)
    const sentence = { start, end: claim.sentence.end }
    const lead = namesIn(claim.lead ?? '')
    const whole = [...lead, ...this.#mentions(sentence)]
    const wider = [
      ...this.#mentions({ start: Math.max(0, sentence.start - REACH.earlier), end: sentence.start }),
      ...namesIn(question),
    ]
    const said = wordSet(whole)
    const beside = wordSet([
      ...lead,
      ...this.#mentions({
        start: Math.max(sentence.start, claim.start - REACH.label),
        end: Math.min(sentence.end, claim.end + REACH.label / 2),
      }),
    ])
    const others = this.#figures.filter((each) => each !== claim && each.sentence.start === claim.sentence.start)
    const own = wordsOf(actual)
    const isFieldNamed = actual.field.words.some((word) => said.has(word))
    const table = corpus.tableAt(actual.figure.start)
    const rivals = this.#candidates(actual, wordSet([...whole, ...namesIn(question)])).filter(
      (slot) =>
        areComparable(actual, slot, beside, corpus.text) &&
        // Two tables may use one label for different things, unless a heading or a file tells them apart.
        (corpus.tableAt(slot.figure.start) === table || differ(slot.scope, actual.scope).some(isNamedBy(said))),
    )
    const line = [actual, ...rivals]
    const peers = others.filter((other) => !other.figure.isSpelled && line.some((slot) => holds(slot, other)))

    const listed = [claim, ...peers].sort((a, b) => a.start - b.start)
    const namesAny = (span: Span): boolean => {
      const mentions = this.#mentions(span)
      const isNamed = (slot: Slot, other: Slot): boolean =>
        differ(namesOf(slot), namesOf(other)).some((name) => identifies(name, slot, other, mentions, new Set()))
      return rivals.some((rival) => isNamed(rival, actual) || isNamed(actual, rival))
    }
    // Owners stand before their figures or after them. Where a sentence allows both, neither reading may fit.
    const readings = [
      namesAny({ start: sentence.start, end: listed[0]?.start ?? 0 }) && stretchOf(claim, listed, prose, 'before'),
      namesAny({ start: listed.at(-1)?.end ?? 0, end: sentence.end }) && stretchOf(claim, listed, prose, 'after'),
    ].flatMap((span) => (span ? this.#mentions(span) : []))

    let best: (Misplacement & { score: number }) | undefined
    for (const rival of rivals) {
      if (holds(rival, claim)) continue
      const isSameField = rival.field.text === actual.field.text
      const isMeasured = isFieldNamed || (claim.figure.unit && claim.figure.unit.kind === actual.figure.unit?.kind)
      if (isSameField && !isParticular && !isMeasured && !differ(rival.scope, actual.scope).some(isNamedBy(said)))
        continue
      const theirs = wordsOf(rival)
      const [ours, unlike] = [differ(namesOf(actual), namesOf(rival)), differ(namesOf(rival), namesOf(actual))]
      if (ours.every(({ words }) => words.length === 0)) continue
      const isOwnNamed = (mentions: Mention[]): boolean =>
        mentions.some(({ word }) => isIn(ours, word) && !isIn(unlike, word))
      const naming = (mentions: Mention[]): Name[] =>
        unlike.filter((name) => identifies(name, rival, actual, mentions, own))
      let mentions = whole
      if (isOwnNamed(whole)) {
        // Both are named, as in "North took 5 and South 7", so each figure goes by its own stretch of the sentence.
        if (!peers.some((peer) => holds(rival, peer) || holds(actual, peer))) continue
        mentions = [...lead, ...readings]
        if (isOwnNamed(mentions) || IN_TURN.test(prose.slice(sentence.start, sentence.end))) continue
      } else if (others.some((other) => holds(rival, other)) && !isOwnFieldOf(claim, rival, actual)) continue
      else if (naming(whole).length === 0) {
        // The subject may be left to the question, as in a list of one thing's settings.
        if (!isSameField || !isFieldNamed || isOwnNamed(wider)) continue
        mentions = namesIn(question)
      }
      const names = naming(mentions)
      if (names.length === 0) continue
      const named = wordSet(mentions)
      const score = [...theirs].filter((word) => named.has(word)).length + (mentions === whole ? 0 : -0.5)
      if (best && best.score >= score) continue
      const isNamed = isNamedBy(wordSet([...whole, ...mentions]))
      const texts = (all: Name[]): string[] => [...new Set(all.map(({ text }) => text))].filter(Boolean)
      const alike = names.map((name) => namesOf(actual)[namesOf(rival).indexOf(name)] as Name)
      const counterparts = alike.filter((name) => ours.includes(name))
      best = {
        score,
        named: rival,
        about: texts(namesOf(rival).filter((name) => names.includes(name) || isNamed(name))),
        belongsTo: texts(counterparts.length > 0 ? counterparts : ours),
      }
    }
    return best
  }
}

/** A cell of the answer's own table has its column above it, whatever else its row holds. */
const isOwnFieldOf = ({ lead = '' }: FigureClaim, rival: Slot, actual: Slot): boolean =>
  rival.field.text !== actual.field.text && isNamedBy(wordSet(namesIn(lead)))(rival.field)

const differ = (names: Name[], others: Name[]): Name[] =>
  names.filter(({ text }) => !others.some((other) => other.text === text))

const isNamedBy =
  (said: Set<string>) =>
  ({ words }: Name): boolean =>
    words.length > 0 && words.every((word) => said.has(word))

/** Whether one could be mistaken for the other: the same measure of another thing, or a like measure of the same. */
function areComparable(actual: Slot, other: Slot, beside: Set<string>, text: string): boolean {
  const [a, b] = [actual.figure, other.figure]
  if (other === actual || (actual.kind === 'cell') !== (other.kind === 'cell')) return false
  if (a.unit && b.unit && a.unit.kind !== b.unit.kind) return false
  if (other.field.text === actual.field.text) return other.owners !== actual.owners
  if (other.kind === 'clause' || actual.kind === 'clause') {
    const [ours, theirs] = [a, b].map(
      ({ unit, end }) => unit?.kind ?? COUNTED.exec(text.slice(end, end + REACH.label))?.[1],
    )
    return other.kind === actual.kind && Boolean(ours) && ours === theirs && Math.abs(a.start - b.start) < BLOCK_CHARS
  }
  if (other.owners !== actual.owners && differ(other.owners, actual.owners).length > 0) return false
  const areSiblings =
    other.field.words.some((word) => actual.field.words.includes(word)) ||
    [other, actual].every(({ field }) => /\d/.test(field.text))
  const isLike = a.step === b.step && Math.max(a.value / b.value, b.value / a.value) <= MAX_RATIO
  return areSiblings || ((isLike || other.kind === 'key') && isNamedBy(beside)(other.field))
}

/** Whether the answer calls something by this name, in words that the figure's real place lacks. */
function identifies(name: Name, slot: Slot, actual: Slot, mentions: Mention[], taken: Set<string>): boolean {
  const telling = mentions.filter(({ word }) => name.words.includes(word) && !taken.has(word))
  // A short number is a rank or a count far more often than a row's name.
  if (telling.every(({ word }) => /^\d{1,2}$/.test(word))) return false
  const isOtherYear =
    name.words.filter((word) => YEAR.test(word)).length === 1 &&
    telling.some(({ word }) => YEAR.test(word)) &&
    actual.field.words.some((word) => YEAR.test(word))
  if (slot.kind === 'clause' && !slot.scope.includes(name))
    return wordSet(telling.filter(({ word }) => !/^[a-z]{1,2}$/.test(word))).size >= MIN_CLAUSE_WORDS || isOtherYear
  // "Long-term debt, less the current portion" does not name the row "Current portion of long-term debt".
  if (
    differ(actual.owners, slot.owners).some(
      ({ words }) => words.length > 0 && words.every((word) => name.words.includes(word)),
    )
  )
    return mentions
      .map(({ word }) => word)
      .join(' ')
      .includes(name.words.join(' '))
  if (isNamedBy(wordSet(mentions))(name)) return true
  // A person or a place goes by a part of its name, and a period by its year.
  const isProper = !/(?:^| )\p{Ll}{4}/u.test(name.text) && name !== slot.field
  return (isProper && telling.some(({ isCapital }) => isCapital)) || (name === slot.field && isOtherYear)
}

/** From the figure before to this one, each with the owner that trails it. Where names follow figures, on to the next. */
function stretchOf(claim: FigureClaim, all: FigureClaim[], prose: string, owners: 'before' | 'after'): Span {
  const limitOf = (figure: FigureClaim): number => all[all.indexOf(figure) + 1]?.start ?? figure.sentence.end
  if (owners === 'after') return { start: claim.start, end: limitOf(claim) }
  const endOf = (figure: FigureClaim): number => {
    const after = prose.slice(figure.end, limitOf(figure)).trimEnd()
    return figure.end + ((TRAILING_OWNER.exec(after) ?? /^ \p{Ll}{3,20}/u.exec(after))?.[0].length ?? 0)
  }
  const previous = all[all.indexOf(claim) - 1]
  return { start: previous ? endOf(previous) : claim.sentence.start, end: endOf(claim) }
}
