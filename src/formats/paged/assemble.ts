import { type Block, ours } from '../../documents/blocks.ts'
import type { Gap } from '../../documents/document.ts'
import type { DocumentProblem } from '../../documents/problems.ts'
import type { Contents } from '../../documents/render.ts'
import { markContinued } from './continued-tables.ts'
import type { PagedKind, PageText } from './paged.ts'
import { withPictures } from './pictures.ts'
import { demoteRunningHeads } from './running-heads.ts'

const GAP_NOTES: Record<Gap['why'], string> = {
  picture: '(This page is a picture with no text layer.)',
  illegible: '(This page is a picture that OCR could not read.)',
  'other-script': '(This page is a picture of text in a script that OCR does not read.)',
  'ocr-stopped': '(This page is a picture on which OCR ran out of time or memory.)',
  damaged: '(This page is damaged.)',
}

export function assemble(kind: PagedKind, count: number, read: PageText[]): Contents {
  demoteRunningHeads(read)
  for (const [index, page] of read.entries()) {
    const before = read[index - 1]
    if (before?.number === page.number - 1) markContinued(before.blocks, page.blocks)
  }
  const { pages, pictures } = withPictures(read)
  const recognised = pages.filter(({ isRecognised }) => isRecognised).map(({ number }) => number)
  return {
    format: kind,
    blocks: pages.flatMap(blocksOf),
    paging: { unit: 'page', count },
    gaps: pages.flatMap(({ number, gap }) => (gap ? { page: number, why: gap } : [])),
    ...(recognised.length > 0 && { recognised }),
    ...(pictures && { pictures }),
  }
}

function blocksOf({ number, blocks, notes, gap, textlessLinks = [] }: PageText): Block[] {
  const gapNotes = gap && blocks.length === 0 ? [[ours(GAP_NOTES[gap])]] : []
  return [
    { kind: 'page', unit: 'page', number },
    ...blocks,
    ...[...gapNotes, ...notes].map((content): Block => ({ kind: 'text', content, isTight: true })),
    ...textlessLinks.map((href): Block => ({ kind: 'link', href, text: '' })),
  ]
}

/** Why there is nothing to read in these pages, if so. */
export function emptinessOf(kind: PagedKind, pages: PageText[]): DocumentProblem | undefined {
  if (pages.some(({ blocks, notes, gap }) => blocks.length > 0 || (!gap && notes.length > 0))) return undefined
  const has = (why: Gap['why']): boolean => pages.some(({ gap }) => gap === why)
  if (has('ocr-stopped')) return { code: 'scan', unread: 'ocr-stopped' }
  if (has('other-script')) return { code: 'scan', unread: 'other-script' }
  if (has('illegible')) return { code: 'scan', unread: 'illegible' }
  if (has('picture')) return { code: 'scan' }
  return has('damaged') ? { code: 'damaged', format: kind } : { code: 'empty' }
}
