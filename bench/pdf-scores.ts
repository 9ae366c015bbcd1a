// Scores PDF pages against Markdown truth by the measures of opendataloader-bench.
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { load } from 'cheerio'
import { sum } from '../src/common/text.ts'
import { convertCase } from './corpus.ts'
import { note, report } from './report.ts'

const PAGE_MARK = /^(?:\[page \d+[^\]]*\]|--- ?page \d+.*)$/i
const ITEM_MARK = /^(?:[^\p{L}\d\s]|\(?[\p{L}\d]{1,2}[.)]|\[\d{1,3}\])$/u
const PIPE_RULE = /^[\s|:-]+$/
const collapse = (text) => text.replace(/\s+/g, ' ').trim()

/** The fewest edits that turn one list into another, where `change` and `drop` give each edit's cost. */
function distance(a, b, change, drop = () => 1) {
  let above = new Float64Array(b.length + 1)
  let row = new Float64Array(b.length + 1)
  for (let j = 0; j < b.length; j++) above[j + 1] = above[j] + drop(b[j])
  for (let i = 0; i < a.length; i++) {
    const dropped = drop(a[i])
    row[0] = above[0] + dropped
    for (let j = 0; j < b.length; j++)
      row[j + 1] = Math.min(above[j] + change(a[i], b[j]), above[j + 1] + dropped, row[j] + drop(b[j]))
    ;[above, row] = [row, above]
  }
  return above[b.length]
}

const textDistance = (a, b) => (a === b ? 0 : distance(a, b, (x, y) => +(x !== y)) / Math.max(a.length, b.length))

const node = (tag, text, children = []) => ({ tag, text, children })

/** The nodes with children before parents, each with the index of its leftmost leaf. */
function flatten(tree, nodes = []) {
  const leaf = nodes.length
  for (const child of tree.children) flatten(child, nodes)
  nodes.push({ ...tree, leaf })
  return nodes
}

/** 1 − tree edit distance ÷ the larger tree's nodes, by Zhang and Shasha's method. */
function treeSimilarity(first, second, uncounted) {
  const [a, b] = [flatten(first), flatten(second)]
  const rootsOf = (nodes) => [...new Map(nodes.map(({ leaf }, at) => [leaf, at])).values()].sort((x, y) => x - y)
  const trees = a.map(() => new Float64Array(b.length))
  const rootsOfB = rootsOf(b)
  for (const i of rootsOf(a)) {
    for (const j of rootsOfB) {
      const [p, q] = [a[i].leaf, b[j].leaf]
      const forests = [Array.from({ length: j - q + 2 }, (_, y) => y)]
      for (let x = p; x <= i; x++) {
        const [above, row] = [forests.at(-1), [x - p + 1]]
        for (let y = q; y <= j; y++) {
          const areTrees = a[x].leaf === p && b[y].leaf === q
          const changed = areTrees
            ? above[y - q] + (a[x].tag === b[y].tag ? textDistance(a[x].text, b[y].text) : 1)
            : forests[a[x].leaf - p][b[y].leaf - q] + trees[x][y]
          row.push(Math.min(changed, above[y - q + 1] + 1, row[y - q] + 1))
          if (areTrees) trees[x][y] = row.at(-1)
        }
        forests.push(row)
      }
    }
  }
  return Math.max(0, 1 - trees.at(-1).at(-1) / (Math.max(a.length, b.length) - uncounted))
}

const tableOf = (rows) =>
  node(
    'table',
    '',
    rows.map((cells) => node('tr', '', cells)),
  )
const cellOf = (text, columns = 1, rows = 1) => node(`td ${columns} ${rows}`, collapse(text.replace(/<br ?\/?>/g, ' ')))

function htmlTable(html) {
  const $ = load(html.replace(/<br ?\/?>/g, ' '))
  const cellsOf = (row) => $(row).children('td, th').toArray()
  return tableOf(
    $('tr')
      .toArray()
      .map((row) => cellsOf(row).map((cell) => cellOf($(cell).text(), cell.attribs.colspan, cell.attribs.rowspan))),
  )
}

function syntaxOf(line) {
  if (line.trimStart().startsWith('|')) return 'pipes'
  const cells = line.split('\t')
  const isItem =
    cells.length === 2 && (ITEM_MARK.test(cells[0]) || (/^\d{1,3}$/.test(cells[0]) && cells[1].length > 40))
  return cells.length > 1 && !isItem ? 'tabs' : 'text'
}

function laidOutTable(lines, syntax) {
  const inPipes = (line) => line.trim().replace(/^\||\|$/g, '')
  const rows =
    syntax === 'tabs'
      ? lines.map((line) => line.split('\t'))
      : lines.filter((line) => !(PIPE_RULE.test(line) && line.includes('--'))).map((line) => inPipes(line).split('|'))
  const length = Math.max(...rows.map((row) => row.length))
  return tableOf(rows.map((row) => Array.from({ length }, (_, at) => cellOf(row[at] ?? ''))))
}

/** Lines as strings, and tables in any of the three notations as trees. */
function blocksOf(text) {
  return text.split(/(<table[\s\S]*?<\/table>)/i).flatMap((part, index) => {
    if (index % 2 === 1) return htmlTable(part)
    const runs = []
    for (const line of part.split('\n').filter((each) => !PAGE_MARK.test(each))) {
      const syntax = syntaxOf(line)
      if (runs.at(-1)?.syntax === syntax) runs.at(-1).lines.push(line)
      else runs.push({ syntax, lines: [line] })
    }
    return runs.flatMap(({ syntax, lines }) =>
      syntax === 'text' || lines.length < 2 ? lines : laidOutTable(lines, syntax),
    )
  })
}

/** Every table is written the same way, so that its notation counts for nothing. */
function written(block) {
  if (typeof block === 'string') return block
  const tag = block.tag.split(' ')[0]
  return `<${tag}>${block.text}${block.children.map(written).join('')}</${tag}>`
}

function outlineOf(blocks) {
  const sections = [{ lines: [] }]
  for (const line of blocks.map(written)) {
    const heading = /^#{1,6} (.*)/.exec(line)?.[1]
    if (heading) sections.push({ heading, lines: [] })
    else sections.at(-1).lines.push(line)
  }
  const nodes = sections.flatMap(({ heading, lines }) => {
    const text = collapse(lines.join(' '))
    const content = text ? [node('content', text)] : []
    return heading ? node('heading', collapse(heading), content) : content
  })
  return sections.length > 1 ? node('page', '', nodes) : undefined
}

/** NID, TEDS and MHS, each from 0 to 1. The last two are left out where the truth has no table, or no heading. */
export function scorePdf(text, truth) {
  const both = [blocksOf(text), blocksOf(truth)]
  const [a, b] = both.map((blocks) => collapse(blocks.map(written).join(' ')))
  const tablesOf = (blocks) => blocks.filter((block) => typeof block !== 'string')
  const [tables, trueTables] = both.map((blocks) => node('page', '', tablesOf(blocks)))
  const [outline, trueOutline] = both.map(outlineOf)
  return {
    order: 1 - distance(a, b, (x, y) => (x === y ? 0 : 2)) / (a.length + b.length || 1),
    ...(trueTables.children.length > 0 && { tables: treeSimilarity(tables, trueTables, 1) }),
    ...(trueOutline && { headings: outline ? treeSimilarity(outline, trueOutline, 0) : 0 }),
  }
}

export async function run({ options }) {
  if (!options.samples) return note('skipped', 'it needs --samples <folder>')
  const folder = join(options.samples, 'pdfs')
  const truths = JSON.parse(await readFile(join(folder, 'truth.json'), 'utf8'))
  const ids = Object.keys(truths).sort()
  for (const isHeldOut of [false, true]) {
    const scores = []
    for (const id of ids.filter((_, index) => (index % 3 === 2) === isHeldOut)) {
      const file = `${id}.pdf`
      const bytes = await readFile(join(folder, file))
      const { text = '' } = await convertCase({ bytes, file }).catch((error) => error)
      scores.push(scorePdf(text, truths[id]))
    }
    for (const [measure, target] of Object.entries({ order: 0.9, tables: 0.75, headings: 0.75 })) {
      const values = scores.flatMap((score) => score[measure] ?? [])
      const mean = (sum(values) / values.length).toFixed(3)
      report(
        `pdf ${measure}, ${isHeldOut ? 'held out' : 'tuned'}`,
        `${mean} on ${values.length} pages`,
        `≥ ${target}`,
        Number(mean) >= target,
      )
    }
  }
}
