import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { rowsOf } from '../../src/documents/cells.ts'
import { packDocument, unpackDocument, unpackText } from '../../src/documents/document.ts'
import { KnownWindows } from '../../src/models/known-windows.ts'
import { ModelFailure } from '../../src/models/models.ts'
import { ProviderQueues } from '../../src/models/provider-queues.ts'
import { documentsOf, readByFields } from '../../src/reading/fields/read-by-fields.ts'
import { readReply } from '../../src/reading/fields/read-reply.ts'
import { readingJobs } from '../../src/reading/jobs.ts'
import { datasetsOf } from '../../src/tables/datasets.ts'
import { convert, sourceOf } from '../support/convert.ts'

const workers = { run: async (name, input) => readingJobs[name](input) }
const model = (nickname, extras) => ({ nickname, provider: nickname, model: nickname, ...extras })
const invoice = (number) => `Invoice\nFrom: Harbour Supplies\nTotal: $${number}.50\n`
const copyTotal = (text) => `vendor: Harbour Supplies\ntotal: ${/Total: (\S+)/.exec(text)[1]}`

function read(texts, reply, { windows = {}, ...call } = {}) {
  const models = {
    factsOf: async ({ nickname }) => ({ name: nickname, contextWindow: windows[nickname] ?? 8192 }),
    async complete({ nickname }, { text }) {
      const written = await reply(text, nickname)
      return { inputTokens: 0, outputTokens: 0, ...(typeof written === 'string' ? { text: written } : written) }
    },
  }
  return readByFields({
    sources: texts.map((text, index) => ({ ...sourceOf(text), label: `${index}.txt` })),
    fields: ['vendor', 'total'],
    question: { text: 'List them.', notices: [], maxAnswerChars: 4000 },
    candidates: [model('quick')],
    queues: new ProviderQueues(models, new KnownWindows(), () => {}),
    settings: {
      checkAnswers: true,
      callTimeoutSeconds: 30,
      maxParts: 1,
      maxAnswerChars: 4000,
      contextFillPercent: 80,
      outputTokens: 2000,
    },
    signal: new AbortController().signal,
    onProgress() {},
    workers,
    ...call,
  })
}

const bodyOf = ({ table }) => unpackText(table.utf8).trim().split('\n').slice(2)

describe('a reply', () => {
  const fields = ['Vendor name', 'total']
  test.each([
    'Vendor name: Acme\ntotal: 1,200.50',
    'Here are the fields:\n\n- **Vendor Name:** Acme\n- **TOTAL**: **1,200.50**\n\nI hope this helps!',
    '1. vendor_name：Acme\n2. Total (USD)： 1,200.50\nNote: tax is included',
    'Sure:\n```json\n{"vendorName": "Acme", "total": "1,200.50"}\n```',
    '{"result": [{"Vendor name": ["Acme"], "total": "1,200.50"}]}',
    '{\n"Vendor name": "Acme",\n"total": "1,200.50",\n}',
    '| Vendor name | Total |\n|---|---|\n| Acme | 1,200.50 |',
    '| Field | Value |\n|:--|--|\n| Vendor name | Acme |\n| total | 1,200.50 |',
    '## Vendor name\nAcme\n\n**Total**\n\n1,200.50',
  ])('is read from %j', (reply) => expect(readReply(reply, fields)).toEqual([['Acme'], ['1,200.50']]))

  test.each([
    'CVEs:\n- CVE-1\n- CVE-2\ndate: 10:30',
    '- CVEs:\n  - CVE-1\n  - CVE-2\n- date: 10:30',
    'cves: CVE-1,\nCVE-2\ndate: 10:30',
    '{"CVEs": ["CVE-1", "CVE-2"], "date": "10:30"}',
  ])('keeps the whole list in %j', (reply) =>
    expect(readReply(reply, ['CVEs', 'date'])).toEqual([['CVE-1', 'CVE-2'], ['10:30']]),
  )

  test.each(['not stated', 'N/A', 'None.', '未提及', '—', '', '*Not mentioned in the document*', 'не указано'])(
    'has no value in %j',
    (value) => expect(readReply(`Vendor name: ${value}\ntotal: 0`, fields)).toEqual([[], ['0']]),
  )

  test('keeps digits as written, near names apart, and values that only resemble none', () => {
    expect(readReply('{"id": 12345678901234567890, "sum": 1.50}', ['id', 'sum'])).toEqual([
      ['12345678901234567890'],
      ['1.50'],
    ])
    expect(readReply('Tax %: 19\nTax: 38', ['tax', 'tax %'])).toEqual([['38'], ['19']])
    expect(readReply('Vendor name: None Such Ltd\ntotal: -5', fields)).toEqual([['None Such Ltd'], ['-5']])
  })

  test.each(['I cannot help with that.', 'Supplier: Acme\ntotal: 5', 'Vendor name:\ntotal:', ''])(
    'fits no form in %j',
    (reply) => expect(readReply(reply, fields)).toBeUndefined(),
  )
})

describe('reading by fields', () => {
  test('keeps the order, reads several at once, and counts them', async () => {
    const counts = []
    let [running, most] = [0, 0]
    const reply = async (text) => {
      most = Math.max(most, ++running)
      await sleep(text.includes('$100.') ? 60 : 10)
      running--
      return copyTotal(text)
    }
    const numbers = Array.from({ length: 20 }, (_, index) => 100 + index)
    const reading = await read(numbers.map(invoice), reply, {
      candidates: [model('quick', { parallel: 4 })],
      onProgress: ({ stage, done }) => stage === 'documents' && counts.push(done),
    })
    expect(bodyOf(reading)).toEqual(
      numbers.map((number, index) => `| ${index}.txt | Harbour Supplies | $${number}.50 |`),
    )
    expect([most, counts]).toEqual([4, [...Array(21).keys()]])
    expect(reading.rows[7].claims.map(({ field, verdict, evidence }) => [field, verdict, evidence.source])).toEqual([
      [0, 'found', 7],
      [1, 'found', 7],
    ])
  })

  test("doubts another document's values", async () => {
    const { rows } = await read([invoice(731), 'Invoice from Quay Traders. Thank you.'], () => copyTotal(invoice(731)))
    expect(rows.map(({ claims }) => claims.map(({ verdict }) => verdict))).toEqual([
      ['found', 'found'],
      ['missing', 'missing'],
    ])
  })

  test.each([
    ['paid', 'Yes', []],
    ['summary', 'A bill for rope', []],
    ['currency', 'EUR', []],
    ['currency', 'GBP', ['GBP']],
    ['buyer', 'Mara Lindqvist', []],
    ['buyer', 'Mara Olsen', ['Mara Olsen']],
    ['goods', 'rope, tar, anchors', ['anchors']],
    ['date', 'March 3, 2024', []],
    ['address', '12 Baker Street', ['12', '12 Baker Street']],
    ['address', '12 Quay Road', []],
    ['invoice no', 'INV-9999', ['INV-9999']],
    ['卖方', '海港物资公司', []],
    ['卖方', '长江贸易公司', ['长江贸易公司']],
  ])('in %s: %s, doubts %j', async (field, value, doubted) => {
    const text = 'INV-4100 of 2024-03-03\nTo: Lindqvist, Mara\n12 Quay Road\nRope and tar: €40\n卖方：海港物资公司\n'
    const { rows } = await read([text], () => `${field}: ${value}`, { fields: [field] })
    expect(rows[0].claims.filter(({ verdict }) => verdict !== 'found').map(({ text }) => text)).toEqual(doubted)
  })

  test('tries a formless or cut reply once more, and then gives up only its row', async () => {
    const asked = [0, 0, 0]
    const reply = (text) => {
      const number = Number(/\$(\d)/.exec(text)[1])
      if (++asked[number] === 2 && number === 0) return copyTotal(text)
      return number === 2 ? { text: copyTotal(text), cutShort: 'budget' } : 'What a nice invoice.'
    }
    const reading = await read([0, 1, 2].map(invoice), reply)
    expect(asked).toEqual([2, 2, 2])
    expect(reading.rows.map(({ failure }) => failure?.problem?.cutShort ?? failure)).toEqual([
      undefined,
      'no-form',
      'budget',
    ])
    expect(bodyOf(reading)[1]).toBe('| 1.txt | [not read] | [not read] |')
  })

  test('returns the rows so far after a time-out, and fails if there are none', async () => {
    let asked = 0
    const reply = (text) =>
      ++asked > 1 ? Promise.reject(new ModelFailure({ code: 'model-timeout' })) : copyTotal(text)
    const { rows } = await read([1, 2, 3].map(invoice), reply)
    expect([asked, rows.map(({ failure }) => failure?.problem.code)]).toEqual([
      2,
      [undefined, 'model-timeout', 'model-timeout'],
    ])
    await expect(read([invoice(1)], reply)).rejects.toMatchObject({ problem: { code: 'no-model-answered' } })
  })

  test('falls back, and names the model that it passed over', async () => {
    const gone = new ModelFailure({ code: 'unavailable', outage: 'login', hostCode: 'AUTH', detail: '' })
    const reply = (text, nickname) => (nickname === 'quick' ? Promise.reject(gone) : copyTotal(text))
    const { rows, helper, skipped } = await read([1, 2].map(invoice), reply, {
      candidates: [model('quick'), model('spare')],
    })
    expect([rows.map(({ failure }) => failure), helper.setting.nickname]).toEqual([[undefined, undefined], 'spare'])
    expect(skipped.map(({ nickname }) => nickname)).toEqual(['quick'])
  })

  test('asks nothing more once cancelled', async () => {
    const controller = new AbortController()
    let asked = 0
    const reply = (text) => {
      if (++asked === 2) controller.abort()
      return copyTotal(text)
    }
    await expect(read([1, 2, 3, 4].map(invoice), reply, { signal: controller.signal })).rejects.toMatchObject({
      problem: { code: 'cancelled' },
    })
    await sleep(20)
    expect(asked).toBe(2)
  })

  test('searches a long document, unless another model takes all of it', async () => {
    const filler = 'The ferry leaves the quay at nine and is back by noon.\n\n'.repeat(1500)
    const texts = [`${filler}${invoice(731)}\n${filler}`, invoice(5)]
    const searched = await read(texts, copyTotal)
    expect(searched.rows.map(({ wasSearched }) => wasSearched)).toEqual([true, undefined])
    expect(bodyOf(searched)[0]).toContain('$731.50')
    expect(searched.readChars).toBeLessThan(filler.length)
    const whole = await read(texts, copyTotal, {
      candidates: [model('quick'), model('big')],
      windows: { big: 200_000 },
    })
    expect([whole.rows[0].wasSearched, whole.readChars]).toEqual([undefined, texts.join('').length])
  })

  test('gives a query numbers and NULLs, and no row as a total', async () => {
    const totals = ['$1,234.56', 'not stated', '2.000,10 $', '$3,234.66']
    const reply = (text) => `vendor: ${text.includes('3,234') ? 'Total' : 'Acme'}\ntotal: ${/<(.*)>!/.exec(text)[1]}`
    const { table } = await read(
      totals.map((total) => `<${total}>!`),
      reply,
      { forSql: true },
    )
    const values = []
    datasetsOf([{ label: 'fields', document: unpackDocument(table), spans: [{ start: 0, end: table.chars }] }])[0].read(
      (row) => values.push(row[2]),
    )
    expect(values).toEqual([1234.56, null, 2000.1, 3234.66])
  })
})

describe('a mailbox', () => {
  const message = (number) =>
    `From a@example.com Mon Jan  1 10:00:00 2024\nFrom: a@example.com\nSubject: Order ${number}\nContent-Type: text/html\n\n<h1>Goods</h1><table><tr><th>item</th><th>count</th></tr><tr><td>rope|${number}</td><td>${number}0</td></tr></table>\n\n`
  const documents = async (text, filter = {}) =>
    documentsOf([{ label: 'inbox.mbox', document: packDocument(await convert(text, 'inbox.mbox')), filter }], workers)

  test('gives each message with its own tables', async () => {
    const all = await documents([1, 2, 3].map(message).join(''))
    expect(all.map(({ label }) => label)).toEqual([1, 2, 3].map((number) => `inbox.mbox (message ${number})`))
    const second = unpackDocument(all[1].document)
    expect(second.text.match(/Order \d/g)).toEqual(['Order 2'])
    expect(Array.from(rowsOf(second, second.tables[0]), ({ cells }) => cells.map(({ text }) => text))).toEqual([
      ['item', 'count'],
      ['rope|2', '20'],
    ])
  })

  test('gives only the messages that a filter reaches, and a single message as it is', async () => {
    const found = await documents([1, 2, 3].map(message).join(''), { find: 'Order 2' })
    expect(found.map(({ label }) => label)).toEqual(['inbox.mbox (message 2)'])
    expect(unpackText(readingJobs.showMeasured(found[0]).utf8)).toContain('Subject: Order 2')
    expect((await documents(message(1))).map(({ label }) => label)).toEqual(['inbox.mbox'])
  })
})
