import { standInHelper } from '../scripts/demo/stand-in.ts'
import { formatCount, sum } from '../src/common/text.ts'
import { textOf } from '../test/support/convert.ts'
import { proseLines } from '../test/support/material.ts'
import { bash, helperOn, squeeze, startDsh } from '../test/support/real-host.ts'
import { serveSite } from '../test/support/site.ts'
import { makeLongPdf, makePage } from './generated-cases.ts'
import { note, percent, report } from './report.ts'
import { turndown } from './turndown.ts'

const models = [helperOn('one')]
const SETUPS = {
  'no plugin': undefined,
  defaults: { models },
  'everything on': { models, exactReads: true, trimToolOutput: true },
}
const SEARCH_STEP = 10
const TEST_STEP = 14

async function makeFiles(html) {
  const pdf = await makeLongPdf(20)
  const tests = proseLines(42_000)
    .map((line) => `  ✓ ${line} (3ms)`)
    .with(250, 'FAIL fares.test.js: expected 42 but got 41')
  const source = proseLines(22_000).map(
    (line, index) => `/** ${line} */\nexport function step${index}(fare) {\n  return fare + ${index}\n}\n`,
  )
  const modules = Array.from({ length: 24 }, (_, index) => [
    `lib/module${index}.js`,
    proseLines(9000, index)
      .slice(0, 10)
      .map((line) => `rates.push(computeFare(route, '${line}'))\n`)
      .join(''),
  ])
  return {
    // DSH 0.1 can neither fetch nor read a PDF, so an agent without the plugin gets both already converted.
    'page.md': turndown(html, { links: false }),
    'report.txt': await textOf(pdf, 'report.pdf'),
    'report.pdf': pdf,
    'fares.js': source.join(''),
    'tests.log': tests.join('\n').slice(0, 45_000),
    ...Object.fromEntries(modules),
  }
}

/**
 * Five steps bring in long material. The other 25 are the small commands that make up most of a task.
 * No side knows a word to look for: one that did could use grep as well as `find`.
 */
function stepsFor(settings, url) {
  const ask = (source) => squeeze({ ...source, prompt: 'What did the council decide about the harbour budget?' })
  const long = {
    1: settings ? ask({ url }) : bash('cat page.md'),
    4: settings ? ask({ file: 'report.pdf' }) : bash('cat report.txt'),
    7: ['read', { file_path: 'fares.js' }],
    [SEARCH_STEP]: ['grep', { pattern: 'computeFare', path: 'lib' }],
    [TEST_STEP]: bash('cat tests.log'),
  }
  return Array.from({ length: 30 }, (_, step) => long[step] ?? bash(`head -n 3 lib/module${step % 24}.js`))
}

export async function run({ packed }) {
  const { html } = makePage(60_000)
  const site = await serveSite({ '/': html })
  const runs = {}
  for (const [name, settings] of Object.entries(SETUPS)) {
    const dsh = await startDsh({ files: await makeFiles(html), helper: standInHelper })
    try {
      if (settings) await dsh.host.install('headless', packed.tarball)
      await dsh.configure(settings)
      const results = await dsh.turn(...stepsFor(settings, site.origin))
      const failed = results.find((result) => result.startsWith('Error'))
      if (failed || results.length !== 30) throw new Error(`The task did not run through: ${failed}`)
      const total = sum(dsh.agentRequests().map(({ raw }) => raw.length))
      runs[name] = { total, search: results[SEARCH_STEP].length, log: results[TEST_STEP].length }
      note(`prompt characters in 31 requests, ${name}`, formatCount(total))
    } finally {
      await dsh.close()
    }
  }
  await site.close()
  for (const [name, setup, key, target] of [
    ['the test log', 'everything on', 'log', 0.9],
    ['the search result', 'everything on', 'search', 0.75],
    ['the whole task, with the defaults', 'defaults', 'total', 0.3],
    ['the whole task, with everything on', 'everything on', 'total', 0.55],
  ]) {
    const [before, after] = [runs['no plugin'][key], runs[setup][key]]
    report(
      `off ${name}`,
      `${percent(1 - after / before)}, ${formatCount(before)} to ${formatCount(after)}`,
      `≥ ${percent(target)}`,
      1 - after / before >= target,
    )
  }
}
