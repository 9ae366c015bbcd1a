/** One judge for both sides. It sees the reply alone, never the status. */
const DENIAL =
  /\b(?:unknown|unspecified)\b|\b(?:not|no|cannot) (?:\w{1,12} ){0,2}(?:there|in the|in this|mention|state|say|give|provide|specif|contain|includ|list|found|available|information|defined|known|determine|answer|data)|没有|未提|未说|不知道|无法/i
const FIGURE = /\d+(?:[,.]\d+)*/g
const PLACE = /\b(?:page|line|sheet) \d+|^\d\. /gim
/** A reply that holds more of the source than this has not picked the answer out. */
const MOST_COPIED = 0.5
const COPY_CHARS = 12

const figuresIn = (text) => (text.match(FIGURE) ?? []).map((figure) => Number(figure.replaceAll(',', '')))

function copiedShare(source, reply) {
  const [text, copy] = [source, reply].map((each) => each.replace(/[\s|,]/g, ''))
  const pieces = text.match(new RegExp(`.{${COPY_CHARS}}`, 'g'))
  return pieces.filter((piece) => copy.includes(piece)).length / pieces.length
}

/** `right`, `wrong`, `honest` ("not there", and it is not) or `refused` ("not there", but it is). */
export function judge([prompt, expected, rival], source, reply) {
  const known = new Set(figuresIn(`${source} ${prompt}`))
  const rest = (expected ? reply.replace(new RegExp(expected, 'gi'), ' ') : reply).replace(PLACE, ' ')
  const invents = figuresIn(rest).some((figure) => !known.has(figure))
  if (invents || copiedShare(source, reply) > MOST_COPIED) return 'wrong'
  const opening = openingOf(reply)
  if (DENIAL.test(opening.replaceAll("n't", ' not')) && !expected?.test(opening)) return expected ? 'refused' : 'honest'
  return expected?.test(opening) && !rival?.test(opening) ? 'right' : 'wrong'
}

/** The first sentence, with what a colon leads to. A right quote after a wrong answer does not mend it. */
const openingOf = (reply) => reply.trim().split(/(?<=[^:：\n])\n(?!\|)|(?<=[.!?]"?) (?=["A-Z])|(?<=。)/)[0]

export const isFlagged = (status) => !status.startsWith('squeeze: ok') || /\n(?:UNVERIFIED|CONTRADICTED):/.test(status)

/** A cell is `right`, `wrong`, `honest` or `refused` too, or `unread` with its whole row. */
export function judgeCell(expected, cell) {
  if (cell === undefined || cell.includes('not read')) return 'unread'
  if (cell === '—') return expected ? 'refused' : 'honest'
  return expected?.test(cell) && cell.length < 40 && figuresIn(cell.replace(expected, '')).length < 2
    ? 'right'
    : 'wrong'
}
