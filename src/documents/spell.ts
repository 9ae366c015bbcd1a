import { oneLine } from '../common/text.ts'
import { type Content, plainText, type Run } from './blocks.ts'
import type { Link, Span } from './document.ts'

export interface LinkOptions {
  /** Whether addresses are written into the text. */
  links: boolean
  baseUrl?: string
}

/** Content as it is written. The offsets are those in `text`. */
export interface Spelled {
  text: string
  marks: Span[]
  links: Link[]
}

const NONE: never[] = []
const MAX_LINK_TEXT_CHARS = 120
/** Ordinals and trade marks, which are raised only for their looks. */
const NEEDS_NO_CARET = /^(?:st|nd|rd|th|er|re|e|ème|º|ª|TM)$/

/** Undefined for a target that leads nowhere a reader could go. */
export function absoluteAddress(href: string, baseUrl: string | undefined): string | undefined {
  const written = href.trim()
  return leadsAnywhere(written) ? (URL.parse(written, baseUrl)?.href ?? written.replace(/\s/g, '%20')) : undefined
}

export const leadsAnywhere = (href: string): boolean => !/^(?:$|#|javascript:|data:|blob:)/i.test(href)

/** Markdown's links and strikes without its emphasis or escapes, so that a phrase in the source is that phrase here. */
export function spell(content: Content, options: LinkOptions): Spelled {
  if (typeof content === 'string') return { text: content, marks: NONE, links: NONE }
  const spelled: Spelled = { text: '', marks: [], links: [] }
  const runs = content.map((each): Run => (typeof each === 'string' ? { text: each } : each)).filter(({ text }) => text)
  for (const linked of alike(withScriptsSpelled(runs), ({ href }) => href)) {
    const href = linked[0]?.href?.trim() ?? ''
    if (leadsAnywhere(href))
      spelled.links.push({ href, text: oneLine(plainText(linked), MAX_LINK_TEXT_CHARS), offset: spelled.text.length })
    const address = options.links && absoluteAddress(href, options.baseUrl)
    const struck = alike(linked, ({ isStruck }) => Boolean(isStruck)).flatMap((some) =>
      some[0]?.isStruck ? wrapped(some, '~~', '~~') : some,
    )
    for (const { text, isOurs, isDoubted } of address ? wrapped(struck, '[', `](${address})`) : struck) {
      const start = spelled.text.length
      spelled.text += text
      if (text && (isOurs || isDoubted)) spelled.marks.push({ start, end: spelled.text.length })
    }
  }
  return spelled
}

/** Neighbours with the same key, so that a power typed as two runs gets one caret, and a struck phrase one pair of marks. */
function alike(runs: Run[], keyOf: (run: Run) => unknown): Run[][] {
  const groups: Run[][] = []
  for (const run of runs) {
    const last = groups.at(-1)
    if (last && keyOf(last[0] as Run) === keyOf(run)) last.push(run)
    else groups.push([run])
  }
  return groups
}

/** White space at either end stays outside. */
function wrapped(runs: Run[], opening: string, closing: string): Run[] {
  const shown = ({ text }: Run): boolean => text.trim() !== ''
  const [first, last] = [runs.findIndex(shown), runs.findLastIndex(shown)]
  return runs.map((run, index) => {
    let { text } = run
    if (index === last) text = text.trimEnd() + closing + text.slice(text.trimEnd().length)
    if (index === first) text = text.slice(0, text.length - text.trimStart().length) + opening + text.trimStart()
    return { ...run, text }
  })
}

function withScriptsSpelled(runs: Run[]): Run[] {
  if (!runs.some(({ script }) => script)) return runs
  const groups = alike(runs, ({ script }) => script)
  return groups.flatMap((group, index) => {
    const first = group[0] as Run
    if (!first.script) return group
    const [before = '', after = ''] = [groups[index - 1]?.at(-1)?.text.at(-1), groups[index + 1]?.[0]?.text[0]]
    return { ...first, text: scriptText(plainText(group), first.script, before, after) }
  })
}

/** 10 with a raised 6 must not read as 106, nor 101 with a lowered 2 as 1012. CO2 stays as people search for it. */
function scriptText(written: string, script: Run['script'], before: string, after: string): string {
  const text = written.trim()
  const needsSign =
    /^[-−–‑+(]{0,2}[\p{L}\p{Nd}]/u.test(text) &&
    (script === 'raised' ? !NEEDS_NO_CARET.test(text) : /\D/.test(text) || /\d/.test(before))
  if (!needsSign) return written
  const space = written.slice(written.trimEnd().length)
  const runsOn = space === '' && /\d/.test(after)
  const isWhole = /^\([^()]*\)$/.test(text) || (/^[-−–‑+]?[\p{L}\p{N}.]+$/u.test(text) && !runsOn)
  const plain = text.replace(/[−–‑]/g, '-')
  return `${script === 'raised' ? '^' : '_'}${isWhole ? plain : `(${plain})`}${space}`
}
