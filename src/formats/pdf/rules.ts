// The straight lines that a page draws, in its own frame, where y grows upwards.
import type { Figure } from './painter.ts'

/** A level rule at the height `at`, or an upright one that far from the left. */
export interface Rule {
  at: number
  from: number
  to: number
}

export type Rules = [level: Rule[], upright: Rule[]]

/** In points. */
export const MAX_THICKNESS = 3
export const SLACK = 2
export const MIN_LENGTH = 6
/** More rules than this are a drawing. */
const MAX_RULES = 400

export const crosses = ({ from, to }: Rule, at: number, slack = 0): boolean => at >= from - slack && at <= to + slack

export function rulesIn(figures: Figure[]): Rules {
  const [level, upright]: [Rule[], Rule[]] = [[], []]
  for (const { areas } of figures) {
    for (const [left, bottom, right, top] of areas) {
      const [width, height] = [right - left, top - bottom]
      if (Math.min(width, height) > MAX_THICKNESS || Math.min(width, height) < 0) continue
      if (width >= MIN_LENGTH) level.push({ at: (bottom + top) / 2, from: left, to: right })
      if (height >= MIN_LENGTH) upright.push({ at: (left + right) / 2, from: bottom, to: top })
    }
  }
  const rules: Rules = [joined(level), joined(upright)]
  return rules.flat().length > MAX_RULES ? [[], []] : rules
}

/** A rule is often drawn cell by cell. The result is sorted by `at`. */
function joined(parts: Rule[]): Rule[] {
  const lines: Rule[][] = []
  for (const part of parts.sort((a, b) => a.at - b.at)) {
    const line = lines.at(-1)
    if (line && part.at - (line[0] as Rule).at <= SLACK) line.push(part)
    else lines.push([part])
  }
  return lines.flatMap((line) => {
    const rules: Rule[] = []
    for (const part of line.toSorted((a, b) => a.from - b.from)) {
      const last = rules.at(-1)
      if (last && part.from <= last.to + MAX_THICKNESS) last.to = Math.max(last.to, part.to)
      else rules.push({ ...part, at: (line[0] as Rule).at })
    }
    return rules
  })
}
