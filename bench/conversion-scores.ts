import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import TurndownService from 'turndown'
import { decodeText } from '../src/documents/decode.ts'
import { convertCase, ofKind } from './corpus.ts'
import { note, percent, report, reportShare } from './report.ts'

const TARGETS = {
  html: { contains: 0.99, sameLine: 1, absent: 0.8 },
  pdf: { contains: 0.98, sameLine: 0.95, outcome: 1 },
  office: { contains: 1, sameLine: 1 },
}

const squash = (text) => text.normalize('NFKC').replace(/\s/g, '')

function holdsInOrder(line, cells) {
  let at = 0
  return cells.map(squash).every((cell) => {
    const found = line.indexOf(cell, at)
    at = found + cell.length
    return found >= 0
  })
}

/** Each check of a case, as `[measure, passed, what]`. */
function checksOf({ expect, contains = [], sameLine = [], absent = [] }, text, outcome) {
  const whole = squash(text)
  const lines = text.split('\n').map(squash)
  return [
    ['outcome', outcome === expect, `${expect}, got ${outcome}`],
    ...contains.map((wanted) => ['contains', whole.includes(squash(wanted)), wanted]),
    ...sameLine.map((cells) => ['sameLine', lines.some((line) => holdsInOrder(line, cells)), cells.join(' | ')]),
    ...absent.map((unwanted) => ['absent', !whole.includes(squash(unwanted)), unwanted]),
  ]
}

export const turndown = (html) => new TurndownService().remove(['script', 'style']).turndown(html)

export async function run({ cases }) {
  for (const [kind, targets] of Object.entries(TARGETS)) {
    const checks = []
    const tokens = { ours: 0, turndown: 0 }
    for (const each of ofKind(cases, kind)) {
      const { text = '', problem } = await convertCase(each).catch((error) => error)
      checks.push(...checksOf(each, text, problem?.code ?? 'text').map((check) => [...check, each.file]))
      if (kind !== 'html') continue
      tokens.ours += countTokens(text)
      tokens.turndown += countTokens(turndown(decodeText(each, 'html')))
    }
    for (const [measure, target] of Object.entries(targets)) {
      const results = checks.filter(([name]) => name === measure)
      reportShare(`${kind} ${measure}`, results.filter(([, ok]) => ok).length, results.length, target)
    }
    const share = tokens.ours / tokens.turndown
    if (kind === 'html') report("html tokens against turndown's", percent(share), '≤ 50%', share <= 0.5)
    for (const [measure, ok, what, file] of checks) if (!ok) note(`${file} ${measure}`, what)
  }
}
