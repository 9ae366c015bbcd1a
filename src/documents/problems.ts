import { Failure } from '../common/failure.ts'
import type { PageUnit } from './document.ts'

export type DocumentProblem =
  | { code: 'empty' }
  | { code: 'needs-scripts' }
  | { code: 'binary'; mediaType?: string }
  | { code: 'damaged'; format: string; detail?: string }
  | { code: 'password'; format: string }
  | { code: 'scan'; unread?: 'illegible' | 'over-limit' }
  | { code: 'picture-too-large'; width: number; height: number; maxPixels: number; maxSide: number }
  | { code: 'inflates-too-far'; format: string }
  | { code: 'nested-too-deep'; limit: number }
  | { code: 'table-too-sparse' }
  | { code: 'archive-over-limit'; limit: 'files' | 'bytes' | 'depth' }
  | { code: 'has-no-pages'; format?: string }
  | { code: 'pages-out-of-range'; pageCount: number; unit: PageUnit }
  | { code: 'lines-out-of-range'; lineCount: number }
  | { code: 'no-match'; find: string | string[]; guessedEncoding?: string }

export class DocumentFailure extends Failure<DocumentProblem> {}
