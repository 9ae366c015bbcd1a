import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { sum } from '../src/common/text.ts'
import { textOf } from '../test/support/convert.ts'
import { note, report } from './report.ts'

const TARGETS = { recall: 0.975, f1: 0.81 }
const isHeldOut = (index) => index % 3 === 2
const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? []

/** Compares two bags of lower-cased words, repeats counted. `truth` is a page's entry in truth.json, or its text. */
export function scorePage(text, truth) {
  const [got, wanted] = [text, truth.main_content ?? truth].map(wordsOf)
  const left = new Map()
  for (const word of wanted) left.set(word, (left.get(word) ?? 0) + 1)
  let shared = 0
  for (const word of got) {
    if (!left.get(word)) continue
    left.set(word, left.get(word) - 1)
    shared++
  }
  const recall = wanted.length > 0 ? shared / wanted.length : 1
  const precision = got.length > 0 ? shared / got.length : Number(wanted.length === 0)
  return { recall, precision, f1: recall + precision > 0 ? (2 * recall * precision) / (recall + precision) : 0 }
}

/** The sample of WCXB in `samples`/pages, sorted by id. */
export async function loadPages(samples) {
  const folder = join(samples, 'pages')
  const truths = JSON.parse(await readFile(join(folder, 'truth.json'), 'utf8'))
  return Promise.all(
    Object.keys(truths)
      .sort()
      .map(async (id, index) => ({
        id,
        html: gunzipSync(await readFile(join(folder, `${id}.html.gz`))),
        truth: truths[id],
        isHeldOut: isHeldOut(index),
      })),
  )
}

const mean = (scores, name) => sum(scores.map((score) => score[name])) / scores.length
const describe = (scores) =>
  ['recall', 'precision', 'f1'].map((name) => `${name} ${mean(scores, name).toFixed(3)}`).join(', ')

export async function run({ options: { samples, verbose } }) {
  if (!samples) return note('skipped', 'it needs --samples <folder>')
  const scores = []
  for (const { id, html, truth, isHeldOut } of await loadPages(samples)) {
    // A page that is refused scores as one with no text.
    const score = scorePage(await textOf(html, `${id}.html`).catch(() => ''), truth)
    if (verbose) note(id, describe([score]))
    scores.push({ ...score, isHeldOut })
  }
  for (const [name, target] of Object.entries(TARGETS))
    report(
      `${name} on ${scores.length} pages`,
      mean(scores, name).toFixed(3),
      `≥ ${target}`,
      mean(scores, name) >= target,
    )
  note('all pages', describe(scores))
  note('tuned on', describe(scores.filter(({ isHeldOut }) => !isHeldOut)))
  note('held out', describe(scores.filter(({ isHeldOut }) => isHeldOut)))
}
