import { countOf, formatCount } from '../../common/text.ts'
import type { FileTally, SkipReason } from '../../loading/file-tally.ts'
import { named } from './phrases.ts'

const REASONS: Record<SkipReason, string> = {
  secret: 'likely to hold secrets',
  hidden: 'hidden',
  dependencies: 'node_modules',
  ignored: 'ignored by .gitignore',
  binary: 'binary or pictures',
  link: 'links not followed',
  'no-match': 'with no match',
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
  const reasons = leftOut.map(({ reason, count, names }) => {
    const shown = names.slice(0, maxNames).map((name) => named(name, 120))
    const list = shown.length > 0 ? ` (${shown.join(', ')}${count > shown.length ? ', …' : ''})` : ''
    return `${formatCount(count)} ${REASONS[reason]}${list}`
  })
  return reasons.join(', ')
}

export const describeFiles = (files: FileTally, maxNames?: number): string =>
  `read ${countOf(files.read, 'file')}${files.leftOut.length > 0 ? `; left out: ${describeSkipped(files, maxNames)}` : ''}`
