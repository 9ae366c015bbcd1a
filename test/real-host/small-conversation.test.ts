import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { filesHolding } from '../support/disk.ts'
import { startInstalled } from '../support/fixtures.ts'
import { makeDocx } from '../support/make-office.ts'
import { logLines, proseLines } from '../support/material.ts'
import { bash, helperOn, squeeze } from '../support/real-host.ts'

const models = [helperOn('one')]
const logOf = (chars, failure) => `${logLines(chars).with(200, `ERROR ${failure} 汉😀`).join('\n')}\n`
const files = {
  'mid.log': logOf(30_000, 'middling'),
  'long.log': logOf(60_000, 'lengthy'),
  'huge.log': logOf(400_000, 'early'),
  'report.md': `# Report\n${proseLines(20_000)
    .map((line, index) => `## Part ${index}\n${line}\n`)
    .join('')}`,
  'a.docx': makeDocx(proseLines(50_000)),
  ...Object.fromEntries(
    Array.from({ length: 20 }, (_, index) => [
      `src/f${index}.txt`,
      proseLines(2000, index)
        .map((line) => `needle ${line}\n`)
        .join(''),
    ]),
  ),
}
const pathIn = (receipt) => receipt.split('\n')[1]
const toolsOffered = (dsh) =>
  dsh
    .agentRequests()[0]
    .body.tools.map((tool) => tool.function.name)
    .filter((name) => name.startsWith('squeeze'))

test('with both switches off, there is one tool and output is neither trimmed nor stored', async () => {
  const dsh = await startInstalled({ models }, { files })
  expect(await dsh.turn(bash('cat mid.log'))).toEqual([files['mid.log']])
  expect(toolsOffered(dsh)).toEqual(['squeeze'])
  expect(await filesHolding(join(dsh.host.home, '.tmp'), 'middling')).toEqual([])
})

test("trims below and above the host's own limit, saving once what read and squeeze then reach", async () => {
  const dsh = await startInstalled({ models, trimToolOutput: true }, { files })
  const [mid, long, read, asked] = await dsh.turn(
    bash('cat mid.log'),
    bash('cat long.log'),
    (results) => ['read', { file_path: pathIn(results[0]) }],
    (results) => squeeze({ file: pathIn(results[1]), find: 'lengthy' }),
  )
  for (const [receipt, name, failure] of [
    [mid, 'mid.log', 'middling'],
    [long, 'long.log', 'lengthy'],
  ]) {
    expect(receipt.length).toBeLessThan(4000)
    expect(receipt).toContain(`201: ERROR ${failure}`)
    expect(await filesHolding(join(dsh.host.home, '.tmp'), failure)).toEqual([pathIn(receipt)])
    expect(await readFile(pathIn(receipt), 'utf8')).toBe(files[name])
  }
  expect(read).toContain('201: ERROR middling')
  expect(read.length).toBeGreaterThan(30_000)
  expect(asked).toContain('squeeze: ok')
  expect(dsh.helperRequests()[0].text).toContain('ERROR lengthy 汉😀')
})

test('a receipt ends with the exit code, and points to the full log of output that the shell had cut', async () => {
  const dsh = await startInstalled({ models, trimToolOutput: true }, { files })
  const [page, cut] = await dsh.turn(bash('cat report.md; exit 3'), bash('cat huge.log; cat mid.log >&2; exit 4'))
  expect(page).toMatch(/^\[squeeze trimmed.*All of it[\s\S]*headings, by line[\s\S]*\n\[exit code: 3\]$/)
  expect(cut).toMatch(/^\[squeeze trimmed.*had already cut/)
  const [, fullLog] = /full output: (.+)\]\n\[exit code: 4\]$/.exec(cut)
  expect((await readFile(fullLog, 'utf8')) === files['huge.log']).toBe(true)
})

test('folds a search by file, and the matches past its cap are still saved', async () => {
  const dsh = await startInstalled({ models, trimToolOutput: true }, { files })
  const [receipt] = await dsh.turn(['grep', { pattern: 'needle', path: 'src' }])
  expect(receipt).toMatch(/250 matches in \d+ files, folded by file/)
  const [, everyMatch] = /Full grep result stored at: (\S+?)\.?\s/.exec(receipt)
  expect((await readFile(everyMatch, 'utf8')).match(/needle/g).length).toBeGreaterThan(400)
})

test('in code mode, a program gets whole results and the value {answer, status, report}', async () => {
  const dsh = await startInstalled({ models, trimToolOutput: true }, { files })
  dsh.host.environment.DSH_TOOLS_MODE = 'code'
  const code = `const ran = await tools.bash({ command: 'cat mid.log', description: 'Show the log' })
    return [JSON.stringify(ran).length > 30000, Object.keys(await tools.squeeze({ file: 'mid.log', prompt: 'Why?' }))].join()`
  expect(await dsh.turn(['run_code', { code, description: 'Try the tools' }])).toEqual([
    expect.stringContaining('true,answer,status,report'),
  ])
  expect(await filesHolding(join(dsh.host.home, '.tmp'), 'middling')).toEqual([])
})

test('squeeze_read pages through a Word file untrimmed, with no model', async () => {
  const dsh = await startInstalled({ models, exactReads: true, trimToolOutput: true }, { files })
  const pages = await dsh.turn(['squeeze_read', { file: 'a.docx' }], ([first]) => [
    'squeeze_read',
    JSON.parse(/\{.*\}$/.exec(first)),
  ])
  expect(toolsOffered(dsh)).toEqual(['squeeze', 'squeeze_read'])
  expect(pages.join('\n').match(/(?<=^\d+: ).+/gm)).toEqual(proseLines(50_000))
  expect(dsh.helperRequests()).toEqual([])
})
