import { type Element, isTag, type ParentNode } from 'domhandler'
import { sum } from '../../common/text.ts'
import { linksIn } from './links.ts'
import { contentsOf, Holds, isMain, proseOf, type Survey } from './survey.ts'
import { BLOCKS, UNSHOWN } from './tags.ts'
import { walk } from './tree.ts'

/** The lists of links that are a page's content, and the elements that hold them. */
export interface IndexLists {
  lists: Set<Element>
  holders: Set<Element>
}

const MIN_LINKS = 3
const MIN_LINK_SHARE = 0.6
/** A chapter's page may introduce its list with a paragraph or two. With more, the text is the content. */
const MAX_PROSE_PER_LINK_CHAR = 2
const MAX_INTRODUCTION_CHARS = 1500
const SURROUNDINGS = /^(?:header|footer|aside|banner|contentinfo|complementary)$/

/**
 * A chapter's page, an index or a table of contents: under its title stand lists of links to other pages, and little
 * else. A site's menus stand before the title, outside `<main>`, or in a header, footer or margin.
 */
export function indexListsOf(root: ParentNode, { whole }: Survey): IndexLists | undefined {
  const hasMain = (whole.holds & Holds.main) !== 0
  const hasTitle = (whole.holds & Holds.title) !== 0
  const lists: Element[] = []
  let isUnderTitle = false
  let mainDepth = 0
  let prose = 0
  const isInBody = (): boolean => !hasMain || mainDepth > 0
  walk(root, {
    enter(element) {
      const { name, attribs } = element
      const contents = contentsOf(element)
      const holdsOwn = (contents.holds & (Holds.title | Holds.main)) !== 0
      if (UNSHOWN.has(name) || (!holdsOwn && SURROUNDINGS.test(attribs.role ?? name))) return false
      if (hasTitle ? name === 'h1' : /^h[2-4]$/.test(name)) isUnderTitle = true
      const isList =
        BLOCKS.has(name) && contents.links >= MIN_LINKS && contents.linkChars > contents.chars * MIN_LINK_SHARE
      if (isList && !holdsOwn && isInBody() && (isUnderTitle || (hasMain && !hasTitle))) {
        lists.push(element)
        return false
      }
      if (isMain(element)) mainDepth++
      if (isInBody() && name !== 'a') prose += ownProse(element)
      return name !== 'a'
    },
    text() {},
    leave(element) {
      if (isMain(element)) mainDepth--
    },
  })
  if (prose > MAX_INTRODUCTION_CHARS && prose * MAX_PROSE_PER_LINK_CHAR > whole.linkChars) return undefined
  const outward = lists.filter(leadsToOtherPages)
  const linkChars = sum(outward.map((list) => contentsOf(list).linkChars))
  const allowed = Math.max(
    Math.min(linkChars * MAX_PROSE_PER_LINK_CHAR, MAX_INTRODUCTION_CHARS),
    linkChars / MAX_PROSE_PER_LINK_CHAR,
  )
  return outward.length > 0 && prose <= allowed ? { lists: new Set(outward), holders: holdersOf(outward) } : undefined
}

const ownProse = (element: Element): number =>
  proseOf(contentsOf(element)) - sum(element.children.filter(isTag).map((child) => proseOf(contentsOf(child))))

/** Neither a page's list of its own headings, nor a bar of "previous, up, next". */
function leadsToOtherPages(list: Element): boolean {
  const pages = new Set(linksIn(list).map(({ href }) => href.split('#')[0]))
  pages.delete('')
  return pages.size >= (contentsOf(list).holds & Holds.pager ? MIN_LINKS * 2 : MIN_LINKS)
}

function holdersOf(lists: Element[]): Set<Element> {
  const holders = new Set<Element>()
  for (const list of lists) {
    for (let up = list.parent; up && isTag(up) && !holders.has(up); up = up.parent) holders.add(up)
  }
  return holders
}
