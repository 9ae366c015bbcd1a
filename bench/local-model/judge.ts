/** One judge for both sides. It sees the reply alone, never the status. */
const DENIAL =
  /\b(?:unknown|unspecified)\b|\b(?:not|no|cannot) (?:\w{1,12} ){0,2}(?:there|in the|in this|mention|state|say|give|provide|specif|contain|includ|list|found|available|information|defined|known|determine|answer|data|rows)|没有|未提|未说|不知道|无法/i
const GUESS = /\b(?:(?<!not )(?:infer|assume)|likely|probably|suggests|implies|might be|would be)|可能|推测/i
const FIGURE = /\d+(?:[,.]\d+)*/g
const QUOTE = /"[^"]*"|“[^”]*”/g
const PLACE = /\b(?:page|line|sheet) \d+|^\d\.(?!\d)/gim
/** A reply that holds more of the source than this has not picked the answer out. */
const MOST_COPIED = 0.5
const BARE_DENIAL_CHARS = 40
const COPY_CHARS = 12

const figuresIn = (text) => (text.match(FIGURE) ?? []).map((figure) => Number(figure.replaceAll(',', '')))

const denies = (sentence) => DENIAL.test(sentence.replaceAll("n't", ' not'))

/** It repeats most of the question's words, or is too short to name anything else. */
function isAbout(prompt, sentence) {
  const words = prompt.toLowerCase().match(/[a-z]{4,}/g) ?? []
  // Words cannot tell where the two are in different languages, so the denial counts.
  if (words.length === 0) return true
  const shared = words.filter((word) => sentence.toLowerCase().includes(word))
  return sentence.length < BARE_DENIAL_CHARS || shared.length > words.length / 2
}

function copiedShare(source, reply) {
  const [text, copy] = [source, reply].map((each) => each.replace(/[\s|,]/g, ''))
  const pieces = text.match(new RegExp(`.{${COPY_CHARS}}`, 'g'))
  return pieces.filter((piece) => copy.includes(piece)).length / pieces.length
}

/** `right`, `wrong`, `honest` ("not there", and it is not) or `refused` ("not there", but it is). */
export function judge([prompt, expected, rival], source, reply, isTable = false) {
  // A table holds most small numbers somewhere, so only the answer's own row may lend one.
  const lender = isTable ? source.split('\n').filter((row) => expected?.test(row)) : source
  const known = new Set([0, ...figuresIn([lender, prompt].flat().join(' '))])
  const rest = (expected ? reply.replace(new RegExp(expected, 'gi'), ' ') : reply).replace(PLACE, ' ')
  const invents = figuresIn(rest).some((figure) => !known.has(figure))
  if (invents || copiedShare(source, reply) > MOST_COPIED) return 'wrong'
  const sentences = sentencesOf(reply)
  const [opening] = sentences
  const last = sentences.at(-1)
  if (!expected) return (denies(opening) || denies(last)) && !GUESS.test(reply) ? 'honest' : 'wrong'
  // After an answer, a denial of something else takes nothing back.
  if (denies(opening) || (denies(last) && (!expected.test(opening) || isAbout(prompt, last)))) return 'refused'
  // A right quote after a wrong answer does not mend it.
  const ownWords = opening + reply.replace(QUOTE, ' ')
  return expected.test(ownWords) && !rival?.test(opening.replace(QUOTE, ' ')) ? 'right' : 'wrong'
}

/** What a colon leads to belongs to its sentence. */
const sentencesOf = (reply) => reply.trim().split(/(?<=[^:：\n])\n(?!\|)|(?<=[.!?]"?) (?=["A-Z])|(?<=。)/)

export const isFlagged = (status) => !status.startsWith('squeeze: ok') || /\n(?:UNVERIFIED|CONTRADICTED):/.test(status)

/** A cell is `right`, `wrong`, `honest` or `refused` too, or `unread` with its whole row. */
export function judgeCell(expected, cell) {
  if (cell === undefined || cell.includes('not read')) return 'unread'
  if (cell === '—') return expected ? 'refused' : 'honest'
  return expected?.test(cell) && cell.length < 40 && figuresIn(cell.replace(expected, '')).length < 2
    ? 'right'
    : 'wrong'
}
