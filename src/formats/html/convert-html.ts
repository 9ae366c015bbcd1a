import { load } from 'cheerio/slim'
import {
  type Block,
  type Content,
  contentOf,
  flatten,
  type Inline,
  note,
  ours,
  plainText,
} from '../../documents/blocks.ts'
import { DocumentFailure } from '../../documents/problems.ts'
import type { Contents } from '../../documents/render.ts'
import { absoluteAddress, type LinkOptions } from '../../documents/spell.ts'
import { ClutterFilter } from './clutter.ts'
import { CLUTTER_RULES } from './clutter-rules.ts'
import { cutLines } from './cut-lines.ts'
import { frameAddresses, hiddenContentOf } from './hidden-page.ts'
import { indexListsOf } from './index-lists.ts'
import { pageBlocks } from './page-blocks.ts'
import { pageDataOf, unshownTextsOf } from './page-data.ts'
import { parseHtml } from './parse.ts'
import { surveyPage } from './survey.ts'

/** With less than this left, what looked like clutter was the page. */
const MIN_FILTERED_CHARS = 40
/** A page with less content keeps its surroundings, which cost little and may be most of what it has to say. */
const MIN_LONG_PAGE_CHARS = 1000
/** Less than this may be only a site's name and address, which even a shell with no content carries. */
const MIN_DATA_CHARS = 150
/** A page with more text than this, its header and footer included, is taken for what it shows. */
const MIN_FULL_PAGE_CHARS = 3000

export function convertHtml(html: string, { links, baseUrl }: LinkOptions): Contents {
  const root = parseHtml(html)
  const survey = surveyPage(root)
  const { title, baseHref } = survey
  const index = indexListsOf(root, survey)
  const read = (isLong: boolean): { filter: ClutterFilter; filtered: Block[] } => {
    const filter = new ClutterFilter(survey, links, CLUTTER_RULES, index, isLong)
    return { filter, filtered: pageBlocks(root, { namesFrames: links, filter }) }
  }
  const asLong = !links && survey.whole.chars > MIN_LONG_PAGE_CHARS ? read(true) : undefined
  const { filter, filtered } = asLong && hasChars(asLong.filtered, MIN_LONG_PAGE_CHARS) ? asLong : read(false)
  const isStripped = !hasChars(filtered, survey.whole.chars > MIN_FILTERED_CHARS * 2 ? MIN_FILTERED_CHARS : 1)
  const body = isStripped ? pageBlocks(root, { namesFrames: links }) : filtered
  const cut = isStripped ? [] : filter.cut.map((element): Block => ({ kind: 'cut', lines: cutLines(element) }))
  const titled: Block[] = !title || opensWith(title, body) ? [] : [{ kind: 'text', content: [ours('Title: '), title] }]
  const blocks = [...titled, ...body, ...cut]
  const page = { format: 'HTML', blocks, ...(baseHref && { baseHref }), ...(index && { isIndex: true as const }) }

  if (hasChars(body, MIN_FULL_PAGE_CHARS)) return page
  const $ = load(root)
  const seems = hiddenContentOf($, survey.hasScripts)
  if (!seems) {
    const texts = survey.hasScripts ? unshownTextsOf($, plainText(flatten(body))) : []
    return texts.length > 0 ? { ...page, blocks: [...blocks, dataNote(), ...texts], hiddenContent: 'data' } : page
  }
  const { blocks: data, isOwn } = seems === 'bot-check' ? { blocks: [], isOwn: false } : pageDataOf($)
  const hasData = hasChars(data, isOwn ? 1 : MIN_DATA_CHARS)
  if (seems === 'shell' && !hasData && !hasChars(body, 1)) throw new DocumentFailure({ code: 'needs-scripts' })

  // These frames may be the content, so their addresses are given even where links were not asked for.
  const named = new Set(links ? flatten(body).map((each) => typeof each !== 'string' && each.href) : [])
  const base = URL.parse(baseHref ?? '', baseUrl)?.href ?? baseUrl
  const frames = [...new Set(frameAddresses($))]
    .filter((href) => !named.has(href))
    .flatMap((href): Block[] => [
      { kind: 'link', href, text: '' },
      line([ours('[frame]('), absoluteAddress(href, base) ?? href, ours(')')]),
    ])
  const carried = hasData ? [dataNote(), ...data] : []
  const hiddenContent = hasData ? 'data' : seems
  return { ...page, blocks: [...blocks, ...frames, ...carried], ...(hiddenContent !== 'thin' && { hiddenContent }) }
}

const line = (content: Inline[]): Block => ({ kind: 'text', content, isTight: true })

const dataNote = (): Block => line(note('the data that the page carries for its scripts'))

function hasChars(blocks: Block[], wanted: number): boolean {
  let chars = 0
  const isEnough = (content: Content): boolean => {
    chars += plainText(content).length
    return chars >= wanted
  }
  // A table is counted cell by cell, so that a long one is not read to its end.
  return blocks.some((block) =>
    block.kind === 'table'
      ? [...block.rows].some(({ cells }) => cells.map(contentOf).some(isEnough))
      : isEnough(flatten([block])),
  )
}

function opensWith(title: string, blocks: Block[]): boolean {
  const first = blocks.find(({ kind }) => kind !== 'link')
  return first?.kind === 'heading' && first.level === 1 && plainText(first.content).trim() === title
}
