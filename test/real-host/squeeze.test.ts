import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { filesHolding } from '../support/disk.ts'
import { errorOf, startInstalled, startSite } from '../support/fixtures.ts'
import { makeXlsx } from '../support/make-office.ts'
import { addScannedPage, addTextPage, drawPdf, makePdf, makePdfBomb } from '../support/make-pdf.ts'
import { addPicturePage, makeScreenshot } from '../support/make-scan.ts'
import { proseLines, repeating } from '../support/material.ts'
import { helperOn, squeeze } from '../support/real-host.ts'
import { pageSaying, respond } from '../support/site.ts'

const messageOf = (result) => result.replace(/^Error: /, '')
const matching = (pattern) => expect.stringMatching(pattern)

test("answers from a PDF and a page, and the material reaches neither the agent's model nor the disk", async () => {
  const pdf = await drawPdf((each) => {
    addTextPage(each, 'Unquoted marrowfat sentence.')
    addTextPage(each, 'The fare is 1,250 crowns.')
    addScannedPage(each)
  })
  const headers = {
    'content-type': 'text/html',
    'content-encoding': 'gzip',
    'content-security-policy': 'x'.repeat(21 * 1024),
  }
  const site = await startSite({
    '/': respond(200, headers, gzipSync(pageSaying('Another marrowfat sentence.'))),
    '/short': 'Gone fishing',
  })
  const helper = () => ({ reasoning: 'Private musing.', text: 'It says "the fare is 1250 crowns".' })
  const dsh = await startInstalled(
    { models: [helperOn('one', 'thinker', { reasoningEffort: 'high' })] },
    { files: { 'r.pdf': pdf }, helper },
  )
  const [fromPdf, fromPages, short] = await dsh.turn(
    squeeze({ file: 'r.pdf' }),
    squeeze({ urls: [site.origin, `${site.origin}/dead`] }),
    squeeze({ url: `${site.origin}/short` }),
  )

  expect(fromPdf).toMatch(
    /^It says .*\n\nsqueeze: ok \| model one \(Thinker\) \| [\d.]+s \| source \d+ chars \| thinking high\nCHECKED: 1 of 1 .*page 2 .*\nWARNING: .*page 3/,
  )
  expect(fromPages).toMatch(/^Left out:\n.*dead answered HTTP 404[\s\S]*UNVERIFIED/)
  expect(short).toMatch(/^Gone fishing\n\nsqueeze: SHORT PAGE RETURNED AS-IS/)
  expect(dsh.helperRequests().map(({ raw }) => [raw.includes('marrowfat'), raw.includes('Do the task')])).toEqual([
    [true, false],
    [true, false],
  ])
  expect(dsh.helperRequests()[0].body).toMatchObject({ reasoning_effort: 'high' })
  expect(dsh.agentRequests().filter(({ raw }) => /marrowfat|Private musing/.test(raw))).toEqual([])
  expect(await filesHolding(dsh.host.home, 'marrowfat')).toEqual([])
  // The same search does find what was logged.
  expect(await filesHolding(dsh.host.home, 'Gone fishing')).toEqual([expect.stringContaining(join('.dsh', ''))])

  const offered = dsh
    .agentRequests()
    .map(({ body }) => JSON.stringify(body.tools.filter((tool) => tool.function.name.startsWith('squeeze'))))
  expect(new Set(offered).size).toBe(1)
  expect(offered[0]).toContain('one: up to about 76,000 characters')
  expect(offered[0].length).toBeLessThan(2000)
})

test("names each of a provider's failures, and with fallback on goes to the next model", async () => {
  const replies = {
    key: { status: 401, text: 'Incorrect API key' },
    cut: { text: 'Half an ans', cut: true },
    busy: { status: 429, text: 'Slow down' },
    down: { status: 503, text: 'Overloaded' },
    empty: {},
    long: { status: 400, text: "This model's maximum context length is 10 tokens" },
    thinking: { reasoning: 'Hmm.' },
    lost: { status: 404, text: 'No such route' },
    budget: { text: 'It says', finish: 'length' },
  }
  const helper = ({ provider, text }) =>
    provider === 'one' ? replies[text.split(' ').at(-1)] : { text: 'From the second.' }
  const models = [helperOn('one'), helperOn('two')]
  const dsh = await startInstalled({ models }, { files: { 'a.txt': 'Apples' }, helper })
  const askAll = async () =>
    (await dsh.turn(Object.keys(replies).map((prompt) => squeeze({ file: 'a.txt', prompt })))).map(messageOf)
  const noFallback = [
    errorOf('NO ANSWER', 'thinking'),
    errorOf('NO ANSWER', 'PI_AI_ERROR'),
    /squeeze: ANSWER INCOMPLETE/,
  ]

  const unavailable = ['AUTH', 'TRANSPORT', 'RATE_LIMIT', 'SERVER', 'EMPTY_RESPONSE'].map((code) =>
    errorOf('MODEL UNAVAILABLE', code),
  )
  expect(await askAll()).toEqual([...unavailable, errorOf('TOO BIG'), ...noFallback].map(matching))
  expect(dsh.helperRequests().filter(({ provider }) => provider === 'two')).toEqual([])

  await dsh.configure({ models, fallback: true })
  expect(await askAll()).toEqual(
    [...Array(6).fill(/^From the second\.\n\n.*model two .*\nFALLBACK: one /), ...noFallback].map(matching),
  )
})

test('in one turn, calls to one provider go in series while another provider overlaps', async () => {
  const otherWasAsked = Promise.withResolvers()
  const inFlight = { now: 0, most: 0 }
  async function helper({ provider }) {
    if (provider === 'two') otherWasAsked.resolve()
    else {
      inFlight.most = Math.max(inFlight.most, ++inFlight.now)
      await otherWasAsked.promise
      inFlight.now--
    }
    return { text: 'Done.' }
  }
  const dsh = await startInstalled(
    { models: [helperOn('one'), helperOn('two')] },
    { files: { 'a.txt': 'Apples' }, helper },
  )
  const results = await dsh.turn(['one', 'one', 'one', 'two'].map((model) => squeeze({ file: 'a.txt', model })))
  expect(results).toEqual(Array(4).fill(expect.stringContaining('squeeze: ok')))
  expect(inFlight.most).toBe(1)
})

test('an 8,192-token model gets a real output budget, whole or in parts', async () => {
  const lines = proseLines(40_000).with(300, 'The spare key is under the stone.')
  const helper = (request) => ({ text: repeating(/The spare key.*/g)(request) })
  const dsh = await startInstalled(
    { models: [helperOn('one', 'tiny')] },
    { files: { 'a.txt': lines.join('\n') }, helper },
  )
  const [whole, tooBig, inParts] = await dsh.turn(
    squeeze({ file: 'a.txt', lines: '205-315' }),
    squeeze({ file: 'a.txt' }),
    squeeze({ file: 'a.txt', split: true }),
  )
  expect(whole).toMatch(/^The spare key.*\n\nsqueeze: ok .* source 9,\d{3} chars/)
  expect(messageOf(tooBig)).toMatch(errorOf('TOO BIG', '5 parts'))
  expect(inParts).toMatch(/^The spare key.*\n\nsqueeze: ok .*\nPARTS: read 5 of 5/)
  for (const { body } of dsh.helperRequests())
    expect(body.max_completion_tokens ?? body.max_tokens).toBeGreaterThanOrEqual(1000)
})

test('with no settings the default model answers, also after a PDF that exhausts the converter', async () => {
  const dsh = await startInstalled(
    {},
    { files: { 'bomb.pdf': makePdfBomb(), 'folder/r.pdf': await makePdf(['Text']) } },
  )
  const results = await dsh.turn(
    ...['bomb.pdf', 'folder', 'none.txt', '~/workspace/folder/r.pdf'].map((file) => squeeze({ file })),
  )
  const expected = [
    errorOf('TOO BIG', 'memory|60 s'),
    /\nFILES: read 1 file/,
    errorOf('SOURCE PROBLEM', 'not exist'),
    /model default \(Chat\)/,
  ]
  expect(results.map(messageOf)).toEqual(expected.map(matching))
})

test('a squeeze 2.1.1 configuration loads unchanged, and a model that has gone is named', async () => {
  const settings = {
    models: [
      helperOn('one', 'reader', { reasoningEffort: '', whenToUse: 'Most things' }),
      helperOn('two', 'removed'),
      helperOn('main', 'chat', { reasoningEffort: 'high' }),
    ],
    ...{
      fallback: false,
      contextFillPercent: 62.5,
      outputTokens: 2000,
      callTimeoutSeconds: 3_000_000,
      fetchTimeoutSeconds: 5,
    },
    ...{ maxUrls: 50, maxAnswerChars: 500, minPageChars: 0, shortPages: 'refuse' },
  }
  const dsh = await startInstalled(settings, {
    files: { 'a.txt': 'Apples' },
    helper: () => ({ text: 'Long. '.repeat(100) }),
  })
  const results = await dsh.turn(['one', 'two', 'main'].map((model) => squeeze({ file: 'a.txt', model })))
  const expected = [
    /squeeze: ANSWER CUT/,
    errorOf('MODEL UNAVAILABLE', "no longer in DSH's list"),
    errorOf('MODEL UNAVAILABLE', 'thinking level'),
  ]
  expect(results.map(messageOf)).toEqual(expected.map(matching))
})

test('pages, find, links and mixed sources decide what the helper sees, and partial reads are named', async () => {
  const site = await startSite({ '/a/b': pageSaying('See <a href="../fares">the fares</a>.') })
  const files = {
    'r.pdf': await makePdf(['First leaf.', 'Second leaf.']),
    'a.txt': proseLines(100_000).with(300, 'The spare key is under the stone.').join('\n'),
    'fares.xlsx': makeXlsx({ Fares: [['North', 450]] }),
  }
  const helper = ({ text }) => ({
    text: 'The answer.',
    usage: text.includes('Dropped?') ? { prompt_tokens: 100, completion_tokens: 3 } : undefined,
  })
  const models = [helperOn('one', 'tiny'), helperOn('two')]
  const dsh = await startInstalled({ models, maxParts: 2 }, { files, helper })
  const [, , , dropped, ranked] = await dsh.turn(
    squeeze({ file: 'r.pdf', pages: 2 }),
    squeeze({ file: 'a.txt', find: 'SPARE KEY' }),
    squeeze({ url: `${site.origin}/a/b`, files: '["fares.xlsx"]', links: 'true' }),
    squeeze({ file: 'a.txt', model: 'TWO', prompt: 'Dropped?' }),
    squeeze({ file: 'a.txt', split: true, prompt: 'Where is the spare key?' }),
  )
  const [page, found, mixed, , ...parts] = dsh.helperRequests().map(({ text }) => text)
  expect(page).toContain('Second leaf.')
  expect(page).not.toContain('First leaf.')
  expect(found).toContain('under the stone')
  expect(mixed).toContain(`${site.origin}/fares`)
  expect(mixed).toContain('| North | 450 |')
  expect(dropped).toMatch(/squeeze: PARTIAL READ .*Context window/)
  expect(ranked).toMatch(/squeeze: PARTIAL READ .*\nPARTS: read 2 of \d+/)
  expect(parts.join('')).toContain('under the stone')

  await dsh.configure({ models, privateAddresses: 'refuse' })
  const [refused] = await dsh.turn(squeeze({ url: `${site.origin}/a/b` }))
  expect(messageOf(refused)).toMatch(errorOf('ACCESS DENIED'))
  expect(site.requests).toHaveLength(1)
})

test('answers from minified JSON and a CSV of thirty quoted columns', async () => {
  const row = (name) => Array.from({ length: 30 }, (_, column) => `"${name} ${column}"`).join(',')
  const files = {
    'a.json': JSON.stringify(Array.from({ length: 10 }, (_, id) => ({ id, name: `user${id}` }))),
    'a.csv': `${row('heading')}\n${row('cell')}`,
  }
  const dsh = await startInstalled({ models: [helperOn('one')] }, { files })
  for (const [index, result] of (await dsh.turn(...Object.keys(files).map((file) => squeeze({ file })))).entries()) {
    expect(result).toContain('squeeze: ok')
    expect(dsh.helperRequests()[index].text).toContain(Object.values(files)[index])
  }
  expect.assertions(4)
})

test('shows the row of a figure, recalculates, and catches a wrong sum', async () => {
  const files = { 'a.csv': 'Route,2025,2024\nNorth,1204,980\nSouth,3410,3655\n' }
  const helper = () => ({ text: 'North carried 1,204, up 22.9% from 980. Both carried 1,204 + 3,410 = 4,714.' })
  const dsh = await startInstalled({ models: [helperOn('one')] }, { files, helper })
  const [result] = await dsh.turn(squeeze({ file: 'a.csv' }))
  expect(result).toContain('line 2 (1,204 under "2025" in "North,1204,980"')
  expect(result).toMatch(
    /\nCALCULATED: 22\.9% = \(1,204 − 980\) ÷ 980\nCONTRADICTED: 4,714 is miscalculated: 1,204 \+ 3,410 = 4,614$/,
  )
})

test('follows a refresh to a shell, and reads the data that it carries', async () => {
  const html = (markup) => respond(200, { 'content-type': 'text/html' }, markup)
  const data = JSON.stringify({ props: { fare: '1,250 crowns', terms: 'Valid on the day of issue. '.repeat(15) } })
  const site = await startSite({
    '/': html('<meta http-equiv="refresh" content="0;url=/app">'),
    '/app': html(`<div id="__next"></div><script id="__NEXT_DATA__" type="application/json">${data}</script>`),
  })
  const dsh = await startInstalled(
    { models: [helperOn('one', 'thinker')] },
    { helper: () => ({ text: 'The fare is 1,250 crowns.' }) },
  )
  const [result] = await dsh.turn(squeeze({ url: site.origin }))
  expect(result).toMatch(/\nCHECKED: 1 of 1 .*\nWARNING: .*the data in its scripts was read/)
})

test('answers from a scan and a screenshot', async () => {
  const png = await makeScreenshot(['The winter fare is 1,250 crowns for each passenger.'])
  const files = { 'shot.png': png, 'scan.pdf': await drawPdf((each) => addPicturePage(each, png)) }
  const dsh = await startInstalled(
    { models: [helperOn('one')] },
    { files, helper: () => ({ text: 'The fare is 1,250 crowns.' }) },
  )
  const results = await dsh.turn(squeeze({ file: 'scan.pdf' }), squeeze({ file: 'shot.png' }))
  expect(results).toEqual(Array(2).fill(matching(/squeeze: ok .*\nOCR: read page 1,.*\nCHECKED: 1 of 1/)))
})
