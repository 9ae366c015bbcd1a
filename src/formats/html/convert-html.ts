import { type CheerioAPI, load } from 'cheerio/slim'
import type { Document } from '../../documents/document.ts'
import { DocumentFailure } from '../../documents/problems.ts'
import { Draft, moved, movedTable } from '../draft.ts'
import type { LinkOptions } from '../links.ts'
import { headingSections } from '../sections.ts'
import { ClutterFilter } from './clutter.ts'
import { renderFragment } from './fragment.ts'
import { frameAddresses, hiddenContentOf } from './hidden-page.ts'
import { pageDataOf } from './page-data.ts'
import { parseHtml } from './parse.ts'
import { renderPage } from './render.ts'
import { surveyPage } from './survey.ts'

/** With less than this left, what looked like clutter was the page. */
const MIN_FILTERED_CHARS = 40
/** Less than this is a site's name and address, which even a shell with no content carries. */
const MIN_DATA_CHARS = 150

export function convertHtml(html: string, { links, baseUrl }: LinkOptions): Document {
  const root = parseHtml(html)
  const survey = surveyPage(root)
  const $ = load(root)
  const options = { links, baseUrl: links ? baseOf($, baseUrl) : baseUrl }
  const filtered = renderPage(root, options, new ClutterFilter(survey, links))
  const isStripped = filtered.text.length < MIN_FILTERED_CHARS && survey.whole.chars > MIN_FILTERED_CHARS * 2
  const { text: body, headings, tables } = isStripped || filtered.text === '' ? renderPage(root, options) : filtered
  const seems = hiddenContentOf($, body, survey.hasScripts)
  const textOfHtml = (markup: string): string => renderFragment(markup, options)
  const data = seems && seems !== 'bot-check' ? pageDataOf($, textOfHtml).join('\n') : ''
  const hasData = data.length >= MIN_DATA_CHARS
  if (body === '' && seems === 'shell' && !hasData) throw new DocumentFailure({ code: 'needs-scripts' })

  const title = $('title:not(svg title):first').text().replace(/\s+/g, ' ').trim()
  const opening = title === '' || body.startsWith(`# ${title}\n`) ? [] : [`Title: ${title}`]
  const text = `${[...opening, body].filter(Boolean).join('\n\n')}\n`
  const bodyStart = text.length - 1 - body.length
  const titled = headings.filter(({ title }) => title !== '')
  const draft = new Draft()
  draft.write(
    text,
    tables.map((table) => movedTable(table, bodyStart)),
  )
  // Beside an article, a frame is an advertisement or a video, and `links` gives it.
  for (const written of new Set(seems ? frameAddresses($) : [])) {
    const address = URL.parse(written, baseOf($, baseUrl))?.href ?? written
    if (!body.includes(address)) draft.write(`[frame](${address})`)
  }
  if (hasData) {
    draft.mark('the data that the page carries for its scripts')
    draft.write(data)
  }
  const hiddenContent = hasData ? 'data' : seems
  return draft.finish('HTML', {
    sections: headingSections(titled, body.length + 1).map((section) => moved(section, bodyStart)),
    ...(hiddenContent && hiddenContent !== 'thin' && { hiddenContent }),
  })
}

const baseOf = ($: CheerioAPI, address: string | undefined): string | undefined =>
  URL.parse($('base[href]').attr('href') ?? '', address)?.href ?? address
