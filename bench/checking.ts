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

export async function run({ cases }) {
  const random = seededRandom(5)
  const results = { true: [], altered: [] }
  for (const each of cases.filter(({ expect }) => expect === 'text')) {
    const document = await convertCase(each)
    const { text } = document
    const draw = (pattern) => {
      const all = text.match(pattern) ?? []
      return Array.from({ length: Math.min(all.length, DRAWS_PER_DOCUMENT) }, () => random.pick(all))
    }
    const quotes = draw(PASSAGE).map((passage) => passage.replace(/(?<=\p{Ll})-\n/gu, '').replaceAll('\n', ' '))
    const figures = draw(FIGURE)
    // An alteration can hit on something else that the document says, which no check could flag.
    const flat = text.replace(/\s+/g, ' ').toLowerCase()
    const values = new Set(text.match(/\d[\d,]*(?:\.\d+)?/g)?.map((number) => Number(number.replaceAll(',', ''))))
    const claims = {
      true: [
        ...quotes.map((quote) => random.pick(REFORMATS)(quote)),
        ...figures.map((figure) => `It is ${random.pick(REGROUPINGS)(figure)}.`),
      ],
      altered: [
        ...quotes
          .map((quote) => alterQuote(quote, random))
          .filter((quote) => !flat.includes(quote.toLowerCase()))
          .map((quote) => `"${quote}"`),
        ...figures
          .map((figure) => changeDigit(figure, random))
          .filter((figure) => !values.has(Number(figure.replaceAll(',', ''))))
          .map((figure) => `It is ${figure}.`),
      ],
    }
    const sources = [{ label: 'source', document: packDocument(document), filter: {} }]
    for (const [kind, answers] of Object.entries(claims)) {
      for (const answer of answers) {
        const checked = checkAnswer({ sources, question: '', answer })
        results[kind].push({
          answer,
          file: each.file,
          flagged: checked.some(({ found }) => !found),
          seen: checked.length > 0,
        })
      }
    }
  }
  reportShare(
    'altered quotes and figures flagged',
    results.altered.filter(({ flagged }) => flagged).length,
    results.altered.length,
    0.99,
  )
  const wronged = results.true.filter(({ flagged, seen }) => flagged || !seen)
  const share = wronged.length / results.true.length
  report(
    'true ones flagged or overlooked',
    `${wronged.length} of ${results.true.length}, ${percent(share)}`,
    '≤ 2%',
    share <= 0.02,
  )
  for (const { file, answer } of wronged.slice(0, 5)) note(`true, ${file}`, answer)
  for (const { file, answer } of results.altered.filter(({ flagged }) => !flagged).slice(0, 5))
    note(`altered, ${file}`, answer)
}
