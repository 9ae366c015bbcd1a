import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startInstalled } from '../support/fixtures.ts'
import { helperOn, squeeze } from '../support/real-host.ts'

const files = { 'plans.txt': 'Apples are red. '.repeat(100) }
const ask = squeeze({ file: 'plans.txt' })
const [ONE, TWO] = [helperOn('one'), helperOn('two')]

test('with a bad value stored, the material goes to a listed model or to none', async () => {
  const dsh = await startInstalled({}, { files })
  const path = join(dsh.host.dshHome, 'settings.yaml')
  const yamlOf = (section) => JSON.stringify({ 'dsh-squeeze': section })
  const asked = () => dsh.helperRequests().map(({ body }) => body.model)

  await writeFile(path, yamlOf([ONE]))
  expect(await dsh.turn(ask)).toEqual([expect.stringMatching(/cannot be read.*settings\.yaml/s)])
  expect(asked()).toEqual([])
  expect(await readFile(path, 'utf8')).toBe(yamlOf([ONE]))

  // DSH reads the file a moment after it changes, and a command lets that moment pass.
  const storeLive = (section) => async () => {
    await writeFile(path, yamlOf(section))
    return ['bash', { command: 'sleep 2', description: 'Wait' }]
  }
  await dsh.configure({ outputTokens: 'lots' })
  await writeFile(path, yamlOf({ models: [ONE], maxUrls: 0 }))
  const edits = [{ models: [{ ...ONE, contextWindow: 5 }, TWO] }, { models: [ONE] }, 'off']
  const results = await dsh.turn(ask, ...edits.flatMap((section) => [storeLive(section), ask]))
  expect(results.filter((_, index) => index % 2 === 0)).toEqual([
    expect.stringContaining('squeeze: ok'),
    expect.stringMatching(/helper model 1 in the setting `models` has a `contextWindow`.*Ask the user/s),
    expect.stringContaining('squeeze: ok'),
    expect.stringContaining('cannot be read'),
  ])
  expect(asked()).toEqual(['reader', 'reader'])
})

test('a settings file that is no YAML stops DSH, before anything is sent', async () => {
  const dsh = await startInstalled({}, { files })
  await writeFile(join(dsh.host.dshHome, 'settings.yaml'), 'dsh-squeeze:\n  models: [{ nickname: one\n')
  await expect(dsh.turn(ask)).rejects.toThrow('settings.yaml')
  expect(dsh.helperRequests()).toEqual([])
})
