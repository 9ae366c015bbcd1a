/** Reads the values that a chart keeps of its data, in a Word, Excel or PowerPoint file. */
import type { Block } from '@firecrawl/anydoc-wasm'
import { cellSlot, tableBlock, textBlock } from './blocks.ts'
import { drawingText } from './drawing-text.ts'
import { numberWriter } from './number-format.ts'
import { child, childrenNamed, descendants, isTrue, type XmlElement } from './open-xml.ts'

interface Chart {
  title: string
  axisTitles: string[]
  /** Each begins with its header row. Series share a table only where they share their categories. */
  tables: string[][][]
}

/** By the point's index, since a blank point is simply missing from the file. */
type Points = Map<number, string>

/** Takes the root of a chart part. */
function readChart(root: XmlElement | undefined): Chart {
  const plot = child(root, 'chart', 'plotArea')
  const date1904 = child(root, 'date1904')
  const isFrom1904 = date1904 !== undefined && isTrue(date1904.attributes.val ?? '1')
  const dateAxis = child(plot, 'dateAx') && 'yyyy-mm-dd'
  const axis = child(plot, 'catAx', 'numFmt')?.attributes
  const categoryFormat = dateAxis ?? (isTrue(axis?.sourceLinked) ? undefined : axis?.formatCode)
  const groups = new Map<string, { categories: Points; corner: string; columns: [string, Points][] }>()
  let categories: Points = new Map()
  for (const [index, series] of seriesOf(root).entries()) {
    const isScatter = child(series, 'yVal') !== undefined
    const own = pointsOf(child(series, isScatter ? 'xVal' : 'cat'), isFrom1904, categoryFormat)
    if (own.size > 0 || isScatter) categories = own
    const key = JSON.stringify([...categories])
    const group = groups.get(key) ?? { categories, corner: isScatter ? 'X' : 'Category', columns: [] }
    groups.set(key, group)
    const name = titleOf(series) || `Series ${index + 1}`
    group.columns.push([name, pointsOf(child(series, isScatter ? 'yVal' : 'val'), isFrom1904)])
    const sizes = child(series, 'bubbleSize')
    if (sizes) group.columns.push([`${name} (size)`, pointsOf(sizes, isFrom1904)])
  }
  const tables = [...groups.values()].flatMap(({ categories, corner, columns }) => {
    const indexes = new Set([...categories.keys(), ...columns.flatMap(([, points]) => [...points.keys()])])
    const rows = [...indexes]
      .sort((a, b) => a - b)
      .map((index) => [
        categories.get(index) ?? (categories.size > 0 ? '' : String(index + 1)),
        ...columns.map(([, points]) => points.get(index) ?? ''),
      ])
    return rows.length > 0 ? [[[corner, ...columns.map(([name]) => name)], ...rows]] : []
  })
  return {
    title: titleOf(child(root, 'chart', 'title')),
    axisTitles: (plot?.children ?? []).map((one) => titleOf(child(one, 'title'))).filter(Boolean),
    tables,
  }
}

export function chartBlocks(root: XmlElement | undefined): Block[] {
  const { title, axisTitles, tables } = readChart(root)
  const ranges = descendants(root, 'f')
    .map(({ text }) => text)
    .join(', ')
  const caption = [title && `Chart: ${title}`, axisTitles.length > 0 && `Axes: ${axisTitles.join('; ')}`]
  return [
    textBlock(caption.filter(Boolean).join('\n')),
    ...(tables.length === 0 ? [textBlock(`[chart with no saved values${ranges && `, drawn from ${ranges}`}]`)] : []),
    ...tables.map((rows) => tableBlock(rows.map((row) => row.map((text) => cellSlot([textBlock(text)]))))),
  ]
}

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

function titleOf(owner: XmlElement | undefined): string {
  const source = child(owner, 'tx')
  return (
    drawingText(source) ||
    descendants(source, 'v')
      .map(({ text }) => text)
      .join(' ')
  )
}

/** `axisFormat` serves where the data has no format of its own. */
function pointsOf(source: XmlElement | undefined, isFrom1904: boolean, axisFormat?: string): Points {
  const levels = descendants(source, 'lvl')
  if (levels.length > 0) return nestedCategories(levels)
  const numbers = child(source, 'numRef', 'numCache') ?? child(source, 'numLit')
  const code = child(numbers, 'formatCode')?.text || 'General'
  const write = numberWriter(code === 'General' ? axisFormat : code, isFrom1904)
  return new Map(
    descendants(source, 'pt').map((point, place) => {
      const { idx = place, formatCode } = point.attributes
      const text = child(point, 'v')?.text ?? ''
      if (!numbers || text.trim() === '' || Number.isNaN(Number(text))) return [Number(idx), text]
      return [Number(idx), (formatCode ? numberWriter(formatCode, isFrom1904) : write)(Number(text))]
    }),
  )
}

/** The innermost level comes first, and an outer label holds until the next one. */
function nestedCategories(levels: XmlElement[]): Points {
  const labels = levels.map(
    (level) =>
      new Map(childrenNamed(level, 'pt').map((pt) => [Number(pt.attributes.idx), child(pt, 'v')?.text ?? pt.text])),
  )
  const indexes = [...new Set(labels.flatMap((level) => [...level.keys()]))].sort((a, b) => a - b)
  let current: string[] = []
  return new Map(
    indexes.map((index) => {
      current = labels.map((level, depth) => level.get(index) ?? (depth > 0 ? (current[depth] ?? '') : ''))
      return [index, current.filter(Boolean).reverse().join(' / ')]
    }),
  )
}
