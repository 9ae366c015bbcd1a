import { parseArgs } from 'node:util'
import { isGlobOrMember, pathOf, statOf, type UserPlaces } from './disk.ts'
import { MODEL_OPTIONS, type ModelOptions } from './models.ts'
import { isAddress, looksLikePath } from './named-sources.ts'
import { INVOICE_FIELDS, INVOICES_QUESTION } from './sample-invoices.ts'
import { SAMPLE_QUESTION, SAMPLE_SEARCH } from './sample-pdf.ts'
import { WORKBOOK_QUESTION, WORKBOOK_ROWS, WORKBOOK_SQL } from './sample-workbook.ts'

export const USAGE = `npm run demo -- [file, folder or address ... "question"] [options]

  --pages, --lines, --find TEXT   passed to squeeze
  --search TEXT                   read only the passages that match best, in place of every part
  --sql TEXT                      answer with this SQLite SELECT over the tables in your files
  --field NAME                    a column of a table with a row for each document; give it once for each
  --invoices                      make such a table from a generated folder of invoices
  --workbook                      add up a generated workbook twice: with sql, and by the helper's own query
  --rows NUMBER                   with --workbook, how many rows it has (100,000)
  --local                         set up Ollama and a small open model as the helper (needs micromamba)
  --base-url URL --model NAME     an OpenAI-compatible helper (OPENAI_API_KEY, if it needs a key)
  --context-window TOKENS         the helper's window, if you know it
  --show-prompts                  print what the stand-in helper receives
  --web                           open DSH's web app instead, with a copy of your files in its workspace
  --no-open                       with --web, print the address and open no browser

With DEEPSEEK_API_KEY set, DeepSeek is the helper. With no model, a stand-in is.`

export interface DemoOptions extends ModelOptions {
  local?: boolean
  web?: boolean
  invoices?: boolean
  help?: boolean
  'show-prompts'?: boolean
  'no-open'?: boolean
  /** Addresses and absolute paths. With none, the demo is about its sample. */
  sources: string[]
  question: string
  /** Set where the sample is the workbook. */
  workbookRows?: number
  /** Further arguments for each call of squeeze. */
  selections: object[]
}

const ONE_TURN_OPTIONS = ['pages', 'lines', 'find', 'search', 'sql', 'field', 'invoices', 'show-prompts'] as const
const NOT_WITH_WORKBOOK = ['pages', 'lines', 'find', 'search', 'sql', 'field', 'invoices'] as const
/** Excel's last row is 1,048,576. */
const MAX_WORKBOOK_ROWS = 1_000_000
const text = { type: 'string' } as const
const flag = { type: 'boolean' } as const

export function parseOptions(args: string[], places: UserPlaces): DemoOptions {
  const options = {
    ...MODEL_OPTIONS,
    pages: text,
    lines: text,
    find: text,
    search: text,
    sql: text,
    field: { ...text, multiple: true } as const,
    invoices: flag,
    workbook: flag,
    rows: text,
    local: flag,
    web: flag,
    'no-open': flag,
    help: flag,
    'show-prompts': flag,
  }
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true })
  const { pages, lines, find, sql, field: fields } = values
  if (values.local && (values.model || values['base-url']))
    throw new Error('--local brings its own model. Leave out --base-url and --model.')
  const misplaced = ONE_TURN_OPTIONS.find((name) => values[name] !== undefined)
  if (values.web && misplaced) throw new Error(`--${misplaced} has no effect with --web. Leave one of them out.`)
  if (values.workbook) {
    const other = NOT_WITH_WORKBOOK.find((name) => values[name] !== undefined)
    if (other || positionals.length > 0)
      throw new Error(`--workbook brings its own file and question. Leave out ${other ? `--${other}` : 'yours'}.`)
    const selections = [{ sql: WORKBOOK_SQL }, {}]
    return { ...values, sources: [], question: WORKBOOK_QUESTION, workbookRows: rowCountOf(values.rows), selections }
  }
  if (values.rows !== undefined) throw new Error('--rows has no effect without --workbook. Add that, or leave it out.')
  if (values.invoices) {
    if (positionals.length > 0) throw new Error('--invoices brings its own folder and question. Leave out yours.')
    const selection = { pages, lines, find, sql, search: values.search, fields: fields ?? INVOICE_FIELDS }
    return { ...values, sources: [], question: INVOICES_QUESTION, selections: [selection] }
  }
  if (sql !== undefined && positionals.length === 0) throw new Error('--sql needs a file. Name one, or try --workbook.')

  const last = positionals.at(-1) ?? ''
  const isSource =
    statOf(pathOf(last, places.startFolder, places.home)) ||
    isAddress(last) ||
    (!/\s/.test(last) && looksLikePath(last))
  const endsInQuestion = positionals.length > 1 && !isSource
  const sources = (endsInQuestion ? positionals.slice(0, -1) : positionals).map((written) => {
    const source = sourceOf(written, places)
    if (source) return source
    const path = pathOf(written, places.startFolder, places.home)
    throw new Error(`There is no file or folder at ${path}. Name the file first, then the question, each in quotes.`)
  })
  const usualQuestion = sources.length > 0 ? 'What are the main points?' : SAMPLE_QUESTION
  // A processor takes minutes to read every part of the sample.
  const search = values.search ?? (values.local && sources.length === 0 ? SAMPLE_SEARCH : undefined)
  const selection = { pages, lines, find, sql, fields, ...(search && { search: [search], split: false }) }
  return { ...values, sources, question: endsInQuestion ? last : usualQuestion, selections: [selection] }
}

function rowCountOf(written: string | undefined): number {
  const rows = written === undefined ? WORKBOOK_ROWS : Number(written.replaceAll(',', ''))
  if (Number.isInteger(rows) && rows >= 1 && rows <= MAX_WORKBOOK_ROWS) return rows
  throw new Error('--rows must be a whole number, from 1 to 1,000,000.')
}

function sourceOf(written: string, { startFolder, home }: UserPlaces): string | undefined {
  if (isAddress(written)) return written
  const paths = [written, written.replace(/^@/, '')].map((each) => pathOf(each, startFolder, home))
  return paths.find(statOf) ?? paths.find(isGlobOrMember)
}
