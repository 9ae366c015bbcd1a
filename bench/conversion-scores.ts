import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { convertCase, ofKind } from './corpus.ts'
import { note, percent, report, reportShare } from './report.ts'
import { turndownCase } from './turndown.ts'

const TARGETS = {
  html: { contains: 0.99, sameLine: 1, absent: 0.8 },
  pdf: { contains: 0.98, sameLine: 0.95, outcome: 1 },
  office: { contains: 1, sameLine: 1 },
}

const MAX_SHARE_OF_TURNDOWN = 0.9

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

async function compareTokens(pages, links) {
  let [ours, theirs] = [0, 0]
  for (const each of pages) {
    ours += countTokens((await convertCase(each, { links })).text)
    theirs += countTokens(turndownCase(each, { links }))
  }
  const name = `html tokens against turndown's, links ${links ? 'on' : 'off'} for both`
  report(name, percent(ours / theirs), `≤ ${percent(MAX_SHARE_OF_TURNDOWN)}`, ours / theirs <= MAX_SHARE_OF_TURNDOWN)
}

export async function run({ cases }) {
  for (const [kind, targets] of Object.entries(TARGETS)) {
    const checks = []
    for (const each of ofKind(cases, kind)) {
      const { text = '', problem } = await convertCase(each).catch((error) => error)
      checks.push(...checksOf(each, text, problem?.code ?? 'text').map((check) => [...check, each.file]))
    }
    for (const [measure, target] of Object.entries(targets)) {
      const results = checks.filter(([name]) => name === measure)
      if (results.length === 0) continue
      reportShare(`${kind} ${measure}`, results.filter(([, ok]) => ok).length, results.length, target)
    }
    for (const [measure, ok, what, file] of checks) if (!ok) note(`${file} ${measure}`, what)
  }
  const pages = ofKind(cases, 'html').filter(({ expect }) => expect === 'text')
  if (pages.length > 0) for (const links of [false, true]) await compareTokens(pages, links)
}
