import { literalPattern } from '../../common/literal-pattern.ts'
import type { Claim } from './claims.ts'

const NUMBER_RUN = /\d+(?:[.,'’ \u00a0\u2009\u202f]\d+){0,200}/g
const SPACE = /[ \u00a0\u2009\u202f]/
const COMMA_GROUPS = /^[1-9]\d{0,2}(?:(?:,\d{3})+|(?:,\d\d)+,\d{3})(?:\.\d+)?$/
const DOT_GROUPS = /^[1-9]\d{0,2}(?:(?:\.\d{3}){2,}|(?:\.\d{3})+,\d+)$/
const NEGATIVE_BEFORE = /[-−–(（△▲][ $€£¥]{0,2}$/
const MAX_SIGHTINGS = 100
const CONTEXT_CHARS = 100

/** One spelling for each value: no grouping, no leading zeros, and no trailing ones after the point. */
function canonical(digits: string): string {
  let end = digits.length
  if (digits.includes('.')) while (digits[end - 1] === '0') end--
  return digits.slice(0, digits[end - 1] === '.' ? end - 1 : end).replace(/^0+(?=\d)/, '')
}

/** The values that a number written without spaces can stand for. */
function valuesOf(written: string, commaSeparates: boolean): string[] {
  if (!/[,.'’]/.test(written)) return [canonical(written)]
  const number = written.replace(/['’]/g, '')
  if (DOT_GROUPS.test(number)) return [canonical(number.replaceAll('.', '').replace(',', '.'))]
  const cells = number.split(',').map(canonical)
  if (COMMA_GROUPS.test(number)) return [canonical(number.replaceAll(',', '')), ...(commaSeparates ? cells : [])]
  if (!/^\d+,\d+$/.test(number)) return cells
  return [canonical(number.replace(',', '.')), ...cells]
}

/** The value that an answer's figure states. */
export const valueOfFigure = (figure: string): string => valuesOf(figure.replace(/^[-−]|\s/g, ''), false)[0] as string

/** "10 000" is one number, but "12 345" may as well be two cells of a table, so both readings count. */
function valuesOfRun(run: string, commaSeparates: boolean): string[] {
  if (!SPACE.test(run)) return valuesOf(run, commaSeparates)
  const chunks = run.split(SPACE)
  const values: string[] = []
  for (let first = 0; first < chunks.length; ) {
    let next = first + 1
    if (/^[1-9]\d{0,2}$/.test(chunks[first] as string)) {
      while (/^\d{3}(?:[.,]\d+)?$/.test(chunks[next] ?? '') && /^\d+$/.test(chunks[next - 1] as string)) next++
    }
    const group = chunks.slice(first, next)
    if (group.length > 1) values.push(...valuesOf(group.join(''), false).slice(0, 1))
    const surelyOneNumber = group.slice(1).some((chunk) => chunk.startsWith('0'))
    if (!surelyOneNumber) for (const chunk of group) values.push(...valuesOf(chunk, commaSeparates))
    first = next
  }
  return values
}

export interface Sighting {
  offset: number
  /** How much the text around it has in common with the words around the figure in the answer. */
  likeness: number
}

/** Finds all the figures in one pass. A figure that occurs often is placed where the words around it fit best. */
export function locateFigures(text: string, figures: Claim[], commaSeparates: boolean): Map<Claim, Sighting> {
  const wanted = Map.groupBy(figures, (figure) => valueOfFigure(figure.text))
  // However a value is grouped, its last three whole digits stand together. Most runs fail this cheap test.
  const lastGroup = literalPattern([...wanted.keys()].map((value) => value.replace(/\..*/, '').slice(-3)))
  const best = new Map<Claim, Sighting>()
  const counts = new Map<Claim, number>()
  for (const { 0: run, index: offset } of wanted.size > 0 ? text.matchAll(NUMBER_RUN) : []) {
    if (run.search(lastGroup) < 0) continue
    for (const value of valuesOfRun(run, commaSeparates)) {
      for (const figure of wanted.get(value) ?? []) {
        const count = counts.get(figure) ?? 0
        if (count >= MAX_SIGHTINGS || !isSighting(text, offset, run, figure)) continue
        counts.set(figure, count + 1)
        const likeness = likenessOf(
          text.slice(Math.max(0, offset - CONTEXT_CHARS), offset + CONTEXT_CHARS),
          figure.context,
        )
        if (likeness > (best.get(figure)?.likeness ?? -1)) best.set(figure, { offset, likeness })
      }
    }
  }
  return best
}

function isSighting(text: string, offset: number, run: string, figure: Claim): boolean {
  const before = text.slice(Math.max(0, offset - 8), offset)
  const after = text.slice(offset + run.length, offset + run.length + 2)
  const insideHash = /\d[a-f]+$/i.test(before) || (/^[a-f][a-f\d]/i.test(after) && /[a-f]$/i.test(before))
  if (insideHash) return false
  return !/^[-−]/.test(figure.text) || NEGATIVE_BEFORE.test(before)
}

function likenessOf(around: string, context: string): number {
  const lowered = around.toLowerCase()
  const words = context.toLowerCase().match(/\p{sc=Han}{2}|[\p{L}\p{N}]{4,}/gu) ?? []
  return words.filter((word) => lowered.includes(word)).length
}
