import { setTimeout as sleep } from 'node:timers/promises'
import { loadPlugin, model } from '../test/support/plugin-host.ts'
import { reportRatio, reportShare } from './report.ts'

const DOCUMENTS = 50
const PARALLEL = 8
const HELPER_MS = 1000

export async function run({ packed }) {
  const numbers = Array.from({ length: DOCUMENTS }, (_, index) => 4100 + index)
  const invoice = (number) => `Invoice INV-${number}\nFrom: Harbour Supplies\nTotal: $${number}.50\n`
  const files = Object.fromEntries(numbers.map((number) => [`invoices/${number}.txt`, invoice(number)]))
  const reply = async ({ text }) => {
    await sleep(HELPER_MS)
    return `vendor: Harbour Supplies\ntotal: ${/Total: (\S+)/.exec(text)[1]}`
  }
  const config = { models: [model('quick', { parallel: PARALLEL })] }
  const host = await loadPlugin(packed.folder, { files, reply, config })
  const started = performance.now()
  const result = JSON.stringify(await host.squeeze({ file: 'invoices', fields: ['vendor', 'total'] }))
  const ms = performance.now() - started
  await host.unload()
  const isRight = (number) => result.includes(`${number}.txt | Harbour Supplies | $${number}.50 |`)
  reportShare('rows with their own values', numbers.filter(isRight).length, DOCUMENTS, 1)
  const idealMs = Math.ceil(DOCUMENTS / PARALLEL) * HELPER_MS
  reportRatio(`${DOCUMENTS} documents, ${PARALLEL} at a time, against the helper's time alone`, [ms, idealMs], 1.3)
}
