import { select } from '../../documents/selection.ts'
import type { Source } from '../../documents/source.ts'
import { DocumentView } from '../../documents/view.ts'
import { sharedShare } from './align.ts'
import type { ChangeRequest, Comparison } from './changes.ts'
import { findEdits, type Sides } from './edits.ts'
import { blanked, type Opened, withoutLayout } from './layout.ts'
import { runningLines, squashed, withOtherFigures } from './running-lines.ts'
import { type Words, wordsOf } from './words.ts'
import { writeChanges } from './write-changes.ts'

/** Texts on one subject share stock phrases, but fewer than this share of their four-word runs. */
const MIN_SHARED_SHARE = 0.1
/** A few edits can leave nothing of a text this short, and it costs little to show whole. */
const MIN_WORDS_TO_JUDGE = 100

export function compare({ before, after }: ChangeRequest): Comparison {
  const [old, later] = [open(before), open(after)]
  const texts = [
    { ...old, text: withoutLayout(old, later) },
    { ...later, text: withoutLayout(later, old) },
  ]
  const running = runningLines(texts)
  const vocabulary = new Map<string, number>()
  const sides = texts.map((each, side) => wordsOf(each, blanked(each.text, running[side] ?? []), vocabulary)) as Sides
  if (areUnrelated(sides)) return { unrelated: true }

  const [oldLines = [], newLines = []] = texts.map(({ spans }, side) =>
    running[side]?.filter(({ start }) => spans.some((span) => span.start <= start && start < span.end)),
  )
  const edits = findEdits(sides, new Set(running.flat().map(({ pattern }) => pattern)))
  return writeChanges(sides, edits, withOtherFigures(oldLines, newLines))
}

function open({ document, filter, label }: Source): Opened {
  const view = DocumentView.unpack(document)
  const isMarkdown = Boolean(document.isVerbatim) && /\.(?:md|mdx|markdown)(?:$|[#? ])/i.test(label)
  return { view, spans: select(view, { lines: filter.lines }, 0).spans, isMarkdown }
}

function areUnrelated([old, later]: Sides): boolean {
  if (Math.min(old.keys.length, later.keys.length) < MIN_WORDS_TO_JUDGE) return false
  // Two editions of a table may differ in every row.
  if (firstHeader(old) !== '' && firstHeader(old) === firstHeader(later)) return false
  return sharedShare(old.keys, later.keys) < MIN_SHARED_SHARE
}

function firstHeader({ view, text }: Words): string {
  const { start = 0, end = 0 } = view.document.tables[0]?.header ?? {}
  return squashed(text.slice(start, end))
}
