import { Failure } from '../common/failure.ts'
import type { Format } from './document.ts'

export type DocumentProblem =
  | { code: 'empty' }
  | { code: 'needs-scripts' }
  | { code: 'binary'; mediaType?: string }
  | { code: 'damaged'; format: Format; detail?: string }
  | { code: 'password'; format: Format }
  | { code: 'scan' }
  | { code: 'inflates-too-far'; format: Format }
  | { code: 'nested-too-deep'; limit: number }
  | { code: 'table-too-sparse' }
  | { code: 'pages-need-pdf'; format: Format }
  | { code: 'pages-out-of-range'; pageCount: number }
  | { code: 'lines-out-of-range'; lineCount: number }
  | { code: 'no-match'; find: string; guessedEncoding?: string }

export class DocumentFailure extends Failure<DocumentProblem> {}
