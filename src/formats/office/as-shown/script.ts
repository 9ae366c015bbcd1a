/**
 * The converter reports bold and italics, which we do not use, and not raised or lowered text, which we need. So a file
 * is cleared of its own emphasis before it is converted, and then bold stands for raised and italics for lowered.
 */
import type { Style } from '@firecrawl/anydoc-wasm'
import type { Run } from '../../../documents/blocks.ts'

export type Script = Run['script']

/** The converter drops all emphasis from paragraphs in these styles, so one that holds raised text is renamed. */
export const CODE_STYLE = /^(?:html preformatted|source code|preformatted text)\b/i

export const scriptOf = (look: { script?: Script; isLifted?: boolean }): Script =>
  look.script ?? (look.isLifted ? 'raised' : undefined)

/** Both at once mark words that we put in. */
export function meaningOf({ bold, italic }: Style): Pick<Run, 'script' | 'isOurs'> {
  if (bold && italic) return { isOurs: true }
  return { script: bold ? 'raised' : italic ? 'lowered' : undefined }
}
