import { symlink } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { errorOf, startInstalled } from '../support/fixtures.ts'
import { MODEL, SERVERS, startLocalServers, WINDOW } from '../support/local-servers.ts'
import { writeZip } from '../support/make-archive.ts'
import { drawPdf } from '../support/make-pdf.ts'
import { addPicturePage, makeScreenshot } from '../support/make-scan.ts'
import { proseLines } from '../support/material.ts'
import { helperOn, squeeze } from '../support/real-host.ts'

const prose = (windows) =>
  proseLines(windows * WINDOW * 4.5)
    .with(5, 'The spare key is under the stone.')
    .join('\n')
const files = {
  'half.txt': prose(0.5),
  'over.txt': prose(1.1),
  'triple.txt': prose(3),
  'chinese.txt': '备用钥匙在石头下面，渡轮星期一停航。\n'.repeat(80),
}
const messageOf = (result) => result.replace(/^Error: /, '')

/** No window is given, to DSH or to squeeze. */
async function startWith(models, workspace = files, answerTo = undefined) {
  const servers = await startLocalServers(answerTo)
  onTestFinished(() => servers.close())
  const dsh = await startInstalled({}, { files: workspace })
  const providers = Object.keys(SERVERS).map((name) => [
    name.toLowerCase(),
    { baseURL: `${servers.origin}/${name}/v1`, models: [{ id: MODEL }, { id: 'misspelt' }] },
  ])
  const choose = (chosen) => dsh.configure({ models: chosen }, undefined, Object.fromEntries(providers))
  await choose(models)
  return { dsh, choose, reads: () => servers.requests.splice(0).filter(({ isProbe }) => !isProbe) }
}

test.each(['ollama', 'llamacpp'])('learns the window of %s, and accuses it only when it is passed', async (name) => {
  const { dsh, reads } = await startWith([helperOn(name, MODEL)])
  const results = await dsh.turn(
    ...['half.txt', 'half.txt', 'chinese.txt', 'over.txt', 'over.txt'].map((file) => squeeze({ file })),
  )
  expect(results.slice(0, 3)).toEqual(Array(3).fill(expect.stringContaining('\nsqueeze: ok')))
  expect(results[3]).toMatch(/TOO BIG|PARTIAL READ/)
  expect(messageOf(results[4])).toMatch(errorOf('TOO BIG', String.raw`\(2,\d{3} tokens`))
  expect(reads()).toHaveLength(4)
  expect(dsh.agentRequests().at(-1).raw).toMatch(/: up to about \d,\d00 characters/)

  for (const args of [{ search: ['spare key'] }, { split: true }]) {
    const [result] = await dsh.turn(squeeze({ file: 'triple.txt', ...args }))
    expect(result).toMatch(/^Under the stone\.[\s\S]*\nPARTS: /)
    const [first, ...later] = reads().map(({ tokens }) => tokens < WINDOW)
    expect([first, new Set(later)]).toEqual([false, new Set([true])])
  }
})

test('names a model that the server does not have, and gives no answer that broke off', async () => {
  const models = [helperOn('ollama', 'misspelt'), helperOn('killed', MODEL), helperOn('shutdown', MODEL)]
  const { dsh } = await startWith(models)
  const results = await dsh.turn(models.map(({ nickname }) => squeeze({ file: 'half.txt', model: nickname })))
  const [unknown, ...brokenOff] = results.map(messageOf)
  expect(unknown).toMatch(errorOf('MODEL UNAVAILABLE', "'misspelt' not found"))
  expect(brokenOff).toEqual(Array(2).fill(expect.stringMatching(errorOf('MODEL UNAVAILABLE', 'no complete reply'))))
})

test('answers from a folder with a scan, an archive and a looping link, whatever the server', async () => {
  const facts = ['The spare key is under the stone', 'The spare key opens the boathouse']
  const scan = await makeScreenshot([facts[0]])
  const folder = {
    'papers/scan.pdf': await drawPdf((pdf) => addPicturePage(pdf, scan)),
    'papers/old.zip': await writeZip([['note.txt', facts[1]]]),
    'papers/diary.txt': proseLines(3 * WINDOW * 4.5).join('\n'),
  }
  const echo = (text) => facts.filter((fact) => text.includes(fact)).join('. ')
  const { dsh, choose, reads } = await startWith([], folder, echo)
  await symlink('me', join(dsh.host.workspace, 'papers/me'))
  const ask = (model) => squeeze({ file: 'papers', search: ['spare key'], model })

  // The settings hold three helpers at most, so the servers take turns.
  for (const names of [
    ['ollama', 'currentollama', 'llamacpp'],
    ['vllm', 'dashscope', 'groq'],
    ['openai', 'gemini', 'filtering'],
  ]) {
    await choose(names.map((name) => helperOn(name, MODEL)))
    const calls = names.map(ask)
    const startAgain = () => {
      reads()
      return calls[0]
    }
    const results = await dsh.turn(...calls, startAgain, ...calls.slice(1))
    expect(results).toHaveLength(6)
    for (const [index, name] of [...names, ...names].entries()) {
      const result = messageOf(results[index])
      if (name === 'filtering') expect(result).toMatch(errorOf('NO ANSWER', 'filter.*Another question will not help'))
      else
        expect(result).toMatch(
          new RegExp(`^${facts.join('. ')}\\n\\nsqueeze: (?!.*server read only).*\\| model ${name} `),
        )
    }
    // After what the first calls learnt, each takes one request, which is not refused.
    expect(reads().map(({ name, status }) => [name.toLowerCase(), status])).toEqual(
      names.map((name) => [name, undefined]),
    )
  }
})
