import { expect, test } from 'vitest'
import { startPlugin } from '../support/fixtures.ts'
import { proseLines } from '../support/material.ts'
import { model } from '../support/plugin-host.ts'

const schemaOf = (host) => {
  const { name, description, parameters } = host.tools.get('squeeze')
  return JSON.stringify({ type: 'function', function: { name, description, parameters } })
}

test('adds one tool whose schema stays under 2,000 characters and the same, and starts no process', async () => {
  const models = [model('a-nickname-of-twenty', { whenToUse: 'A very long note. '.repeat(200) })]
  const host = await startPlugin({ config: { models }, files: { 'a.txt': 'Text.' } })
  const before = schemaOf(host)
  expect([...host.tools.keys()]).toEqual(['squeeze'])
  expect(host.workers).toEqual([])
  expect(before.length).toBeLessThan(2000)
  expect(before).toMatch(/fallback off.*a-nickname-of-twenty: up to about 307,000 characters\. A very long note/)
  await host.squeeze({ file: 'a.txt' })
  expect(schemaOf(host)).toBe(before)
  expect(host.tools.get('squeeze').timeoutMs).toBeUndefined()
})

test('offers model only with two or more, and split only with more than one part', async () => {
  const host = await startPlugin()
  const properties = () => host.tools.get('squeeze').parameters.properties
  expect(properties()).not.toHaveProperty('model')
  expect(properties()).toHaveProperty('split')
  await host.configure({ models: [model('quick'), model('deep')], maxParts: 1, fallback: true })
  expect(properties().model.enum).toEqual(['quick', 'deep'])
  expect(properties()).not.toHaveProperty('split')
  await expect.poll(() => schemaOf(host)).toMatch(/fallback on.*- deep: up to about/)
})

test.each([8192, 16_384, 32_000, 128_000])('prose of the stated size fits a window of %i tokens', async (window) => {
  const host = await startPlugin({ windows: { quick: { window } } })
  const limit = Number(/about ([\d,]+) characters/.exec(schemaOf(host))[1].replaceAll(',', ''))
  host.files['a.txt'] = proseLines(limit).join('\n').slice(0, limit)
  expect((await host.squeeze({ file: 'a.txt' })).status).toMatch(/^squeeze: ok/)
  const [{ system, text, maxTokens }] = host.requests
  expect(maxTokens).toBeGreaterThanOrEqual(1000)
  expect(window - (system.length + text.length) / 3.5 - 4096).toBeGreaterThanOrEqual(maxTokens)
})
