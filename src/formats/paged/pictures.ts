import { note } from '../../documents/blocks.ts'
import type { Facts } from '../../documents/document.ts'
import type { PageBlock } from '../pdf/layout.ts'
import type { PagePicture, PageText, PictureArea } from './paged.ts'

/** A large picture that OCR may read. `index` is its place in its page's `pictures`. */
export interface WaitingPicture {
  number: number
  index: number
  area: PictureArea
}

/** Most JPEGs among text are photos, on which OCR is slowest and finds nothing. Any further ones count as unread. */
const MAX_JPEGS = 4
const MARKS = {
  small: 'picture',
  unread: 'picture, not read',
  textless: 'picture in which OCR found no legible text',
  read: 'picture, read by OCR:',
  end: 'end of picture',
}

/**
 * The pictures that are content. One that recurs on other pages is a logo or a background, unless it is large and
 * free of text: that is kept where it first stands.
 */
function contentPictures(pages: PageText[]): { number: number; index: number; picture: PagePicture }[] {
  const all = pages.flatMap(({ number, pictures = [] }) =>
    pictures.map((picture, index) => ({ number, index, picture })),
  )
  const byId = Map.groupBy(all, ({ picture }) => picture.id)
  return all.filter(({ number, picture: { id, area } }) => {
    const same = id === undefined ? [] : (byId.get(id) ?? [])
    return same[0]?.number === same.at(-1)?.number || (number === same[0]?.number && area?.typed.length === 0)
  })
}

/** In the order in which OCR should take them. */
export function waitingPictures(pages: PageText[]): WaitingPicture[] {
  const waiting = contentPictures(pages).flatMap(({ number, index, picture: { area, seen, isJpeg } }) =>
    area && !seen ? [{ number, index, area, isJpeg }] : [],
  )
  // One that bears text may well be a scan with a stamp.
  const mayBePhoto = ({ isJpeg, area }: (typeof waiting)[number]): boolean => isJpeg && area.typed.length === 0
  return [...waiting.filter((each) => !mayBePhoto(each)), ...waiting.filter(mayBePhoto).slice(0, MAX_JPEGS)]
}

function stateOf({ area, seen }: PagePicture): Exclude<keyof typeof MARKS, 'end'> {
  if (!area) return 'small'
  if (seen?.gap === 'illegible' && !seen.hasWords) return 'textless'
  return !seen || seen.gap ? 'unread' : 'read'
}

function blocksOf(picture: PagePicture): PageBlock[] {
  const state = stateOf(picture)
  const mark = (words: string): PageBlock => ({ kind: 'text', content: note(words), isTight: true })
  if (state === 'read') return [mark(MARKS.read), ...(picture.seen?.blocks ?? []), mark(MARKS.end)]
  // With text on it and none in it, it is a background.
  return state === 'textless' && picture.area?.typed.length ? [] : [mark(MARKS[state])]
}

/** The pages with each picture's mark or text among their blocks, and the count of the large pictures. */
export function withPictures(pages: PageText[]): { pages: PageText[]; pictures: Facts['pictures'] } {
  const pictures = contentPictures(pages)
  const byPage = Map.groupBy(pictures, ({ number }) => number)
  const count = (state: string): number => pictures.filter(({ picture }) => stateOf(picture) === state).length
  const [read, unread] = [count('read'), count('unread')]
  return {
    pictures: read + unread > 0 ? { read, unread } : undefined,
    pages: pages.map((page) => {
      const own = byPage.get(page.number)?.map(({ picture }) => picture)
      if (!own) return page
      const at = (index: number): PageBlock[] => own.filter(({ before }) => before === index).flatMap(blocksOf)
      const blocks = [...page.blocks.flatMap((block, index) => [...at(index), block]), ...at(page.blocks.length)]
      return { ...page, blocks, isRecognised: own.some((picture) => stateOf(picture) === 'read') }
    }),
  }
}
