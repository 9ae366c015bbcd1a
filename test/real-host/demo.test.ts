import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { launchBrowser, WebApp } from '../../scripts/dsh/browser.ts'
import { ROOT } from '../../scripts/pack.ts'

function startDemo(folder, ...args) {
  const env = { ...process.env, DEEPSEEK_API_KEY: '', INIT_CWD: folder }
  const child = spawn(process.execPath, [join(ROOT, 'scripts/demo/main.ts'), ...args], { env })
  const exited = once(child, 'exit')
  const stop = () => {
    child.kill()
    return exited
  }
  onTestFinished(stop)
  let printed = ''
  return new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (chunk) => {
        printed += chunk
        if (printed.includes('Ctrl+C')) resolve({ printed, stop })
      })
    }
    exited.then(() => reject(new Error(printed)))
  })
}

test('the web demo reads the file that was named, or says why not and how to bring one', {
  timeout: 240_000,
}, async () => {
  const folder = await mkdtemp(join(tmpdir(), 'my papers-'))
  onTestFinished(() => rm(folder, { recursive: true }))
  await writeFile(join(folder, '季度报告 (1).txt'), '本季度的利润是四十二万元。')
  await writeFile(join(folder, 'boat.yaml'), 'hull: larch')
  const { printed, stop } = await startDemo(folder, '--web', '--no-open', '季度报告 (1).txt', '利润是多少？')
  const [address, suggestion, workspace] = [/is at (.+)/, /and send: (.+)/, /copy of it in (.+)/].map(
    (line) => line.exec(printed)[1],
  )
  const browser = await launchBrowser()
  onTestFinished(() => browser.close())
  const app = new WebApp(await browser.newPage({ locale: 'en-US' }))
  await app.page.goto(address)
  await app.passFirstRun()

  /** Gives what the chat shows from the agent's opening words on, which leaves out the card above them. */
  async function replyTo(message, opening) {
    await app.send(message)
    await app.page.getByText(opening).waitFor()
    const chat = await app.page.locator('body').innerText()
    return chat.slice(chat.indexOf(opening))
  }

  expect(await replyTo(suggestion, 'I asked squeeze to read 季度报告 (1).txt.')).toContain('四十二万元')
  const outside = join(folder, 'boat.yaml')
  expect(await replyTo(`Which hull is in ${outside}?`, `I asked squeeze to read ${outside}.`)).toContain('hull: larch')
  expect(await replyTo('fuel(1).csv：diesel是多少', 'I found no file or folder called fuel(1).csv.')).toContain(
    workspace,
  )
  await writeFile(join(workspace, 'fuel(1).csv'), 'diesel,310 litres')
  expect(await replyTo('请看fuel(1).csv里的diesel', 'I asked squeeze to read fuel(1).csv.')).toContain('310 litres')
  expect(await replyTo('Why was the Heron withdrawn?', 'I found no file, folder or address')).toContain(workspace)

  await stop()
  expect([workspace, join(folder, '季度报告 (1).txt')].map(existsSync)).toEqual([false, true])
})

test("the demo adds up a workbook with sql and by the helper's query, without its closing total", {
  timeout: 240_000,
}, async () => {
  const args = [join(ROOT, 'scripts/demo/main.ts'), '--workbook', '--rows', '3000']
  const env = { ...process.env, DEEPSEEK_API_KEY: '' }
  const { stdout } = await promisify(execFile)(process.execPath, args, { env })
  const [, withSql, byHelper, truth] = stdout.split(
    /^(?:1\. With sql|2\. With the question|The true total).*?(?:: |$)/m,
  )
  for (const result of [withSql, byHelper]) {
    expect(result).toMatch(/^squeeze: ok/m)
    expect(result).toMatch(/^QUERY: .*sum\(.*3,000 rows.*total/im)
    expect(result).toContain(`| ${Number(truth)} |`)
    expect(result).not.toMatch(/^(?:UNVERIFIED|CONTRADICTED):/m)
  }
})

test('the demo makes a table of a folder of invoices, with a gap where one states nothing', async () => {
  const args = [join(ROOT, 'scripts/demo/main.ts'), '--invoices']
  const { stdout } = await promisify(execFile)(process.execPath, args, {
    env: { ...process.env, DEEPSEEK_API_KEY: '' },
  })
  expect(stdout).toContain('fuel.pdf | Quay Fuels | £4,310.00 | 30 April 2025 |')
  expect(stdout).toContain('paint.html | Åland Paint | £862.40 | 12 May 2025 |')
  expect(stdout).toContain('winch.eml | 港湾机械 | £12,950.00 | — |')
  expect(stdout).toMatch(/^squeeze: ok/m)
})
