import { countOf } from '../../common/text.ts'
import type { Find } from '../../documents/selection.ts'
import { isLoss, wasNotSearched } from '../../loading/file-tally.ts'
import type { LoadProblem } from '../../loading/problems.ts'
import { describeSkipped } from './files.ts'
import {
  type Explanation,
  firstFew,
  HIDDEN_CONTENT,
  listed,
  pageList,
  quoted,
  undecodedPlaces,
  unreadPictures,
  unseenPages,
} from './phrases.ts'

type Problem<Code> = Extract<LoadProblem, { code: Code }>

const OTHER_WORDS = '`find` takes literal text, so try a shorter or different one, or leave it out'
const OTHER_PHRASES = 'Give `search` other phrases, in the words and the language of the files'

export const describeFind = (find: Find): string =>
  firstFew(
    [find].flat().map((each) => quoted(each)),
    8,
    ' or ',
  )

const explained = (what: string, next: string): Explanation => ({ kind: 'SOURCE PROBLEM', what, next })

/** Says "has no match" only of a source that was searched whole. */
export function explainNoMatch({
  find,
  gaps,
  hiddenContent,
  recognised,
  guessedEncoding,
  undecoded,
  pictures,
}: Problem<'no-match'>): Explanation {
  const partly = (unsearched: string): string =>
    `was searched only in part, and ${describeFind(find)} is not in that part; ${unsearched}`
  if (gaps) {
    const isReachable = gaps.some(({ why }) => why === 'picture')
    return explained(
      partly(`not searched: ${listed(unseenPages(gaps), 'and')}`),
      isReachable ? 'Search the scanned pages with `pages`, a few at a time' : 'Look at those pages another way',
    )
  }
  if (hiddenContent)
    return explained(partly(`the page ${HIDDEN_CONTENT[hiddenContent]}`), 'It may be in what a browser shows')
  if (pictures?.unread)
    return explained(
      partly(`not searched: ${unreadPictures(pictures.unread)}`),
      'Name the file by itself, a few `pages` at a time, or look at its pictures another way',
    )
  if (undecoded)
    return explained(
      partly(`not searched: ${undecodedPlaces(undecoded)}`),
      'Try another `find`, or save the source as UTF-8',
    )
  const none = `has no match for ${describeFind(find)}`
  if (guessedEncoding)
    return explained(
      `${none} when read as ${guessedEncoding}, which is a guess at its encoding`,
      'Try a shorter or different `find`, or if the text is garbled, save the source as UTF-8',
    )
  return explained(recognised ? `${none}, though OCR may have misread ${pageList(recognised)}` : none, OTHER_WORDS)
}

export function explainNoMatchingFile({
  find,
  isSearch,
  files: { leftOut },
}: Problem<'no-matching-file'>): Explanation {
  const otherWords = isSearch ? OTHER_PHRASES : OTHER_WORDS
  const unsearched = leftOut.filter(wasNotSearched)
  const searched = countOf(leftOut.find(({ reason }) => reason === 'no-match')?.count ?? 0, 'file')
  const rest = `not searched: ${describeSkipped({ leftOut: unsearched })}`
  if (unsearched.some(isLoss))
    return explained(
      `was searched only in part, and ${describeFind(find)} is not in that part (${searched} whole); ${rest}`,
      'It may be in those: name each by itself, with `pages` for a scan, to search it or to learn what it needs',
    )
  const none = `has no match for ${describeFind(find)} in the ${searched} searched`
  return unsearched.length > 0
    ? explained(`${none}; ${rest}`, `A file that was left out is searched when you name it. ${otherWords}`)
    : explained(none, otherWords)
}
