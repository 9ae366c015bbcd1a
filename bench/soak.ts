import { getEventListeners, setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import { makeDocx, makeZip } from '../test/support/make-office.ts'
import { makePdf } from '../test/support/make-pdf.ts'
import { makeScreenshot } from '../test/support/make-scan.ts'
import { proseLines, repeating } from '../test/support/material.ts'
import { pageRoutes } from '../test/support/page-routes.ts'
import { loadPlugin, model } from '../test/support/plugin-host.ts'
import { seededRandom } from '../test/support/random.ts'
import { pageSaying, respond, serveSite } from '../test/support/site.ts'
import { note, report } from './report.ts'

const CALLS = 2000
const AT_ONCE = 10
/** A scan takes as long as a hundred other calls. */
const CALLS_PER_SCAN = 50
const POLL_MS = 20
const NAMED_ERROR = /^squeeze (SOURCE PROBLEM|TOO BIG|MODEL UNAVAILABLE|TIMED OUT|CANCELLED): /
const FILLER = proseLines(30_000).join('\n')

const resources = () =>
  process.getActiveResourcesInfo().filter((kind) => /Timeout|TCP|Process|Immediate/.test(kind)).length

function heldMib() {
  gc()
  const { heapUsed, external } = process.memoryUsage()
  return (heapUsed + external) / 2 ** 20
}

/** Every call's material holds a mark of its own, which the helper repeats. */
async function argumentsFor(mark, random, files, origin, scan) {
  const file = async (extension, content, extras) => {
    files[`${mark}.${extension}`] = await content
    return { file: `${mark}.${extension}`, ...extras }
  }
  if (scan) return file('png', scan)
  // Long enough to be read in ranges of pages.
  if (random.below(100) === 0) return file('pdf', makePdf(Array.from({ length: 90 }, () => mark)))
  return random.pick([
    () => file('txt', mark),
    () => file('pdf', makePdf([mark])),
    () => file('zip', makeZip({ 'a.txt': 'Nothing.', 'b/c.txt': mark })),
    () => {
      for (let number = 0; number < 30; number++) files[`${mark}/${number % 3}/${number}.txt`] = `${number} ${mark}`
      return { file: mark }
    },
    () => file('docx', makeDocx([mark])),
    () => file('log', `${FILLER}\n${mark}`, { split: true }),
    () => ({ url: `${origin}/page?${mark}` }),
    () => ({ urls: [`${origin}/page?${mark}`, `${origin}/broken`, `${origin}/cut`] }),
    () => ({ url: `${origin}/${random.pick(['broken', 'cut', 'lost'])}` }),
  ])()
}

export async function run({ packed }) {
  const random = seededRandom(7)
  const site = await serveSite({
    '/page': (request, response) =>
      response.setHeader('content-type', 'text/html').end(pageSaying(request.url.split('?')[1])),
    '/broken': respond(500, {}),
    '/cut': (_request, response) => response.write('Half', () => response.destroy()),
  })
  // Drawn beforehand, so that the drawing engine's memory is no part of the growth.
  const scans = new Map()
  for (let index = CALLS_PER_SCAN / 2; index < CALLS; index += CALLS_PER_SCAN)
    scans.set(index, await makeScreenshot([`The harbour office has filed this page as mark${index}x today.`]))
  await sleep(100)
  const resourcesBefore = resources()
  async function reply(request) {
    await sleep(random.below(4))
    const code = random.below(20) === 0 && random.pick(['SERVER', 'AUTH', 'TIMEOUT', 'CONTEXT_WINDOW_EXCEEDED'])
    return code ? { failure: { code, message: 'scripted' } } : repeating(/mark\d+x/g)(request)
  }
  const { connection, askPage } = pageRoutes()
  const host = await loadPlugin(packed.folder, {
    reply,
    windows: { quick: { window: 8192 } },
    services: { connection },
  })
  host.requests = undefined

  const conversation = new AbortController().signal
  setMaxListeners(0, conversation)
  const outcomes = {}
  const memory = []
  const stages = new Set()
  let remembered = 0
  const outcomeOf = (mark, { answer, status }) => {
    const marks = answer.replace(/^Left out:[\s\S]*?\n\n/, '').match(/mark\d+x/g) ?? []
    if (marks.some((other) => other !== mark)) return 'WRONG'
    return marks.length > 0 || status.includes('PARTIAL READ') ? 'answered' : 'WRONG'
  }
  async function call(index) {
    if (index % 50 === 0) {
      const models = random.pick([[model('quick')], [model('quick'), model('large')], [model('large'), model('gone')]])
      await host.configure({
        models,
        fallback: index % 100 === 0,
        exactReads: !random.below(2),
        trimToolOutput: !random.below(2),
      })
    }
    if (index % 130 === 0) random.pick(host.liveWorkers())?.kill('SIGKILL')
    if (index % 250 === 0) memory.push(heldMib())
    const mark = `mark${index}x`
    const args = await argumentsFor(mark, random, host.files, site.origin, scans.get(index))
    const signal = random.below(12) === 0 ? AbortSignal.timeout(random.below(120)) : conversation
    const progress = async () => (await askPage('progress', { callId: mark })).stage
    const polling = setInterval(async () => stages.add(await progress()), POLL_MS)
    const execution = { ...host.execution('squeeze', signal), callId: mark }
    const outcome = await host.tools
      .get('squeeze')
      .execute({ prompt: 'What does it say?', ...args }, execution)
      .then(
        (result) => outcomeOf(mark, result),
        ({ message }) => NAMED_ERROR.exec(message)?.[1] ?? `UNNAMED ${message}`,
      )
    clearInterval(polling)
    if (await progress()) remembered++
    outcomes[outcome] = (outcomes[outcome] ?? 0) + 1
    for (const path of Object.keys(host.files)) if (path.startsWith(mark)) delete host.files[path]
    site.requests.length = 0
  }
  let next = 0
  await Promise.all(
    Array.from({ length: AT_ONCE }, async () => {
      while (next < CALLS) await call(next++)
    }),
  )
  memory.push(heldMib())
  await host.unload()
  await sleep(1500)

  note(
    'outcomes',
    Object.entries(outcomes)
      .map(([name, count]) => `${count} ${name}`)
      .join(', '),
  )
  note('stages that polling saw', [...stages].filter(Boolean).sort().join(', '))
  const faults = Object.keys(outcomes).filter((name) => /^(?:WRONG|UNNAMED)/.test(name))
  report(
    "unnamed errors, and answers without their own material or with another's",
    faults.length,
    0,
    faults.length === 0,
  )
  const growth = Math.max(...memory.slice(5)) - Math.max(...memory.slice(0, 5))
  report(
    'memory held, every 250 calls',
    `${memory.map(Math.round).join(', ')} MiB`,
    'a peak under 5 MiB higher in the second half',
    growth < 5,
  )
  const left = {
    'records of progress': remembered,
    processes: host.liveWorkers().length,
    sockets: await promisify(site.server.getConnections).call(site.server),
    'timers and handles': Math.max(0, resources() - resourcesBefore),
    listeners: getEventListeners(conversation, 'abort').length,
  }
  report(
    'left behind',
    Object.entries(left)
      .map(([name, count]) => `${count} ${name}`)
      .join(', '),
    'none',
    Object.values(left).every((count) => count === 0),
  )
  await site.close()
}
