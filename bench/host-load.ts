import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import { makeDocxBomb, makeXlsx } from '../test/support/make-office.ts'
import { makePdfBomb } from '../test/support/make-pdf.ts'
import { logLines } from '../test/support/material.ts'
import { loadPlugin } from '../test/support/plugin-host.ts'
import { respond, serveSite } from '../test/support/site.ts'
import { makeLongPdf, makePage } from './generated-cases.ts'
import { longestStall, note, report, reportRatio } from './report.ts'

const MIB = 2 ** 20
const fill = (bytes, text) => Buffer.alloc(bytes, text)
const makeLog = (bytes) => fill(bytes, `${logLines(MIB).join('\n')}\n`)
const makeHtml = (bytes) => Buffer.from(makePage(bytes * 0.9).html).subarray(0, bytes)
const makeSheet = (rows) =>
  makeXlsx({ Data: Array.from({ length: rows }, (_, row) => [`item ${row}`, row, row * 3, 'kept']) })

async function measureStalls({ folder }) {
  const html = { 'content-type': 'text/html' }
  const site = await serveSite({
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
  for (const [name, args, tool = 'squeeze'] of [
    ['a 25 MiB page in parts', { url: `${site.origin}/page`, split: true }],
    ['a 50 MiB log, refused', { file: 'big.log' }],
    ['a 50 MiB log in parts', { file: 'big.log', split: true }],
    ['a 50 MiB log, read exactly', { file: 'big.log', find: 'WARN' }, 'squeeze_read'],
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
      '≤ 100 ms',
      stall <= 100 && /answered|TOO BIG/.test(outcome),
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
  const [startedMs, startMib] = [performance.now(), peakMibOf(host.converters[0])]
  // A converter that has grown large is replaced after its job, so its peak is read while it lives.
  let peakMib = startMib
  const sample = () => {
    peakMib = Math.max(peakMib, ...host.liveConverters().map(peakMibOf))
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
    if (process.platform === 'linux') reportRatio(`ten times the ${name}, memory`, [large.mib, small.mib], 12, 'MiB')
    else note(`ten times the ${name}, memory`, 'measured on Linux only')
  }
}

function measureStart({ folder }) {
  const script = `
    const { loadPlugin } = await import(${JSON.stringify(new URL('../test/support/plugin-host.ts', import.meta.url))})
    // DSH has loaded these before it loads any plugin.
    for (const name of ['child_process', 'crypto', 'net', 'os']) await import('node:' + name)
    const started = performance.now()
    const host = await loadPlugin(process.argv[1])
    console.log(JSON.stringify([performance.now() - started, host.converters.length]))`
  const runs = Array.from({ length: 9 }, () =>
    JSON.parse(execFileSync(process.execPath, ['--input-type=module', '-e', script, folder])),
  )
  const [ms] = runs.sort((a, b) => a[0] - b[0])[4]
  const started = runs.filter(([, converters]) => converters > 0).length
  report(
    'loading the plugin, with its loader',
    `${Math.round(ms)} ms, ${started} converters`,
    '≤ 50 ms, none',
    ms <= 50 && started === 0,
  )
}

export async function run({ packed }) {
  measureStart(packed)
  await measureStalls(packed)
  await measureGrowth(packed)
}
