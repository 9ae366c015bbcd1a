import { load } from 'cheerio/slim'
import { type Document, documentOf } from '../../documents/document.ts'
import { DocumentFailure } from '../../documents/problems.ts'
import type { LinkOptions } from '../links.ts'
import { markdownStructure } from '../text/markdown.ts'
import { ClutterFilter } from './clutter.ts'
import { parseHtml } from './parse.ts'
import { renderPage } from './render.ts'
import { surveyPage } from './survey.ts'

/** With less than this left, what looked like clutter was the page. */
const MIN_FILTERED_CHARS = 40

export function convertHtml(html: string, { links, baseUrl }: LinkOptions): Document {
  const root = parseHtml(html)
  const survey = surveyPage(root)
  const $ = load(root)
  const options = { links, baseUrl: URL.parse((links && $('base[href]').attr('href')) || '', baseUrl)?.href ?? baseUrl }
  const filtered = renderPage(root, options, new ClutterFilter(survey, links))
  const isStripped = filtered.length < MIN_FILTERED_CHARS && survey.whole.chars > MIN_FILTERED_CHARS * 2
  const body = isStripped || filtered === '' ? renderPage(root, options) : filtered
  if (body === '' && survey.hasScripts) throw new DocumentFailure({ code: 'needs-scripts' })

  const title = $('title:not(svg title):first').text().replace(/\s+/g, ' ').trim()
  const opening = title === '' || body.startsWith(`# ${title}\n`) ? [] : [`Title: ${title}`]
  const text = `${[...opening, body].filter(Boolean).join('\n\n')}\n`
  return documentOf('HTML', text, markdownStructure(text))
}
