import { extname } from 'node:path'
import { MAX_DEPTH, MAX_FILES, MAX_SEARCHED_FILES, MAX_TEXT_BYTES } from '../../common/input.ts'
import { countOf, formatCount, oneLine } from '../../common/text.ts'
import type { FileTally } from '../../loading/file-tally.ts'
import type { LeftOut, LoadProblem } from '../../loading/problems.ts'
import type { AddressRule } from '../../sources/problems.ts'
import { describeSkipped } from './files.ts'
import { explainNoMatch, explainNoMatchingFile } from './no-match.ts'
import { type ErrorKind, type Explanation, firstFew, mebibytes, named, quoted, SETTINGS_PAGE } from './phrases.ts'

const FINAL = 'This is final: do not try to reach it another way'
const SMALLER = 'Use a smaller file or an extract of this one'

const LESS_TO_CONVERT = `${SMALLER}, or for a PDF ask for fewer \`pages\``

const ADDRESS_RULES: Record<AddressRule, [what: string, next: string]> = {
  metadata: ['a link-local or cloud-metadata address, which is always refused', FINAL],
  private: ['a local network address, which the user has set squeeze to refuse', FINAL],
  'public-to-private': ['a private address, and a public page may not redirect to one', FINAL],
}

const ARCHIVE_LIMITS = {
  files: `holds over the limit of ${formatCount(MAX_FILES)} files (${formatCount(MAX_SEARCHED_FILES)} with \`find\`, \`search\` or \`sql\`)`,
  bytes: `unpacks to over the limit of ${mebibytes(MAX_TEXT_BYTES)}`,
  depth: `has archives nested over the limit of ${MAX_DEPTH} deep`,
}

/** `what` goes on from the source's name. */
function explainLoadProblem(problem: LoadProblem): Explanation {
  const as = (kind: ErrorKind, what: string, next: string): Explanation => ({ kind, what, next })
  const bad = (what: string, next: string): Explanation => as('SOURCE PROBLEM', what, next)
  switch (problem.code) {
    case 'no-filesystem':
      return as(
        'ACCESS DENIED',
        'cannot be read, because DSH offers no filesystem service here',
        'Only web addresses can be read',
      )
    case 'file-denied':
      return as(
        'ACCESS DENIED',
        `was refused by DSH's filesystem (${oneLine(problem.detail)}), so nothing went to any model`,
        FINAL,
      )
    case 'address-refused': {
      const [what, next] = ADDRESS_RULES[problem.rule]
      return as('ACCESS DENIED', `leads to ${oneLine(problem.host)}, ${what}`, next)
    }
    case 'file-missing':
      return bad('does not exist', 'Check the path: a relative one starts from the working directory')
    case 'not-a-file':
      return bad('is neither a regular file nor a folder', 'Save its content to a file, and name that')
    case 'glob-matches-nothing':
      return bad('does not exist, and as a glob matches no file', 'Check the pattern: `**/` reaches into folders')
    case 'named-twice':
      return bad('holds only files that the call names otherwise', 'Leave it out')
    case 'too-many-files':
      return as('TOO BIG', ARCHIVE_LIMITS.files, 'Name a smaller folder, or a narrower glob')
    case 'archive-over-limit':
      return as('TOO BIG', ARCHIVE_LIMITS[problem.limit], 'Unpack what you need, and name that')
    case 'excluded':
      return bad('is left out unless it is named', 'Name the file itself')
    case 'no-readable-file':
      return problem.files.leftOut.length > 0
        ? bad(`holds no file to read (left out: ${describeSkipped(problem.files)})`, howToName(problem.files))
        : bad('is empty: it holds no file', 'Check that it is the right source')
    case 'file-unreadable':
      return bad(`could not be read (${oneLine(problem.detail)})`, 'Check the path and try again')
    case 'file-too-big': {
      const size = problem.bytes ? `${mebibytes(problem.bytes)}, ` : ''
      return as('TOO BIG', `is ${size}over the limit of ${mebibytes(problem.limitBytes)} for a file`, SMALLER)
    }
    case 'download-too-big':
      return as(
        'TOO BIG',
        `is over the limit of ${mebibytes(problem.limitBytes)} for a download, once decompressed`,
        'Save it, or an extract, and pass that as `file`',
      )
    case 'unreachable':
      return bad(
        `could not be downloaded (${oneLine(problem.detail)})`,
        'Check the address, try again later, or use another source',
      )
    case 'http-status':
      return bad(`answered HTTP ${problem.status}`, afterStatus(problem.status))
    case 'download-timeout':
      return bad(
        `did not finish downloading within ${problem.seconds} s`,
        `Try again, or ask the user to raise the download time limit in ${SETTINGS_PAGE}`,
      )
    case 'redirect-loop':
      return bad(`was still redirecting after ${problem.hops} redirects`, 'Use another address for it')
    case 'bad-redirect':
      return bad(
        `redirects to ${quoted(problem.location)}, which is not a usable web address`,
        'Use another address for it',
      )
    case 'short-page':
      return bad(
        `has only ${countOf(problem.chars, 'character')} of text, under the minimum of ${formatCount(problem.minChars)}`,
        'It may be a login wall or need JavaScript, so try another source',
      )
    case 'empty':
      return bad('is empty: it holds no text', 'Check that it is the right source')
    case 'needs-scripts':
      return bad('is empty until JavaScript runs', "Try the site's print, raw or API version, or a browser tool")
    case 'binary':
      return bad(
        `is binary${problem.mediaType ? ` (${problem.mediaType})` : ''}, not a document`,
        'Unpack or convert it to text (saved as UTF-8), PDF or an Office format first',
      )
    case 'damaged':
      return bad(
        `is a damaged or incomplete ${problem.format} file${problem.detail ? ` (${oneLine(problem.detail)})` : ''}`,
        'Get a fresh copy, or save it again',
      )
    case 'lost-rest':
      return bad(
        `is a ${problem.format} file that breaks off, and what followed is lost${problem.detail ? ` (${oneLine(problem.detail)})` : ''}`,
        'Get a fresh copy',
      )
    case 'password':
      return bad(`is a password-protected ${problem.format} file`, 'Ask the user for a copy without the password')
    case 'picture-too-large':
      return as(
        'TOO BIG',
        `is a picture of ${formatCount(problem.width)} by ${formatCount(problem.height)} pixels, over the limit of ${formatCount(problem.maxPixels)} in all or ${formatCount(problem.maxSide)} a side`,
        'Scale it down, or cut it into pieces',
      )
    case 'scan':
      if (problem.unread === 'over-limit')
        return bad("is a scan, and this call's pages of OCR were used up", 'Ask for it in a call of its own')
      if (problem.unread === 'ocr-stopped')
        return bad(
          'is a scan on which OCR ran out of time or memory',
          'Try again when the machine is less busy, or use a copy of lower resolution',
        )
      if (problem.unread === 'other-script')
        return bad(
          'is a picture of text that seems to be in a script other than Latin or Simplified Chinese, which OCR does not read',
          'Run OCR for its language on it, or use a tool that can see',
        )
      if (problem.unread === 'illegible')
        return bad(
          'is a picture in which OCR could read no printed English or Simplified Chinese',
          'Use a sharper copy or a tool that can see, or try other `pages`',
        )
      return bad(
        'is a scan, which has no text without OCR',
        'Run OCR on it, for example with ocrmypdf, and pass the result',
      )
    case 'inflates-too-far':
      return as(
        'TOO BIG',
        `unpacks to more than the ${problem.format} converter allows`,
        `${SMALLER}, or save a large sheet as CSV`,
      )
    case 'nested-too-deep':
      return as(
        'TOO BIG',
        `nests its elements deeper than the limit of ${formatCount(problem.limit)}`,
        'Save the page from a browser, or as text, and pass that',
      )
    case 'table-too-sparse':
      return as(
        'TOO BIG',
        'has a table whose merged cells cover far more places than it has text for',
        `${SMALLER}, or save the table as CSV`,
      )
    case 'has-no-pages':
      return as(
        'REQUEST PROBLEM',
        `is ${problem.format ?? 'an archive'}, and only a PDF and pptx, odp, xlsx or ods files have \`pages\``,
        'Use `lines` or `find`, or leave `pages` out',
      )
    case 'pages-out-of-range':
      return as(
        'REQUEST PROBLEM',
        `has only ${countOf(problem.pageCount, problem.unit)}`,
        `Keep \`pages\` within 1-${problem.pageCount}`,
      )
    case 'lines-out-of-range':
      return as(
        'REQUEST PROBLEM',
        `has only ${countOf(problem.lineCount, 'line')}`,
        `Keep \`lines\` within 1-${problem.lineCount}`,
      )
    case 'no-match':
      return explainNoMatch(problem)
    case 'no-matching-file':
      return explainNoMatchingFile(problem)
    case 'worker-timeout':
      return as('TOO BIG', `took over the limit of ${problem.seconds} s to convert`, LESS_TO_CONVERT)
    case 'worker-memory':
      return as('TOO BIG', `needs over the limit of ${mebibytes(problem.bytes)} of memory to convert`, LESS_TO_CONVERT)
    case 'worker-crashed':
      return bad(
        `could not be read, because the converter crashed (${oneLine(problem.detail)})`,
        'Try once more: if it fails again, the file is probably damaged',
      )
  }
}

function howToName({ leftOut }: FileTally): string {
  const [picture] = leftOut.find(({ reason }) => reason === 'picture')?.listed ?? []
  return picture
    ? `A picture is read when you name it, such as ${named(picture)}. In a folder, a glob that ends in *${extname(picture)} names all of that kind`
    : 'A hidden or ignored file is read when you name it'
}

export const leftOutLine = ({ label, problem }: LeftOut): string =>
  `${named(label)} ${explainLoadProblem(problem).what}`

export function explainNothingToRead(leftOut: LeftOut[]): Explanation {
  const explanations = leftOut.map(({ problem }) => explainLoadProblem(problem))
  const kinds = new Set(explanations.map(({ kind }) => kind))
  const nexts = new Set(explanations.map(({ next }) => next))
  const lines = firstFew(leftOut.map(leftOutLine), 50, '; ')
  return {
    kind: (kinds.size === 1 && explanations[0]?.kind) || 'SOURCE PROBLEM',
    what: leftOut.length > 1 ? `none of the ${leftOut.length} sources could be read: ${lines}` : lines,
    next: (nexts.size === 1 && explanations[0]?.next) || 'Check them, or use other sources',
  }
}

function afterStatus(status: number): string {
  if (status === 401 || status === 403)
    return 'The site wants a login or turns programs away, so use another source or a saved copy'
  return status === 429 || status >= 500
    ? 'Try again later, or use another source'
    : 'Check the address, or use another source'
}
