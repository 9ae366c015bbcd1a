import { CODE_NAME } from '../documents/code-names.ts'

/** Text that an answer gives as the source's own. A `name` is a version, a hash or a code, in any letter case. */
export interface Literal {
  kind: 'quote' | 'code' | 'address' | 'name'
  text: string
  /** The answer offers it as something to write, not as something that it read. */
  isExample?: boolean
  /** The answer says in so many words that the source has it. */
  isCited?: boolean
  /** The character that holds its place. */
  standIn: string
}

const FIRST_STAND_IN = 0xe000
const PRIVATE_USE = /[\ue000-\uf8ff]/g
const FENCE = /^[ \t]{0,8}```/m
const INLINE_CODE = /(?<!`)`([^`\n]+)`(?!`)/
const QUOTES = [
  /^[ \t]{0,8}> ?(?![ \t>]|["“„«「『])(.+)$/,
  /(?<![\p{L}\d\\](?<!\p{Lo}))"((?:\\.|[^"\\\n]|\n(?![ \t]{0,8}\n))+)"/u,
  /„([^„“”]+)[“”]/,
  /“([^“”]+)”/,
  /«([^«»]+)»/,
  /「([^「」]+)」/,
  /『([^『』]+)』/,
  /‘((?:[^‘’\n]|’(?=\p{Ll}))+)’/u,
  /(?<![^\s(:])'((?=[\p{L}\p{N}])(?:[^'\n]|(?<=\p{L})'(?=\p{Ll})){8,})'(?![\p{L}\p{N}])/u,
]
const CODE_OR_QUOTE = new RegExp([INLINE_CODE, ...QUOTES].map(({ source }) => source).join('|'), 'gmu')
const ADDRESS = /https?:\/\/[!#-&*-;=?-Z_a-z~]+|(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.-]+|(?<![^\s(])~?\/[\w.-]+\/[\w./-]+/g
/** As in src/retry.ts:417. It says where something stands, and is checked as a citation. */
const FILE_AND_LINE = /^[^\s:()=]{1,200}\.[a-z][a-z\d]{0,5}:\d{1,6}(?:[-–]\d{1,6})?$/
const ATTRIBUTION = /\s?[([（][^()[\]（）]{0,60}\d[)\]）]\.?\s{0,4}$/
const OFFERS_EXAMPLE =
  /\b(?:pass|set|use|run|add|write|filter|example|e\.g\.|for instance|can|could|should|would|fix|try|such as|like|change|instead)\b|例如|比如|示例|设置?为|传入|写成|改[成为]|运行|执行|建议|可以/i
const CITES =
  /\b(?:says|reads|has|sets|defines|declares|contains|shows|uses|checks|tests|returns|is|line)\b|[为是]|定义/i
const OPERATION = /[-+*/×÷−–x] ?[^\s\d]{0,4}\d/
const RESULT = /[=≈] ?[^\s\d]{0,4} ?\d/
/** The lines on either side of it are one claim, since their order is claimed too. */
const ELIDED_LINES = /\n[ \t]{0,40}(?:\/\/ ?|# ?)?(?:\.{3}|…)[ \t\r]{0,8}\n/g
const EXAMPLE_REACH = 120
const JSON_STRING = /(?<!\\)"((?:\\.|[^"\\\n])*)"(\s{0,8}:)?/g

/** What makes a version another one. A platform or a file's ending after it does not. */
export const PRE_RELEASE =
  /[-.]?(?:rc|alpha|beta|pre(?:view)?|dev|snapshot|nightly|canary|next)(?![a-z])(?:\.?\d{1,9})?/i

/** After these, 3.10 is a version and no decimal. */
export const VERSION_WORD =
  /(?:\b(?:v|versions?|release|python|node(?:\.js)?|ruby|php|perl|rust|ubuntu|debian|ios|macos|android|tls)|版本)["']?(?: is| was|[:：为是])? ?["']?[>=^~]{0,2} ?$/i

/** Takes an answer's code, quotes and addresses out, so that the numbers in them are not read as figures too. */
export function takeLiterals(answer: string): { rest: string; literals: Literal[] } {
  const literals: Literal[] = []
  const take = (kind: Literal['kind'], text: string, before = ''): string => {
    if (!/[\p{L}\p{N}]/u.test(text)) return ' '
    const standIn = String.fromCharCode(FIRST_STAND_IN + literals.length)
    const lead = lastSentence(before)
    literals.push({ kind, text: text.trim(), isExample: OFFERS_EXAMPLE.test(lead), isCited: CITES.test(lead), standIn })
    return standIn
  }
  const takeValues = (json: string): string =>
    json.replace(JSON_STRING, (_whole, text: string, colon?: string) =>
      colon ? `${text}:` : /^[$€£-]?\d[\d,.%-]*$/.test(text) ? text : take('quote', text),
    )

  const takeFromProse = (prose: string): string => {
    const takeMarked = (whole: string, code?: string, line?: string, ...others: unknown[]): string => {
      const index = others.at(-2) as number
      const before = prose.slice(Math.max(0, index - EXAMPLE_REACH), index)
      if (code && FILE_AND_LINE.test(code) && CODE_NAME.test(code.split(':')[0] as string)) return code
      if (code) return /^[\d.,%-]+$/.test(code) || isWorking(code) ? code : take('code', code, before)
      const isKey =
        /^\s?:/.test(prose.slice(index + whole.length, index + whole.length + 2)) && /[{,]\s{0,8}$/.test(before)
      const attribution = (line && ATTRIBUTION.exec(line)?.[0]) || ''
      const text = line?.slice(0, line.length - attribution.length) ?? (others.find(Boolean) as string)
      return isKey ? text : take('quote', text) + attribution
    }
    return prose.replace(CODE_OR_QUOTE, takeMarked).replace(ADDRESS, (address: string, at: number, all: string) => {
      const after = all.slice(at + address.length, at + address.length + 2)
      if (!address.includes(':') && CODE_NAME.test(address) && /^:\d/.test(after)) return address
      const bare = address.replace(/[.,;:!?*]{1,4}$/, '')
      return take('address', bare) + address.slice(bare.length)
    })
  }

  const stretches = answer.replace(PRIVATE_USE, ' ').split(FENCE)
  const rest = stretches.map((stretch, index) => {
    if (index % 2 === 0) return takeFromProse(stretch)
    const [language = '', ...lines] = stretch.split('\n')
    const body = lines.join('\n')
    if (/^json/i.test(language) || /^\s*[[{]\s*["[{]/.test(body)) return takeValues(body)
    if (/^(?:math|latex|text|)$/.test(language.trim()) && isWorking(body)) return body
    if (OFFERS_EXAMPLE.test(lastSentence(stretches[index - 1] ?? ''))) return '\n'
    const code = body.replace(/^[ \t]{0,40}\$ /gm, '').replace(ELIDED_LINES, ' … ')
    return code.replace(/.+\n?/g, (line) => take('code', line, stretches[index - 1]))
  })
  return { rest: rest.join(''), literals }
}

/** Arithmetic on figures with its result is judged as working, even where it is set as code. */
function isWorking(code: string): boolean {
  const left = code.slice(0, Math.max(code.lastIndexOf('='), code.lastIndexOf('≈'), 0))
  return (
    !/[;{_]|[=!<>]=|^[a-z]{2,20} -/.test(code) &&
    (left.match(/\d+/g)?.length ?? 0) > 1 &&
    OPERATION.test(left) &&
    RESULT.test(code)
  )
}

const lastSentence = (text: string): string =>
  text
    .trimEnd()
    .slice(-EXAMPLE_REACH)
    .split(/\.\s|[。\n]/)
    .at(-1) ?? ''
