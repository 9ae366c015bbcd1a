import { countOf, formatCount } from '../../common/text.ts'
import type { FileTally, SkipReason } from '../../loading/file-tally.ts'
import { named, pageRangeList } from './phrases.ts'

const REASONS: Record<SkipReason, string> = {
  secret: 'likely to hold secrets',
  hidden: 'hidden',
  dependencies: 'node_modules',
  ignored: 'ignored by git',
  binary: 'binary',
  picture: 'that OCR reads only if named',
  link: 'links not followed',
  'no-match': 'with no match',
  'partly-searched': 'searched only in part',
  'lost-rest': 'cut off, with the rest lost',
  'too-deep': 'nested too deep in archives',
  empty: 'empty',
  denied: 'denied',
  'too-big': 'too big',
  password: 'password-protected',
  scan: 'scanned and not read by OCR',
  damaged: 'damaged',
  'no-pages': 'without those pages',
  unreadable: 'unreadable',
}

export function describeSkipped({ leftOut }: Pick<FileTally, 'leftOut'>, maxNames = Infinity): string {
  const reasons = leftOut.map(({ reason, count, names, pages }) => {
    const shown = names
      .slice(0, maxNames)
      .map(
        (name, index) => named(name, 120) + (pages?.[index]?.length ? ` without ${pageRangeList(pages[index])}` : ''),
      )
    const list = shown.length > 0 ? ` (${shown.join(', ')}${count > shown.length ? ', …' : ''})` : ''
    return `${reason === 'picture' ? countOf(count, 'picture') : formatCount(count)} ${REASONS[reason]}${list}`
  })
  return reasons.join(', ')
}

export const describeFiles = (files: FileTally, maxNames?: number): string =>
  [
    `read ${countOf(files.read, 'file')}`,
    ...(files.masked ? [`masked ${countOf(files.masked, 'credential')}`] : []),
    ...(files.setAside ? [`set aside ${countOf(files.setAside, 'file')} with weaker matches, too many to hold`] : []),
    ...(files.leftOut.length > 0 ? [`left out: ${describeSkipped(files, maxNames)}`] : []),
  ].join('; ')
