import { expect, test } from 'vitest'
import { startPlugin } from '../support/fixtures.ts'

const html = `<main><h1>Ferries</h1><p>${'Boats leave hourly. '.repeat(100)}</p></main><footer>Telephone 555 0142</footer>`

test('a footer is read only by a call that looks for something in it', async () => {
  const host = await startPlugin({ config: { exactReads: true }, files: { 'a.html': html } })
  for (const [args, isSent] of [
    [{}, false],
    [{ search: ['boats'] }, false],
    [{ find: 'telephone' }, true],
    [{ search: ['telephone'] }, true],
  ]) {
    await host.squeeze({ file: 'a.html', ...args })
    expect(host.requests.at(-1).text.includes('555 0142')).toBe(isSent)
  }
  expect(await host.call('squeeze_read', { file: 'a.html', find: '0142' })).toMatch(/FOUND: 1 .*Telephone 555 0142/s)
})
