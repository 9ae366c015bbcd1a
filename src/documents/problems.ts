import { Failure } from '../common/failure.ts'
import type { Document, PageUnit } from './document.ts'

/** Why the source may hold words that its text does not. `gaps` is absent where there are none. */
export type SearchDoubts = Partial<
  Pick<Document, 'gaps' | 'hiddenContent' | 'recognised' | 'guessedEncoding' | 'undecoded' | 'pictures'>
>

export type DocumentProblem =
  | { code: 'empty' }
  | { code: 'needs-scripts' }
  | { code: 'binary'; mediaType?: string }
  | { code: 'damaged'; format: string; detail?: string }
  | { code: 'password'; format: string }
  | { code: 'lost-rest'; format: string; detail?: string }
  | { code: 'scan'; unread?: 'illegible' | 'other-script' | 'ocr-stopped' | 'over-limit' }
  | { code: 'picture-too-large'; width: number; height: number; maxPixels: number; maxSide: number }
  | { code: 'inflates-too-far'; format: string }
  | { code: 'nested-too-deep'; limit: number }
  | { code: 'table-too-sparse' }
  | { code: 'archive-over-limit'; limit: 'files' | 'bytes' | 'depth' }
  | { code: 'has-no-pages'; format?: string }
  | { code: 'pages-out-of-range'; pageCount: number; unit: PageUnit }
  | { code: 'lines-out-of-range'; lineCount: number }
  | ({ code: 'no-match'; find: string | string[] } & SearchDoubts)

export class DocumentFailure extends Failure<DocumentProblem> {}
