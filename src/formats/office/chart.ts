/** Reads the values that a chart keeps of its data, in a Word, Excel or PowerPoint file. */
import { type Block, type Cell, type Inline, ours, type Row } from '../../documents/blocks.ts'
import { drawingText } from './drawing-text.ts'
import { joined } from './inlines.ts'
import { numberReader, type ShownNumber } from './number-format.ts'
import { child, childrenNamed, descendants, isTrue, type XmlElement } from './open-xml.ts'

/** By the point's index, since a blank point is simply missing from the file. */
type Points = Map<number, ShownNumber>

/** Series share a table only where they share their categories. */
interface SeriesGroup {
  categories: Points
  header: Cell[]
  columns: Points[]
}

/** Takes the root of a chart part. */
export function chartBlocks(root: XmlElement | undefined): Block[] {
  const labelled = (label: string, words: Inline[]): Inline[] => (words.length > 0 ? [ours(label), ...words] : [])
  const axes = (child(root, 'chart', 'plotArea')?.children ?? []).map((one) => titleOf(child(one, 'title')))
  const title = titleOf(child(root, 'chart', 'title'))
  const caption = joined([labelled('Chart: ', title), labelled('Axes: ', joined(axes, '; '))], '\n')
  const blocks: Block[] = caption.length > 0 ? [{ kind: 'text', content: caption }] : []
  const tables = groupedSeries(root)
    .map(rowsOf)
    .filter((rows) => rows.length > 1)
    .map((rows, index): Block => ({ kind: 'table', rows, headerRows: 1, titleBlocks: index === 0 ? blocks.length : 0 }))
  if (tables.length > 0) return [...blocks, ...tables]
  const ranges = descendants(root, 'f').map(({ text }) => text)
  const source = ranges.length > 0 ? `, drawn from ${ranges.join(', ')}` : ''
  return [...blocks, { kind: 'text', content: [ours(`[chart with no saved values${source}]`)] }]
}

function groupedSeries(root: XmlElement | undefined): SeriesGroup[] {
  const plot = child(root, 'chart', 'plotArea')
  const date1904 = child(root, 'date1904')
  const isFrom1904 = date1904 !== undefined && isTrue(date1904.attributes.val ?? '1')
  const dateAxis = child(plot, 'dateAx') && 'yyyy-mm-dd'
  const axis = child(plot, 'catAx', 'numFmt')?.attributes
  const categoryFormat = dateAxis ?? (isTrue(axis?.sourceLinked) ? undefined : axis?.formatCode)
  const groups = new Map<string, SeriesGroup>()
  let categories: Points = new Map()
  for (const [index, series] of seriesOf(root).entries()) {
    const isScatter = child(series, 'yVal') !== undefined
    const own = pointsOf(child(series, isScatter ? 'xVal' : 'cat'), isFrom1904, categoryFormat)
    if (own.size > 0 || isScatter) categories = own
    const key = JSON.stringify([...categories])
    const corner = { content: [ours(isScatter ? 'X' : 'Category')] }
    const group: SeriesGroup = groups.get(key) ?? { categories, header: [corner], columns: [] }
    groups.set(key, group)
    const title = titleOf(series)
    const name = title.length > 0 ? title : [ours(`Series ${index + 1}`)]
    group.header.push({ content: name })
    group.columns.push(pointsOf(child(series, isScatter ? 'yVal' : 'val'), isFrom1904))
    const sizes = child(series, 'bubbleSize')
    if (!sizes) continue
    group.header.push({ content: [...name, ours(' (size)')] })
    group.columns.push(pointsOf(sizes, isFrom1904))
  }
  return [...groups.values()]
}

function rowsOf({ categories, header, columns }: SeriesGroup): Row[] {
  const rows = indexesIn([categories, ...columns]).map((index) => [
    categories.get(index) ?? (categories.size > 0 ? '' : { content: [ours(String(index + 1))] }),
    ...columns.map((points) => points.get(index) ?? ''),
  ])
  return [header, ...rows].map((cells) => ({ cells }))
}

const indexesIn = (lists: Points[]): number[] =>
  [...new Set(lists.flatMap((points) => [...points.keys()]))].sort((a, b) => a - b)

/** Newer kinds of chart, such as waterfalls, keep their data apart. Their series are given the usual shape. */
function seriesOf(root: XmlElement | undefined): XmlElement[] {
  const data = new Map(childrenNamed(child(root, 'chartData'), 'data').map((one) => [one.attributes.id, one]))
  const newer = descendants(root, 'series').map((series) => {
    const dimensions = data.get(child(series, 'dataId')?.attributes.val)?.children ?? []
    const named = dimensions.map((one) => ({ ...one, name: one.attributes.type === 'cat' ? 'cat' : 'val' }))
    return { ...series, children: [...series.children, ...named] }
  })
  return [...descendants(root, 'ser'), ...newer]
}

/** A title is typed into the chart or taken from cells. */
function titleOf(owner: XmlElement | undefined): Inline[] {
  const typed = drawingText(child(owner, 'tx'))
  const cells = descendants(child(owner, 'tx'), 'v').map(({ text }) => text)
  return typed.length > 0 ? typed : joined(cells, ' ')
}

/** `axisFormat` serves where the data has no format of its own. */
function pointsOf(source: XmlElement | undefined, isFrom1904: boolean, axisFormat?: string): Points {
  const levels = descendants(source, 'lvl')
  const numbers =
    child(source, 'numRef', 'numCache') ?? child(source, 'numLit') ?? (source?.name === 'val' ? levels[0] : undefined)
  const code = child(numbers, 'formatCode')?.text || numbers?.attributes.formatCode || 'General'
  const usual = numberReader(code === 'General' ? axisFormat : code, isFrom1904)
  const pointsIn = (list: XmlElement | undefined): Points =>
    new Map(
      descendants(list, 'pt').map((point, place) => {
        const { idx = place, formatCode } = point.attributes
        const stored = (child(point, 'v') ?? point).text
        const read = formatCode ? numberReader(formatCode, isFrom1904) : usual
        return [Number(idx), numbers ? read(stored) : { content: stored }]
      }),
    )
  return levels.length > 1 ? nestedCategories(levels.map(pointsIn)) : pointsIn(source)
}

/** The innermost level comes first, and an outer label holds until the next one. */
function nestedCategories(levels: Points[]): Points {
  let labels: string[] = []
  return new Map(
    indexesIn(levels).map((index) => {
      labels = levels.map((level, depth) => level.get(index)?.content ?? (depth > 0 ? (labels[depth] ?? '') : ''))
      return [index, { content: labels.filter(Boolean).reverse().join(' / ') }]
    }),
  )
}
