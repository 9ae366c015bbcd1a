import type { Block } from '../../documents/blocks.ts'
import { pageBlocks } from './page-blocks.ts'
import { parseHtml } from './parse.ts'
import { surveyPage } from './survey.ts'

/** HTML that is no web page, such as a mail's body. Nothing in it is taken for clutter. */
export function fragmentBlocks(html: string): Block[] {
  const root = parseHtml(html)
  // The survey notes what each table holds, which tells data from layout.
  surveyPage(root)
  return pageBlocks(root, { namesFrames: true })
}
