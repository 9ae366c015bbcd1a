import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { gzipSync } from 'node:zlib'
import { makeDocxBomb, makeXlsx } from '../test/support/make-office.ts'
import { makePdfBomb } from '../test/support/make-pdf.ts'
import { logLines } from '../test/support/material.ts'
import { loadPlugin } from '../test/support/plugin-host.ts'
import { respond, serveSite } from '../test/support/site.ts'
import { makeLongPdf, makePage } from './generated-cases.ts'
import { longestStall, note, report, reportRatio } from './report.ts'

const MIB = 2 ** 20
const STALL_MS = 100
/** The first download imports undici. */
const FIRST_DOWNLOAD_STALL_MS = 150
/** Long enough for the slow files to be read and handed to the converters. */
const HEAD_START_MS = 100

const fill = (bytes, text) => Buffer.alloc(bytes, text)
const makeLog = (bytes) => fill(bytes, `${logLines(MIB).join('\n')}\n`)
const makeHtml = (bytes) => Buffer.from(makePage(bytes * 0.9).html).subarray(0, bytes)
const makeSheet = (rows) =>
  makeXlsx({ Data: Array.from({ length: rows }, (_, row) => [`item ${row}`, row, row * 3, 'kept']) })

async function measureStalls({ folder }) {
  const html = { 'content-type': 'text/html' }
  const site = await serveSite({
    '/small': respond(200, html, '<p>The ferry leaves at nine.</p>'),
    '/page': respond(200, html, makeHtml(25 * MIB)),
    '/bomb': respond(
      200,
      { ...html, 'content-encoding': 'gzip' },
      Buffer.concat(Array(200).fill(gzipSync(fill(16 * MIB, ' ')))),
    ),
  })
  const files = {
    'big.log': makeLog(50 * MIB),
    'chinese.txt': fill(50 * MIB - 2, '渡轮因为大雾停航了'),
    'over.log': fill(50 * MIB + 1, 'x'),
    'bomb.pdf': makePdfBomb(),
    'bomb.docx': makeDocxBomb(),
    'nested.html': Buffer.from(`${'<div>'.repeat(100_000)}Deep`),
  }
  const reply = () => 'It says "request served" and 1,234.'
  const host = await loadPlugin(folder, {
    files,
    reply,
    windows: { quick: { window: 1_000_000 } },
    config: { exactReads: true },
  })
  host.requests = undefined
  for (const [name, args, { tool = 'squeeze', limit = STALL_MS } = {}] of [
    ['the first download', { url: `${site.origin}/small` }, { limit: FIRST_DOWNLOAD_STALL_MS }],
    ['a 25 MiB page in parts', { url: `${site.origin}/page`, split: true }],
    ['a 50 MiB log, refused', { file: 'big.log' }],
    ['a 50 MiB log in parts', { file: 'big.log', split: true }],
    ['a 50 MiB log, read exactly', { file: 'big.log', find: 'WARN' }, { tool: 'squeeze_read' }],
    ['50 MiB of Chinese on one line, in parts', { file: 'chinese.txt', split: true }],
    ['100,000 nested elements', { file: 'nested.html' }],
    ['a file past the limit', { file: 'over.log' }],
    ['a gzip bomb', { url: `${site.origin}/bomb` }],
    ['a docx bomb', { file: 'bomb.docx' }],
    ['a PDF bomb', { file: 'bomb.pdf' }],
  ]) {
    gc()
    let outcome
    const stall = await longestStall(async () => {
      const call = tool === 'squeeze' ? host.squeeze(args) : host.call(tool, args)
      outcome = await call.then(
        () => 'answered',
        ({ message }) => /^squeeze ([A-Z ]+)/.exec(message)[1],
      )
    })
    report(
      `longest stall, ${name}`,
      `${Math.round(stall)} ms, ${outcome}`,
      `≤ ${limit} ms`,
      stall <= limit && /answered|TOO BIG/.test(outcome),
    )
  }
  await host.unload()
  await site.close()
}

function peakMibOf({ pid }) {
  const status = process.platform === 'linux' ? readFileSync(`/proc/${pid}/status`, 'utf8') : ''
  return Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? 0) / 1024
}

/** Time and the converter's peak memory for one call, over what a warm converter already has. */
async function costOf({ folder }, name, warmUp, bytes) {
  const host = await loadPlugin(folder, { files: { [`warm-${name}`]: warmUp, [name]: bytes } })
  await host.squeeze({ file: `warm-${name}`, lines: '1-9' })
  const [startedMs, startMib] = [performance.now(), peakMibOf(host.workers[0])]
  // A converter that has grown large is replaced after its job, so its peak is read while it lives.
  let peakMib = startMib
  const sample = () => {
    peakMib = Math.max(peakMib, ...host.liveWorkers().map(peakMibOf))
  }
  const timer = setInterval(sample, 20)
  await host.squeeze({ file: name, lines: '1-9' }).finally(() => clearInterval(timer))
  sample()
  const cost = { ms: performance.now() - startedMs, mib: peakMib - startMib }
  await host.unload()
  return cost
}

async function measureGrowth(packed) {
  for (const [name, make, size] of [
    ['page.html', makeHtml, 2 * MIB],
    ['text.log', makeLog, 5 * MIB],
    ['report.pdf', makeLongPdf, 100],
    ['sheet.xlsx', makeSheet, 5000],
  ]) {
    const warmUp = await make(Math.round(size / 50))
    const medianCost = async (bytes) => {
      const costs = []
      while (costs.length < 3) costs.push(await costOf(packed, name, warmUp, bytes))
      return costs.sort((a, b) => a.ms - b.ms)[1]
    }
    const [small, large] = [await medianCost(await make(size)), await medianCost(await make(size * 10))]
    reportRatio(`ten times the ${name}, time`, [large.ms, small.ms], 12)
    if (process.platform === 'linux') reportRatio(`ten times the ${name}, memory`, [large.mib, small.mib], 10, 'MiB')
    else note(`ten times the ${name}, memory`, 'measured on Linux only')
  }
}

function measureCrowd({ folder }) {
  const script = fileURLToPath(new URL('parallel-calls.ts', import.meta.url))
  const peaks = ['30', '3'].map((calls) => Number(execFileSync(process.execPath, [script, folder, calls])))
  reportRatio("the host's peak memory, 30 calls at once on 40 MiB files against 3", peaks, 2, 'MiB')
}

async function measureTinyWait({ folder }) {
  const slow = ['a.pdf', 'b.pdf', 'c.pdf']
  const files = { 'warm.txt': 'Warm up first.', 'tiny.txt': 'Fourteen bytes' }
  // Each has its own length, so that no two share a conversion.
  for (const [index, name] of slow.entries()) files[name] = await makeLongPdf(1500 + index)
  const host = await loadPlugin(folder, { files })
  const time = async (file) => {
    const started = performance.now()
    await host.squeeze({ file, lines: '1' })
    return performance.now() - started
  }
  await time('warm.txt')
  const [tiny, ...others] = await Promise.all([sleep(HEAD_START_MS).then(() => time('tiny.txt')), ...slow.map(time)])
  await host.unload()
  reportRatio(
    "a tiny file's wait beside three slow conversions, against the quickest of them",
    [tiny, Math.min(...others)],
    0.25,
  )
}

async function measureStart({ folder }, scratch) {
  const empty = join(scratch, 'empty')
  await mkdir(join(empty, 'dist'), { recursive: true })
  await writeFile(join(empty, 'package.json'), '{"type": "module"}')
  await writeFile(join(empty, 'dist/index.js'), 'export function apply() {}')
  const script = `
    const { loadPlugin } = await import(${JSON.stringify(new URL('../test/support/plugin-host.ts', import.meta.url))})
    // DSH has loaded these before it loads any plugin.
    for (const name of ['child_process', 'crypto', 'net', 'os']) await import('node:' + name)
    const started = performance.now()
    const host = await loadPlugin(process.argv[1])
    console.log(JSON.stringify([performance.now() - started, host.workers.length]))`
  const load = (plugin) => JSON.parse(execFileSync(process.execPath, ['--input-type=module', '-e', script, plugin]))
  const rounds = Array.from({ length: 9 }, () => [folder, empty].map(load))
  const medians = [0, 1].map((side) => rounds.map((round) => round[side][0]).sort((a, b) => a - b)[4])
  reportRatio('loading the plugin against an empty one, each with the loader', medians, 3.5)
  const started = Math.max(...rounds.map(([[, converters]]) => converters))
  report('converters started by loading', started, 'none', started === 0)
}

export async function run({ packed, scratch }) {
  await measureStart(packed, scratch)
  measureCrowd(packed)
  await measureStalls(packed)
  await measureTinyWait(packed)
  await measureGrowth(packed)
}
