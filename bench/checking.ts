import { packDocument } from '../src/documents/document.ts'
import { checkAnswer } from '../src/reading/checking/check-answer.ts'
import { seededRandom } from '../test/support/random.ts'
import { convertCase } from './corpus.ts'
import { note, percent, report, reportShare } from './report.ts'

const DRAWS_PER_DOCUMENT = 40
const PASSAGE =
  /(?<=^|\s)\p{L}[\p{L}\p{N},.;:'’()%-]*(?:[ \n][\p{L}\p{N},.;:'’()%-]+){5,17}(?=\s)|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}，]{12,40}/gu
const FIGURE =
  /(?<=[\s(])(?<!page |\d )(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d{2,7}|[1-9]\d*(?=\.\d))(?:\.\d+)?(?=[%)]?[,.]?\s(?!\d{3}))/g

/** What models do to a quote without changing what it says. */
const REFORMATS = [
  (text) => `"${text}"`,
  (text) => `“${text.replaceAll("'", '’')}.”`,
  (text) => `「${text.toLowerCase()}」`,
  (text) => `"${text.replace(/\p{L}{4,}/u, '**$&**')}"`,
  (text) => `"${text.replace(/^(\S+ \S+ \S+ )\S+ /, '$1… ')}"`,
  (text) => `> ${text.replace(/(?<=\d),(?=\d{3}\b)/g, '')}`,
]
const REGROUPINGS = [
  (figure) => figure,
  (figure) => figure.replaceAll(',', ''),
  (figure) => figure.replaceAll(',', ' '),
  (figure) => figure.replace(/^\d{4,}/, (digits) => Number(digits).toLocaleString('en-US')),
]

function changeDigit(text, random) {
  const { index } = random.pick([...text.matchAll(/\d/g)])
  return text.slice(0, index) + ((Number(text[index]) % 9) + 1) + text.slice(index + 1)
}

function alterQuote(text, random) {
  if (/\d/.test(text) && random.below(2)) return changeDigit(text, random)
  const words = text.includes(' ') ? text.split(/(?<= )/) : [...text]
  const inner = [...words.keys()].slice(1, -1).filter((index) => /\p{L}/u.test(words[index]))
  const at = random.pick(inner)
  return words.toSpliced(at, 1, ...random.pick([[], ['never '], ['not ', words[at]], [`un${words[at]}`]])).join('')
}

/** True and altered claims about a text. An altered one is `elsewhere` if the text happens to say that too. */
function drawClaims(text, random) {
  const draw = (pattern) => {
    const all = text.match(pattern) ?? []
    return Array.from({ length: Math.min(all.length, DRAWS_PER_DOCUMENT) }, () => random.pick(all))
  }
  const quotes = draw(PASSAGE).map((passage) => passage.replace(/(?<=\p{Ll})-\n/gu, '').replaceAll('\n', ' '))
  const figures = draw(FIGURE)
  const flat = text.replace(/\s+/g, ' ').toLowerCase()
  const values = new Set(text.match(/\d[\d,]*(?:\.\d+)?/g)?.map((number) => Number(number.replaceAll(',', ''))))
  return [
    ...quotes.map((quote) => ({ kind: 'true', answer: random.pick(REFORMATS)(quote) })),
    ...figures.map((figure) => ({ kind: 'true', answer: `It is ${random.pick(REGROUPINGS)(figure)}.` })),
    ...quotes
      .map((quote) => alterQuote(quote, random))
      .map((quote) => ({ kind: 'quote', answer: `"${quote}"`, elsewhere: flat.includes(quote.toLowerCase()) })),
    ...figures
      .map((figure) => changeDigit(figure, random))
      .map((figure) => ({
        kind: 'figure',
        answer: `It is ${figure}.`,
        elsewhere: values.has(Number(figure.replaceAll(',', ''))),
      })),
  ]
}

export async function run({ cases }) {
  const random = seededRandom(5)
  const results = []
  for (const each of cases.filter(({ expect }) => expect === 'text')) {
    const document = await convertCase(each)
    const sources = [{ label: 'source', document: packDocument(document), filter: {} }]
    for (const claim of drawClaims(document.text, random)) {
      const checked = checkAnswer({ sources, question: '', answer: claim.answer })
      results.push({
        ...claim,
        file: each.file,
        flagged: checked.some(({ found }) => !found),
        seen: checked.length > 0,
      })
    }
  }
  const claimsOf = (wanted) => results.filter(({ kind }) => kind === wanted)
  const altered = [...claimsOf('quote'), ...claimsOf('figure')]
  const absent = altered.filter(({ elsewhere }) => !elsewhere)
  for (const [name, claims, target] of [
    ['altered quotes and figures flagged', altered, 0.92],
    ['the quotes among them', claimsOf('quote'), 0.99],
    ['the figures among them', claimsOf('figure'), 0.8],
    ['those that occur nowhere in the document', absent, 0.99],
  ])
    reportShare(name, claims.filter(({ flagged }) => flagged).length, claims.length, target)

  const trueOnes = claimsOf('true')
  const wronged = trueOnes.filter(({ flagged, seen }) => flagged || !seen)
  const share = wronged.length / trueOnes.length
  report(
    'true ones flagged or overlooked',
    `${wronged.length} of ${trueOnes.length}, ${percent(share)}`,
    '≤ 2%',
    share <= 0.02,
  )
  for (const { file, answer } of wronged.slice(0, 5)) note(`true, ${file}`, answer)
  for (const { file, answer } of absent.filter(({ flagged }) => !flagged).slice(0, 5)) note(`altered, ${file}`, answer)
}
