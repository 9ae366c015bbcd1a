export interface Claim {
  /** A `code` is a date, time, version or identifier: a figure that is looked for as text. */
  kind: 'quote' | 'figure' | 'code'
  text: string
  /** The words around it in the answer. */
  context: string
}

const QUOTE = new RegExp(
  [
    String.raw`^[ \t]*>[ \t>]*(?![ \t>]|["“„«「『])(.+)$`,
    String.raw`(?<![\p{L}\d\\](?<!\p{Lo}))"((?:\\.|[^"\\\n]|\n(?![ \t]{0,8}\n))+)"`,
    '„([^„“”]+)[“”]',
    '“([^“”]+)”',
    '«([^«»]+)»',
    '「([^「」]+)」',
    '『([^『』]+)』',
    String.raw`‘((?:[^‘’\n]|’(?=\p{Ll}))+)’`,
    String.raw`(?<![^\s(:])'((?=[\p{L}\p{N}])(?:[^'\n]|(?<=\p{L})'(?=\p{Ll})){8,})'(?![\p{L}\p{N}])`,
    '(?<!`)`([^`\\n]{3,})`(?!`)',
  ].join('|'),
  'gmu',
)
const CODE_BLOCK = /^[ \t]*```[\s\S]*?^[ \t]*```/gm
const ATTRIBUTION = /\s?[([（][^()[\]（）]{0,60}\d[)\]）]\.?\s{0,4}$/

const numbersJoinedBy = (joiner: string): string =>
  String.raw`\d+(?:[.,]\d+)*(?:\s*(?:${joiner})\s*\d+(?:[.,]\d+)*(?![\d%])){0,20}`
const NUMBER_RANGE = numbersJoinedBy('[-–—~]')
const NUMBER_LIST = numbersJoinedBy('[-–—~,&、和至到]|to|,? ?and')
const PLACES = String.raw`pages|pp\.?|lines|rows|sources|slides|sheets|parts|seiten|zeilen|lignes|p[aá]ginas|l[ií]neas`
const PLACE = String.raw`page|pg?\.|line|row|source|slide|sheet|part|seite|zeile|ligne|p[aá]gina|l[ií]nea|стр\.|страниц\p{L}*|строк\p{L}*`
const NOT_A_CLAIM = new RegExp(
  [
    String.raw`(?<!\p{L})(?:(?:${PLACES})[ *#]*${NUMBER_LIST}|(?:${PLACE})[ *#]*${NUMBER_RANGE})`,
    String.raw`(?:第|来源)\s*${NUMBER_LIST}\s*(?:[页頁行]|部分|(?<=来源\s*\d+))`,
    String.raw`\d+\s*(?:ページ|行目)|\bL\d+(?:-L?\d+)?\b|\[\^?\d{1,2}\]`,
    String.raw`^[ \t>#*|-]*\(?\d{1,3}(?:[.)](?=[\s*])|[、）])|(?<![^\s：；，。])[(（]\d{1,2}[)）]`,
    String.raw`https?://\S+`,
  ].join('|'),
  'gimu',
)
const CODE = String.raw`\d+(?:[:/]\d+)+(?:\.\d+)?|\d{4}-\d\d(?:-\d\d)?(?!\d)|\d+(?:\.\d+){2,}(?![\d,])|(?<![a-z])[a-z]+\d[a-z\d]*(?:\.\d+)*|\d+[a-z]+\d[a-z\d]*`
const FIGURE = String.raw`(?:(?<![\p{L}\p{N})%-])[-−])?(?:\d{1,3}(?:[ \u00a0\u2009\u202f'’]\d{3})+(?!\d)|\d+)(?:[.,]\d+)*`
const CODE_OR_FIGURE = new RegExp(`(${CODE})|${FIGURE}`, 'giu')
const CONTEXT_CHARS = 80

/** The quotes of an answer, then the figures outside them, without repeats. */
export function findClaims(answer: string): Claim[] {
  const claims: Claim[] = []
  const blank = (text: string): string => '¦'.repeat(text.length)
  const prose = answer.replace(CODE_BLOCK, blank)
  let unquoted = ''
  for (const match of prose.matchAll(QUOTE)) {
    const text = (match[1]?.replace(ATTRIBUTION, '') ?? match.slice(2).find(Boolean) ?? '')
      .replaceAll('\\"', '"')
      .trim()
    if (/[\p{L}\p{N}]/u.test(text)) claims.push({ kind: 'quote', text, context: '' })
    unquoted += answer.slice(unquoted.length, match.index) + blank(match[0])
  }
  unquoted += answer.slice(unquoted.length)
  claims.push(...findFigures(unquoted.replace(NOT_A_CLAIM, blank)))
  return [...new Map(claims.map((claim) => [claim.text, claim])).values()]
}

export function findFigures(written: string): Claim[] {
  const text = westernDigits(written)
  return [...text.matchAll(CODE_OR_FIGURE)].flatMap(({ 0: figure, 1: code, index }): Claim[] => {
    const context = text.slice(Math.max(0, index - CONTEXT_CHARS), index + figure.length + CONTEXT_CHARS)
    if (!code || /^\d{1,3}(?:\.\d{3}){2,}$/.test(code)) return [{ kind: 'figure', text: figure, context }]
    const amount = /^(?:[A-Z]{3}|Rs?)(\d+(?:\.\d+)?)$/.exec(code)?.[1]
    if (amount) return [{ kind: 'figure', text: amount, context }]
    // Q3, H1 and CO2 are words, which an answer may well use for what the source spells out.
    return code.replace(/\D/g, '').length > 2 ? [{ kind: 'code', text: code, context }] : []
  })
}

/** Full-width, Arabic, Persian, Devanagari and Thai digits become ours. Every offset stays as it was. */
export const westernDigits = (text: string): string =>
  text.replace(/[０-９٠-٩۰-۹०-९๐-๙]/g, (digit) => {
    const code = digit.charCodeAt(0)
    return String((code >= 0x966 && code <= 0x96f ? code - 6 : code) & 15)
  })
