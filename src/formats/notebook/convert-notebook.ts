import { stripVTControlCharacters } from 'node:util'
import { z } from 'zod'
import { oneLine } from '../../common/text.ts'
import { decodeSource } from '../decode.ts'
import { Draft } from '../draft.ts'
import type { Converted, Input, Options } from '../format.ts'
import { renderFragment } from '../html/fragment.ts'
import { markdownStructure } from '../text/markdown.ts'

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
export function convertNotebook(input: Input, { links }: Options): Converted | undefined {
  const { text, ...encoding } = decodeSource(input, 'text')
  const cells = Notebook.safeParse(parseJson(text)).data?.cells
  if (!cells) return undefined
  const draft = new Draft()
  for (const [index, { cell_type, source, execution_count, outputs }] of cells.entries()) {
    const start = draft.text.length
    draft.mark(`cell ${index + 1}: ${cell_type}${execution_count ? `, In ${execution_count}` : ''}`)
    writeText(draft, source)
    for (const output of outputs) writeOutput(draft, output, links)
    draft.write('')
    const title = oneLine(source.trimStart().split(/\n|data:/, 1)[0] ?? '', MAX_TITLE_CHARS)
    draft.structure.sections.push({ unit: 'cell', number: index + 1, title, start, end: draft.text.length })
  }
  return { document: draft.finish('notebook', encoding) }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

function writeOutput(draft: Draft, output: z.infer<typeof Output>, links: boolean): void {
  if (output.output_type === 'stream') {
    draft.mark(output.name === 'stderr' ? 'stderr' : 'output')
    writeText(draft, asShown(output.text))
  } else if (output.output_type === 'error') {
    const traceback = asShown(output.traceback.join('\n'))
    const summary = asShown(`${output.ename}: ${output.evalue}`)
    draft.mark('error')
    writeText(draft, traceback.includes(summary) ? traceback : `${summary}\n${traceback}`)
  } else {
    const types = Object.keys(output.data)
    const isPicture = types.some((type) => type.startsWith('image/'))
    const text = richText(output.data, links)
    draft.mark(isPicture ? 'output: picture' : text ? 'output' : 'output that has no text')
    if (!isPicture || !PLACEHOLDER.test(text)) writeText(draft, text)
  }
}

function richText(data: Record<string, unknown>, links: boolean): string {
  const form = (type: string): string => Text.safeParse(data[type]).data?.trimEnd() ?? ''
  const plain = asShown(form('text/plain'))
  if (plain && !PLACEHOLDER.test(plain)) return plain
  const json = data['application/json'] === undefined ? '' : JSON.stringify(data['application/json'])
  return form('text/markdown') || renderFragment(form('text/html'), { links }) || form('text/latex') || json || plain
}

/** Without colours, and with only the last state of a line that a progress bar drew over and over. */
const asShown = (text: string): string =>
  stripVTControlCharacters(text)
    .split('\n')
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n')

function writeText(draft: Draft, text: string): void {
  let from = 0
  for (const { 0: data, 1: kind = 'image', index } of text.matchAll(EMBEDDED_DATA)) {
    draft.text += text.slice(from, index)
    draft.mark(kind === 'image' ? 'picture' : 'embedded data', '')
    from = index + data.length
  }
  const rest = text.slice(from)
  if (text) draft.write(rest, markdownStructure(rest).tables)
}
