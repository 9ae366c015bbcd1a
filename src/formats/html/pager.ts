import { type Element, isTag } from 'domhandler'
import { contentsOf } from './survey.ts'
import { UNSHOWN } from './tags.ts'
import { walk } from './tree.ts'

/** "Previous", a dozen numbers and "Next". */
const MAX_PAGER_CHARS = 120
/** "First", "Previous", "Next" and "Last", with their arrows and dots. */
const MAX_OTHER_WORDS = 10
/** Without numbers: "Previous" and "Next", with their arrows. */
const MAX_LONE_WORDS = 4
const PAGER_NAME = /pagina(?!tion-nav)|pager|paging|page-?(?:nav|numbers|links)/i
const PAGE_ADDRESS = /[?&/_-](?:page|paged|pg|seite|pagina|offset|start|cursor|after)[=/_-]|[?&]p=\d{1,2}(?:&|$)/i
const ONWARD =
  /^(?:next(?: page)?|older(?: posts| entries)?|(?:load |show )?more|weiter|nächste(?: seite)?|(?:page )?suivante?|siguiente|próxima|successiva|volgende|далее|следующая|下一?[页頁]|次へ|次のページ|다음|التالي)$/i

/** The words of a list's page links, such as "1 2 3 Next", if the element is or holds them. */
export function pagerIn(root: Element): string | undefined {
  let found: string | undefined
  const enter = (element: Element): boolean => {
    const { chars, linkChars } = contentsOf(element)
    if (found || chars === 0 || (linkChars === 0 && contentsOf(element).links === 0)) return false
    if (chars <= MAX_PAGER_CHARS) found = pagerWords(element)
    return chars > MAX_PAGER_CHARS
  }
  if (enter(root)) walk(root, { enter, text() {}, leave() {} })
  return found
}

function pagerWords(root: Element): string | undefined {
  const words: string[] = []
  const elements: Element[] = []
  const enter = (element: Element): boolean => elements.push(element) > 0 && !UNSHOWN.has(element.name)
  if (root.parent && isTag(root.parent)) enter(root.parent)
  enter(root)
  walk(root, { enter, text: (text) => void (text.trim() && words.push(text.trim().replace(/\s+/g, ' '))), leave() {} })
  const numbers = words.filter((word) => /^\d{1,5}$/.test(word)).map(Number)
  const countsUp = numbers.some((number, index) => numbers[index + 1] === number + 1)
  const goesOn = words.some((word) => ONWARD.test(word.replace(/[»›→>…]/g, '').trim()))
  if (!countsUp && !goesOn) return undefined
  const isNamed = elements.some(
    ({ attribs }) =>
      PAGER_NAME.test(`${attribs.class} ${attribs.id} ${attribs['aria-label']}`) ||
      PAGE_ADDRESS.test(attribs.href ?? ''),
  )
  const isOwnPage = elements.every(({ attribs: { href } }) => href === undefined || /^#./.test(href))
  // A calendar and a list of years count up too, and a manual's "Next" leads to another chapter.
  const isBare =
    !isOwnPage && countsUp && (goesOn || (numbers[0] === 1 && contentsOf(root).cells === 0 && root.name !== 'table'))
  const isAll = words.length <= numbers.length + MAX_OTHER_WORDS
  return (isNamed && (countsUp || (goesOn && words.length <= MAX_LONE_WORDS))) || (isBare && isAll)
    ? words.join(' ')
    : undefined
}
