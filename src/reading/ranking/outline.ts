import type { Span } from '../../documents/document.ts'
import type { DocumentView } from '../../documents/view.ts'

/** Its span is its line. */
export interface Heading extends Span {
  level: number
}

export interface Outline {
  headings: Heading[]
  /** Appendices, exhibits, references, indexes and signatures. */
  backMatter: Span[]
}

const MAX_HEADING_CHARS = 140
/** A division that its number gives away, in a document whose type does not. */
const NUMBERED =
  /^(?:(?:item|chapter|kapitel|chapitre|cap[ií]tulo|глава) \d{1,2}[a-c]?(?:[.:]|$| [-–—])|第.{1,4}[章节節])/i
const BACK_TITLE =
  /^(?:signatures?|references|bibliography|works cited|index|glossary|acknowledge?ments|endnotes|appendices|exhibits|exhibit index|index to exhibits|exhibit \(?\d{1,3}[.()\da-z]{0,8}|literatur(?:verzeichnis)?|bibliograph?[ií][ea]|références|referencias|unterschriften|(?:список )?литератур[аы]|参考文献|參考文獻|参考资料|索引|致谢|謝辞|备查文件(?:目录)?|참고 ?문헌)$/i
const APPENDIX =
  /^(?:(?:appendix|annexe?|anhang|anexo|ap[eé]ndice|allegato|приложение)(?: [a-z\d]{1,4})?(?:$|[.:] | [-–—] )|附录|附錄|付録|부록)/i
/** A filing may put its accounts after its signatures. */
const ACCOUNTS = /^(?:index to (?:consolidated )?financial statements|consolidated balance sheets?)$/i
/** Before this share of the text, such a title is an entry in the contents. */
const FRONT_SHARE = 0.15
/** Earlier, the word is more likely a table's heading. */
const INDEX_SHARE = 0.85
/** A line that stands more often is a running header. */
const MAX_REPEATS = 3
/** Numbered divisions this close together are a list of contents. */
const MIN_DIVISION_CHARS = 20

export function outlineOf({ document, text, lines }: DocumentView): Outline {
  const levels = new Map(
    document.sections
      .filter(({ unit }) => unit === 'heading' || unit === 'slide' || unit === 'sheet')
      .map(({ start, level = 1 }) => [lines.lineAt(start), level]),
  )
  // The levels of a PDF's headings are guessed from their type, so they do not say where an appendix ends.
  const trustsLevels = document.paging?.unit !== 'page' && levels.size > 1
  const found: (Heading & { title: string; isNumbered: boolean })[] = []
  for (let line = 1; line <= lines.count; line++) {
    const [start, end] = [lines.startOf(line), lines.endOf(line)]
    const level = levels.get(line)
    if (level === undefined && (trustsLevels || end - start > MAX_HEADING_CHARS)) continue
    const title = text
      .slice(start, Math.min(end, start + MAX_HEADING_CHARS))
      .replace(/[#*]/g, '')
      .trim()
    const isNumbered = !trustsLevels && NUMBERED.test(title)
    if (level !== undefined || isNumbered || isBackTitle(title) || ACCOUNTS.test(title))
      found.push({
        start,
        end: Math.min(end, start + MAX_HEADING_CHARS * 2),
        level: isNumbered ? 0 : (level ?? 1),
        title,
        isNumbered,
      })
  }
  const byTitle = Map.groupBy(found, ({ title }) => title)
  const headings = found.filter((heading, index) => {
    const [same = [], next] = [byTitle.get(heading.title), found[index + 1]]
    if (heading.isNumbered && next?.isNumbered && next.start - heading.end < MIN_DIVISION_CHARS) return false
    return trustsLevels || same.length <= MAX_REPEATS || same[0] === heading
  })

  const backMatter: Span[] = []
  let open: { span: Span; level: number } | undefined
  for (const { start, level, title, isNumbered } of headings) {
    if (open && (trustsLevels ? level <= open.level : isNumbered || ACCOUNTS.test(title))) {
      open.span.end = start
      open = undefined
    }
    if (
      open ||
      !isBackTitle(title) ||
      (!trustsLevels && start < text.length * (/^index$/i.test(title) ? INDEX_SHARE : FRONT_SHARE))
    )
      continue
    open = { span: { start, end: text.length }, level }
    backMatter.push(open.span)
  }
  return { headings, backMatter }
}

function isBackTitle(title: string): boolean {
  const unnumbered = title.replace(/^\d{1,2}\.? /, '')
  return BACK_TITLE.test(unnumbered) || APPENDIX.test(unnumbered)
}
