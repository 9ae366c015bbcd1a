import type { LinkOptions } from '../links.ts'
import { parseHtml } from './parse.ts'
import { renderPage } from './render.ts'
import { surveyPage } from './survey.ts'

/** HTML that is no web page, such as a mail's body. Nothing in it is taken for clutter. */
export function renderFragment(html: string, options: LinkOptions): string {
  const root = parseHtml(html)
  // The survey notes what each table holds, which tells data from layout.
  surveyPage(root)
  return renderPage(root, options).text
}
