import { hash } from 'node:crypto'

/** A stretch of a text, cut where its content says, so that it is cut alike in every text that holds it. */
export interface Piece {
  fingerprint: number
  chars: number
  /** How many of them the call asked for. */
  askedChars: number
}

interface Stretch {
  start: number
  end: number
}

/** No fingerprint stands for fewer letters and digits. A shorter text gets none. */
const MIN_LETTERS = 128
/** One place in 256 is a cut, unless another is this close before it. */
const MIN_LETTERS_APART = 32
const MAX_LETTERS = 2048
const NEARBY_CHARS = 8192
/** Only one letter in eight goes into a fingerprint, so it cannot confirm a guess at a name, a figure or a password. */
const SAMPLE_STEPS = [7, 9, 8, 11, 6, 9, 7]
const MAX_WHOLE_SAMPLES = 4096
export const FINGERPRINT_BYTES = 5

/** The conversation's id is the key, and is not stored beside the fingerprints. */
const fingerprintOf = (conversation: string, sample: string): number =>
  Number.parseInt(hash('sha256', `${conversation}\n${sample}`).slice(0, 2 * FINGERPRINT_BYTES), 16)

/** Of a file in which DSH saved a tool's output. Read from there, a page's HTML is another text than it was as output. */
export const fingerprintOfPath = (conversation: string, path: string): number =>
  fingerprintOf(conversation, `path ${path}`)

/** Tells that a text is the very same as before, in a time that does not grow with it. */
export function fingerprintOfWhole(conversation: string, utf8: Uint8Array): number {
  const stride = Math.ceil(utf8.length / 8 / MAX_WHOLE_SAMPLES)
  const sample: number[] = []
  for (let at = 0; at < utf8.length; at += stepAfter(sample.length) * stride - (sample.length % stride))
    sample.push(utf8[at] as number)
  return fingerprintOf(conversation, `whole ${utf8.length} ${sample}`)
}

/** The pieces that the sorted `asked` touch, page by page. Each page starts a piece, since a call may name any pages. */
export function piecesOf(conversation: string, text: string, asked: Stretch[], pageStarts: number[] = []): Piece[][] {
  const pages: Piece[][] = []
  const bounds = [...new Set([0, ...pageStarts, ...gapEdges(asked, text.length), text.length])].sort((a, b) => a - b)
  const askedIn = overlapsWith(asked)
  let previous: Piece | undefined
  for (const [index, pageEnd] of bounds.slice(1).entries()) {
    const pageStart = bounds[index] as number
    if (askedIn({ start: pageStart, end: pageEnd }) === 0) continue
    const page: Piece[] = []
    for (const stretch of cut(text, pageStart, pageEnd)) {
      const [chars, askedChars] = [stretch.end - stretch.start, askedIn(stretch)]
      const sample = askedChars > 0 ? sampleOf(text, stretch) : undefined
      if (sample !== undefined) {
        previous = { fingerprint: fingerprintOf(conversation, sample), chars, askedChars }
        page.push(previous)
      } else if (askedChars === 0) previous = undefined
      else if (previous) {
        // The text's last words are too few for a fingerprint, and go with the piece before them.
        previous.chars += chars
        previous.askedChars += askedChars
      }
    }
    if (page.length > 0) pages.push(page)
  }
  return pages
}

/** Sets apart the long stretches that lie far from anything asked for, so that they need not be cut. */
function gapEdges(asked: Stretch[], length: number): number[] {
  return [...asked, { start: length }].flatMap(({ start }, at) => {
    const [from, to] = [(asked[at - 1]?.end ?? 0) + NEARBY_CHARS, start - NEARBY_CHARS]
    return from < to ? [from, to] : []
  })
}

const stepAfter = (samples: number): number => SAMPLE_STEPS[samples % SAMPLE_STEPS.length] as number

/** Spaces, line ends and Markdown's signs differ between two readings of one text. */
const isLetter = (code: number): boolean =>
  code >= 0xc0 || ((code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a) || (code >= 0x30 && code <= 0x39)

/** Each cut depends only on the few letters before it, through a hash that forgets a letter after 16 more. */
function* cut(text: string, from: number, to: number): Generator<Stretch> {
  let [start, rolling, letters, sinceCandidate] = [from, 0, 0, 0]
  for (let at = from; at < to; at++) {
    const code = text.charCodeAt(at)
    if (!isLetter(code)) continue
    rolling = ((rolling << 2) + Math.imul(code, 0x9e3779b1)) | 0
    const isCandidate = Math.imul(rolling, 0x85ebca6b) >>> 24 === 0
    if (++letters >= MAX_LETTERS || (isCandidate && sinceCandidate >= MIN_LETTERS_APART)) {
      yield { start, end: at + 1 }
      start = at + 1
      letters = 0
    }
    sinceCandidate = isCandidate ? 0 : sinceCandidate + 1
  }
  if (start < to) yield { start, end: to }
}

/** Reads on past a short piece's end. Undefined where too few letters follow. */
function sampleOf(text: string, { start, end }: Stretch): string | undefined {
  const limit = Math.min(text.length, end + MAX_LETTERS)
  let [sample, letters, next] = ['', 0, 0]
  for (let at = start; at < limit && (at < end || letters < MIN_LETTERS); at++) {
    if (!isLetter(text.charCodeAt(at)) || letters++ < next) continue
    sample += text[at]
    next += stepAfter(sample.length)
  }
  return letters < MIN_LETTERS ? undefined : sample
}

/** How much of each stretch lies in `asked`. The stretches must come in order. */
function overlapsWith(asked: Stretch[]): (stretch: Stretch) => number {
  let first = 0
  return ({ start, end }) => {
    while ((asked[first]?.end ?? Infinity) <= start) first++
    let chars = 0
    for (let at = first; (asked[at]?.start ?? Infinity) < end; at++) {
      const each = asked[at] as Stretch
      chars += Math.min(end, each.end) - Math.max(start, each.start)
    }
    return chars
  }
}
