import { stripVTControlCharacters } from 'node:util'
import { z } from 'zod'
import { oneLine } from '../../common/text.ts'
import { type Block, flatten, type Inline, note, plainText } from '../../documents/blocks.ts'
import { parseJson } from '../../documents/json.ts'
import { decodeSource } from '../decode.ts'
import type { Converted, Input } from '../format.ts'
import { fragmentBlocks } from '../html/fragment.ts'
import { blocksWithTables } from '../text/markdown.ts'
import { noteLine, spaced } from '../text/verbatim.ts'
import { plotlyBlocks } from './plotly.ts'

const Text = z.union([z.string(), z.array(z.string()).transform((lines) => lines.join(''))])
const Output = z.union([
  z.object({ output_type: z.literal('stream'), name: z.string().optional(), text: Text }),
  z.object({ output_type: z.literal('error'), ename: z.string(), evalue: z.string(), traceback: z.array(z.string()) }),
  z.object({ output_type: z.enum(['execute_result', 'display_data']), data: z.record(z.string(), z.unknown()) }),
])
const Cell = z.object({
  cell_type: z.enum(['code', 'markdown', 'raw']),
  source: Text,
  execution_count: z.number().nullish(),
  outputs: z.array(Output).default([]),
})
const Notebook = z.object({ nbformat: z.literal(4), cells: z.array(Cell) })

const EMBEDDED_DATA =
  /data:([\w.+-]{1,20})\/[\w.+-]{1,60}(?:;charset=[\w-]{1,20})?;base64,[\w+/=%]*(?:\r?\n[\w+/=]{60}[\w+/=]*)*|data:image\/svg\+xml[;,][^\s"')]*/g
/** How Python prints an object that has no text of its own, such as `<IPython.core.display.HTML object>`. */
const PLACEHOLDER = /^<[^\n]*>$/
const MAX_TITLE_CHARS = 80

/** What is not a whole notebook of format 4, such as one with a merge conflict, is left to be read as text. */
export async function convertNotebook(input: Input): Promise<Converted | undefined> {
  const { text, ...encoding } = decodeSource(input, 'text')
  const cells = Notebook.safeParse(parseJson(text)).data?.cells
  if (!cells) return undefined
  const parts: Block[][] = []
  for (const [index, { cell_type, source, execution_count, outputs }] of cells.entries()) {
    const number = index + 1
    const title = oneLine(source.trimStart().split(/\n|data:/, 1)[0] ?? '', MAX_TITLE_CHARS)
    const content = note(`cell ${number}: ${cell_type}${execution_count ? `, In ${execution_count}` : ''}`)
    parts.push([{ kind: 'text', content, opens: { unit: 'cell', number, title } }], await textBlocks(source))
    for (const output of outputs) parts.push(await outputBlocks(output))
  }
  return { contents: { format: 'notebook', blocks: parts.flat(), ...encoding } }
}

const labelled = async (label: string, text: string): Promise<Block[]> => [noteLine(label), ...(await textBlocks(text))]

async function outputBlocks(output: z.infer<typeof Output>): Promise<Block[]> {
  if (output.output_type === 'stream')
    return labelled(output.name === 'stderr' ? 'stderr' : 'output', asShown(output.text))
  if (output.output_type !== 'error') return richBlocks(output.data)
  const traceback = asShown(output.traceback.join('\n'))
  const summary = asShown(`${output.ename}: ${output.evalue}`)
  return labelled('error', traceback.includes(summary) ? traceback : `${summary}\n${traceback}`)
}

/** An output comes in several forms, of which the plainest that says it all is given. */
async function richBlocks(data: Record<string, unknown>): Promise<Block[]> {
  const form = (type: string): string => Text.safeParse(data[type]).data?.trimEnd() ?? ''
  const isPicture = Object.keys(data).some((type) => type.startsWith('image/'))
  const label = isPicture ? 'output: picture' : 'output'
  const plain = asShown(form('text/plain'))
  const preferred = (PLACEHOLDER.test(plain) ? '' : plain) || form('text/markdown')
  const chart = plotlyBlocks(data['application/vnd.plotly.v1+json'])
  if (chart.length > 0) return [noteLine('output: chart'), ...spaced(chart, true)]
  const html = fragmentBlocks(form('text/html').replace(EMBEDDED_DATA, 'data:'))
  if (preferred && !hasTableBeyond(html, preferred)) return labelled(label, preferred)
  if (html.some(({ kind }) => kind !== 'link')) return [noteLine(label), ...spaced(html, true)]
  const text = form('text/latex') || JSON.stringify(data['application/json']) || (isPicture ? '' : plain)
  return labelled(text || isPicture ? label : 'output that has no text', text)
}

/** The plain form of a table may be only a summary, such as `DataFrame[port: string]`, or leave out columns. */
function hasTableBeyond(html: Block[], plain: string): boolean {
  const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? []
  const known = new Set(wordsOf(plain))
  return wordsOf(plainText(flatten(html.filter(({ kind }) => kind === 'table')))).some((word) => !known.has(word))
}

/** Without colours, and with only the last state of a line that a progress bar drew over and over. */
const asShown = (text: string): string =>
  stripVTControlCharacters(text)
    .split('\n')
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n')

/** The text as it is, with a note in place of each embedded file. */
async function textBlocks(text: string): Promise<Block[]> {
  const content: Inline[] = []
  let from = 0
  for (const { 0: data, 1: kind = 'image', index } of text.matchAll(EMBEDDED_DATA)) {
    content.push(text.slice(from, index), ...note(kind === 'image' ? 'picture' : 'embedded data'))
    from = index + data.length
  }
  if (from === 0) return blocksWithTables(text)
  const lineEnd = text.indexOf('\n', from) + 1 || text.length
  content.push(text.slice(from, lineEnd))
  return [{ kind: 'text', content, isTight: true }, ...(await blocksWithTables(text.slice(lineEnd)))]
}
