import { type Content, type Inline, inlinesIn, plainText, type Run } from '../../documents/blocks.ts'

export const isBlank = (content: Content): boolean => plainText(content).trim() === ''

export const runsOf = (content: Content): Run[] =>
  inlinesIn(content).map((each) => (typeof each === 'string' ? { text: each } : each))

/** Leaves out the parts that are blank. */
export const joined = (parts: Content[], between: string): Inline[] =>
  parts.filter((part) => !isBlank(part)).flatMap((part, index) => [...(index > 0 ? [between] : []), ...inlinesIn(part)])

/** Each stretch of white space becomes one space, also where it spans two runs, and none is left at either end. */
export function onOneLine(content: Content): Run[] {
  const runs: Run[] = []
  for (const run of runsOf(content)) {
    const spaced = run.text.replace(/\s+/g, ' ')
    const text = (runs.at(-1)?.text ?? ' ').endsWith(' ') ? spaced.trimStart() : spaced
    if (text) runs.push({ ...run, text })
  }
  const last = runs.at(-1)
  if (last) last.text = last.text.trimEnd()
  return runs
}
