import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import Papa from 'papaparse'
import { convert } from '../test/support/convert.ts'
import { makeXlsx } from '../test/support/make-office.ts'
import { loadPlugin } from '../test/support/plugin-host.ts'
import { longestStall, note, report, reportRatio, reportShare } from './report.ts'

const MIB = 2 ** 20
const STALL_MS = 100
/** They make 40 MB. */
const ROWS = 600_000
const REGIONS = ['North', 'South', 'East', 'West', 'Überland']
const GROUPED = 'SELECT region, count(*), round(sum(amount), 2) FROM t GROUP BY region ORDER BY region'
const SECOND = 'SELECT count(*), max(amount) FROM t WHERE quantity > 20'

/** The file, and the rows that each of the two queries has to give. */
function makeOrders(count) {
  const totals = new Map(REGIONS.toSorted().map((region) => [region, [0, 0]]))
  const large = [0, 0]
  const lines = Array.from({ length: count }, (_, row) => {
    const [region, cents, quantity] = [REGIONS[(row * 7) % 5], (row * 7919) % 1_000_003, (row * 13) % 40]
    const day = new Date(Date.UTC(2024, 0, 1 + (row % 700))).toISOString().slice(0, 10)
    totals.get(region)[0]++
    totals.get(region)[1] += cents
    if (quantity > 20) large.splice(0, 2, large[0] + 1, Math.max(large[1], cents / 100))
    return `${row + 1},${day},${region},Supplier ${(row * 31) % 997} Ltd,${quantity},${(cents / 100).toFixed(2)},invoice ${row % 9973} paid`
  })
  return {
    bytes: Buffer.from(`id,day,region,supplier,quantity,amount,remark\n${lines.join('\n')}\n`),
    grouped: [...totals].map(([region, [rows, cents]]) => `| ${region} | ${rows} | ${cents / 100} |`).join('\n'),
    second: `| ${large.join(' | ')} |`,
  }
}

function peakMibOf({ pid }) {
  const status = process.platform === 'linux' ? readFileSync(`/proc/${pid}/status`, 'utf8') : ''
  return Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? 0) / 1024
}

/** What the agent is told. */
const ask = (host, args) =>
  host.squeeze(args).then(
    (result) => host.tools.get('squeeze').output.render(args, result)[0].text,
    ({ message }) => message,
  )

/** Whole calls on a plugin that has just loaded, so the first includes starting the worker and SQLite. */
async function costOf({ folder }, { bytes, grouped, second }) {
  const host = await loadPlugin(folder, { files: { 'orders.csv': bytes } })
  const time = async (sql, expected) => {
    const started = performance.now()
    const text = await ask(host, { file: 'orders.csv', sql })
    if (!text.includes(expected)) throw new Error(`${sql} should give\n${expected}\nand gave\n${text}`)
    return performance.now() - started
  }
  const cost = { mib: 0 }
  const sample = () => {
    cost.mib = Math.max(cost.mib, ...host.liveWorkers().map(peakMibOf))
  }
  gc()
  const timer = setInterval(sample, 20)
  cost.stallMs = await longestStall(async () => {
    cost.firstMs = await time(GROUPED, grouped)
    cost.secondMs = await time(SECOND, second)
  }).finally(() => clearInterval(timer))
  sample()
  await host.unload()
  return cost
}

async function measureSpeed(packed, scratch) {
  const orders = makeOrders(ROWS)
  const [small, large] = [await costOf(packed, makeOrders(ROWS / 10)), await costOf(packed, orders)]
  await writeFile(join(scratch, 'orders.csv'), orders.bytes)
  const started = performance.now()
  const { status } = spawnSync('sqlite3', [':memory:', '.import --csv orders.csv t', GROUPED], { cwd: scratch })
  const name = `a first GROUP BY on ${Math.round(orders.bytes.length / 1e6)} MB of CSV, against the sqlite3 program`
  if (status === 0) reportRatio(name, [large.firstMs, performance.now() - started], 3)
  else note(name, 'skipped, since sqlite3 did not run')
  const memory = "the worker's peak memory against the file"
  if (process.platform === 'linux') reportRatio(memory, [large.mib, orders.bytes.length / MIB], 10, 'MiB')
  else note(memory, 'measured on Linux only')
  reportRatio('a second query against the first', [large.secondMs, large.firstMs], 0.2)
  reportRatio('ten times the rows, time', [large.firstMs, small.firstMs], 12)
  report('longest stall', `${Math.round(large.stallMs)} ms`, `< ${STALL_MS} ms`, large.stallMs < STALL_MS)
}

/** As a spreadsheet would save it: a plain number is stored as one, and all else as text. */
async function asWorkbook(bytes, name) {
  const { text, tables } = await convert(bytes, name)
  const { data } = Papa.parse(text, { delimiter: tables[0]?.syntax.delimiter })
  const stored = (cell) => (/^-?(?:0|[1-9]\d{0,14})(?:\.\d+)?$/.test(cell) ? Number(cell) : cell)
  return makeXlsx({ Sheet1: data.map((row) => row.map(stored)) })
}

async function scoreCases({ folder }, { tables, verbose }) {
  const cases = JSON.parse(await readFile(join(tables, 'cases.json'), 'utf8'))
  const host = await loadPlugin(folder)
  for (const form of ['as published', 'saved as .xlsx']) {
    let right = 0
    for (const { file, question, sql, answer } of cases) {
      const bytes = await readFile(join(tables, file))
      const name = form === 'as published' ? file : `${file}.xlsx`
      host.files[name] = name === file ? bytes : await asWorkbook(bytes, file)
      const text = await ask(host, { file: name, prompt: question, sql })
      const cell = /^\|---\|\n\| (.*) \|$/m.exec(text)?.[1]
      if (cell === String(answer)) right++
      else note(name, `${cell ?? text.split('\n')[0]}, not ${answer}${verbose ? `\n${text}` : ''}`)
    }
    reportShare(`exact answers, ${form}`, right, cases.length, 1)
  }
  await host.unload()
}

export async function run({ packed, scratch, options }) {
  await measureSpeed(packed, scratch)
  if (options.tables) await scoreCases(packed, options)
  else note('exact answers', 'not scored without --tables <folder>')
}
