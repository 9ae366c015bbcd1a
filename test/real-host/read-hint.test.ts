import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { startInstalled } from '../support/fixtures.ts'
import { makeDocx } from '../support/make-office.ts'
import { addTextPage, drawPdf } from '../support/make-pdf.ts'
import { helperOn } from '../support/real-host.ts'

const read = (path) => ['read', { file_path: path }]
const DENY_SQUEEZE = `export function apply(ctx) {
  ctx.on('agent/created', (event) => void (event.agent ?? event).ctx.tools.restrict({ deny: ['squeeze'] }))
}`

test("adds one line to read's refusal of a document, for an agent that has squeeze", async () => {
  const pdf = await drawPdf((each) => addTextPage(each, 'The fare is 12 crowns.'))
  const files = { 'r.pdf': pdf, '报告.DOCX': makeDocx(['Fares']), 'a.bin': pdf, 'text.pdf': 'Only text.' }
  const settings = { models: [helperOn('one')] }
  const dsh = await startInstalled(settings, { files })
  const readAll = () => dsh.turn([...Object.keys(files), 'missing.pdf'].map(read))
  const hinted = await readAll()

  const plugin = join(dsh.host.home, 'deny.mjs')
  await writeFile(plugin, DENY_SQUEEZE)
  await dsh.configure(settings, [{ insert: [{ id: 'deny', name: pathToFileURL(plugin).href }] }])
  const plain = await readAll()
  expect(dsh.agentRequests()[0].body.tools.map((tool) => tool.function.name)).not.toContain('squeeze')

  expect(plain.map((result) => result.startsWith('Error: '))).toEqual([true, true, true, false, true])
  const hint = expect.stringMatching(/^\nThe squeeze tool reads .*$/)
  expect(hinted.map((result, index) => result.replace(plain[index], ''))).toEqual([hint, hint, '', '', ''])
})

test('in code mode, the hint follows the program once, though the program catches the errors', async () => {
  const files = { 'r.pdf': await drawPdf((each) => addTextPage(each, 'The fare is 12 crowns.')) }
  const dsh = await startInstalled({ models: [helperOn('one')] }, { files })
  dsh.host.environment.DSH_TOOLS_MODE = 'code'
  const code = "for (const n of [1, 2]) await tools.read({ file_path: 'r.pdf' }).catch(() => {}); return 'caught'"
  const [result] = await dsh.turn(['run_code', { code, description: 'Read a file' }])
  expect(result).toContain('caught')
  const hints = dsh.agentRequests().map(({ body }) => JSON.stringify(body).split('The squeeze tool reads').length - 1)
  expect(hints).toEqual([0, 1])
})
