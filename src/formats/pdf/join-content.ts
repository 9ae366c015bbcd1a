import { type Content, inlinesIn, type Run } from '../../documents/blocks.ts'

export const runsIn = (content: Content): Run[] =>
  inlinesIn(content).map((each) => (typeof each === 'string' ? { text: each } : each))

const looksAlike = (a: Run, b: Run): boolean =>
  (['script', 'isStruck', 'href', 'isOurs', 'isDoubted'] as const).every((key) => a[key] === b[key])

/** The space between two struck or linked words is struck or linked too, so that they stay one phrase. */
export function joinContent(before: Content, space: string, after: Content): Content {
  if (typeof before === 'string' && typeof after === 'string') return before + space + after
  const [runs, next] = [runsIn(before), runsIn(after)]
  const { isStruck, href } = runs.at(-1) ?? {}
  const shared = { isStruck: isStruck && next[0]?.isStruck, href: href === next[0]?.href ? href : undefined }
  for (const run of space ? [{ text: space, ...shared }, ...next] : next) {
    const last = runs.at(-1)
    if (last && looksAlike(last, run)) runs[runs.length - 1] = { ...last, text: last.text + run.text }
    else runs.push(run)
  }
  return runs
}

export const raised = (content: Content): Content => runsIn(content).map((run) => ({ ...run, script: 'raised' }))

export const mapText = (content: Content, change: (text: string) => string): Content =>
  typeof content === 'string' ? change(content) : runsIn(content).map((run) => ({ ...run, text: change(run.text) }))
