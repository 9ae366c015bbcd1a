import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { expect, test } from 'vitest'
import { startPlugin } from '../support/fixtures.ts'
import { proseLines } from '../support/material.ts'
import { pageRoutes } from '../support/page-routes.ts'

const ROUTE = { provider: 'quick', model: 'quick-1' }
const tokensOf = ({ system = '', text }) => countTokens(system + text) + 12

const cutting = (window, kept) => (request) => {
  const tokens = tokensOf(request)
  return { text: 'OK', usage: { inputTokens: tokens > window ? kept : tokens } }
}
const halving = (window) => cutting(window, Math.floor(window / 2) + 2)

async function startWith(reply, hostWindow = 262_144) {
  const { connection, askPage } = pageRoutes()
  const files = { 'a.txt': proseLines(40_000).join('\n') }
  const host = await startPlugin({ files, reply, windows: { quick: { window: hostWindow } }, services: { connection } })
  return {
    host,
    measure: () => askPage('measure', ROUTE),
    limit: () => askPage('limit', { ...ROUTE, contextFillPercent: 80 }),
  }
}

test.each([2048, 4096, 5500, 8192, 10_000, 16_384, 32_768, 40_960, 65_536, 131_072])(
  'measures a window of %i on a server that keeps half of it, and on one that keeps all',
  async (window) => {
    for (const reply of [halving(window), cutting(window, window)]) {
      const { measure, limit } = await startWith(reply)
      expect(await measure()).toEqual({ tokens: window, isExact: true })
      expect(await limit()).toMatchObject({ window, guessed: false })
    }
  },
)

test('does not call half a window exact when the request that would tell has failed, and measures afresh', async () => {
  let hasCut = false
  const isTelling = (request) => hasCut && tokensOf(request) > 16_400 && tokensOf(request) < 32_768
  const { host, measure } = await startWith((request) => {
    hasCut ||= tokensOf(request) > 32_768
    return isTelling(request) ? { failure: { code: 'SERVER', message: '503 Busy' } } : halving(32_768)(request)
  })
  const { tokens, isExact } = await measure()
  expect([tokens > 19_000, isExact]).toEqual([true, false])
  host.reply = halving(32_768)
  expect(await measure()).toEqual({ tokens: 32_768, isExact: true })
})

test.each([
  [32_768, { window: 32_768, guessed: false }],
  [200_000, { window: 262_144, guessed: true }],
])('a measurement replaces a smaller learnt window once the server takes %i', async (window, shown) => {
  const { host, measure, limit } = await startWith(halving(4096))
  expect((await host.squeeze({ file: 'a.txt' })).status).toMatch(/^squeeze: PARTIAL READ/)
  expect((await limit()).window).toBe(4096)
  host.reply = halving(window)
  await measure()
  expect(await limit()).toMatchObject(shown)
  expect((await host.squeeze({ file: 'a.txt' })).status).toMatch(/^squeeze: ok/)
})

test('a measurement that ends below a learnt window leaves it', async () => {
  const { host, measure, limit } = await startWith(halving(32_768))
  await measure()
  host.reply = (request) =>
    tokensOf(request) > 10_000 ? { failure: { code: 'SERVER', message: '503 Busy' } } : halving(32_768)(request)
  expect(await measure()).toMatchObject({ isExact: false, stoppedBy: { reason: 'server-error' } })
  expect((await limit()).window).toBe(32_768)
})
