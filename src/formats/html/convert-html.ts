import { load } from 'cheerio/slim'
import { type Document, documentOf, type Span } from '../../documents/document.ts'
import { DocumentFailure } from '../../documents/problems.ts'
import type { LinkOptions } from '../links.ts'
import { headingSections } from '../sections.ts'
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
  const isStripped = filtered.text.length < MIN_FILTERED_CHARS && survey.whole.chars > MIN_FILTERED_CHARS * 2
  const { text: body, headings, tables } = isStripped || filtered.text === '' ? renderPage(root, options) : filtered
  if (body === '' && survey.hasScripts) throw new DocumentFailure({ code: 'needs-scripts' })

  const title = $('title:not(svg title):first').text().replace(/\s+/g, ' ').trim()
  const opening = title === '' || body.startsWith(`# ${title}\n`) ? [] : [`Title: ${title}`]
  const text = `${[...opening, body].filter(Boolean).join('\n\n')}\n`
  const bodyStart = text.length - 1 - body.length
  const moved = ({ start, end }: Span): Span => ({ start: start + bodyStart, end: end + bodyStart })
  const titled = headings.filter(({ title }) => title !== '')
  return documentOf('HTML', text, {
    sections: headingSections(titled, body.length + 1).map((section) => ({ ...section, ...moved(section) })),
    tables: tables.map((table) => ({ ...table, ...moved(table), header: moved(table.header) })),
  })
}
