import { expect, test } from 'vitest'
import { findChangedText } from '../../src/checking/changed-text.ts'
import { figuresIn, readAnswer } from '../../src/checking/claims.ts'
import { unitsClash } from '../../src/checking/units.ts'
import { findWorkings } from '../../src/checking/working.ts'
import { verdicts } from '../support/checking.ts'

const CODE = 'open(path)\nread(size)\nclose(handle)'
const fenced = (...lines) => ['It has:', '```js', ...lines, '```'].join('\n')

test.each([
  ['The file is 500 MB.', 'The file is 500 mb.', 'The file is 500 Mb.'],
  ['The file is 500 KB.', 'The file is 500 kb.', 'The file is 500 Kb.'],
  ['The file is 500 MB.', '"the file is 500 mb"', '"the file is 500 Mb"'],
  ['The plant gives 450 MW.', 'The plant gives 450,000 kW.', 'The plant gives 450 mW.'],
  ['功率为450mW', '功率为450毫瓦', '功率为450MW'],
  ['The limit is 100 Mbps.', 'The limit is 100 Mb/s.', 'The limit is 100 MBps.'],
  ['The limit is 100 Mbps.', 'The limit is 100 mbps.', 'The limit is 100 Gbps.'],
  ['The clock is 3.2 GHz.', 'The clock is 3,200 MHz.', 'The clock is 3.2 MHz.'],
  ['Output was 450 MWh.', 'Output was 450 MWh.', 'Output was 450 kWh.'],
  ['The load is 250 lb.', 'The load is 113 kg.', 'The load is 250 kg.'],
  ['面积为450平方米', '面积是450平方米', '面积为450平方公里'],
  ['The lake is 450 km².', 'The lake is 450 square kilometres.', 'The lake is 450 km.'],
  ['The lake is 450 km^2.', 'The lake is 45,000 hectares.', 'The lake is 450 m².'],
  ['The tank is 450 m3.', 'The tank is 450,000 litres.', 'The tank is 450 m².'],
  ['The hall is 4,500 sq ft.', 'The hall is 4,500 square feet.', 'The hall is 4,500 feet.'],
  ['Sales were 450 million².', 'Sales were 450 million.', 'Sales were 450 billion.'],
  ['戒指重250克拉', '戒指重250克拉', '戒指重0.25千克'],
  ['The fee is HK$250.', 'The fee is $250.', 'The fee is US$250.'],
  ['费用为250港元', '费用为250港币', '费用为250美元'],
  ['Acme 4.2.1-rc1', 'It is 4.2.1-rc1.', 'It is 4.2.1.'],
  ['Acme 4.2.1rc1', 'It is 4.2.1rc1.', 'It is v4.2.1.'],
  ['Acme 4.2.1-rc1', 'It is v4.2.1-RC1.', 'It is 4.2.1-rc2.'],
  ['Acme 4.2.1-beta.2', '"Acme 4.2.1-beta.2"', '"Acme 4.2.1"'],
  ['Acme 4.2.1.dev3', 'It is `4.2.1.dev3`.', 'It is `Acme 4.2.1`.'],
  ['Acme 4.2.1.7', 'It is 4.2.1.7.', 'It is 4.2.1.'],
  ['Acme 4.2.1.7', '版本为v4.2.1.7', '版本为v4.2.1'],
  ['Get acme-4.2.1-linux.tar.gz', 'It is 4.2.1.', 'It is 4.2.1-beta.'],
  ['Part AB1234X', 'Part ab1234x', 'Part AB1234'],
  [CODE, 'It has `open(path) ... close(handle)`.', 'It has `close(handle) ... open(path)`.'],
  [CODE, 'It has `open( … read( … close(`.', 'It has `open( … close( … read(`.'],
  [CODE, fenced('open(path)', '// ...', 'close(handle)'), fenced('close(handle)', '...', 'open(path)')],
  ['if (x !== null)', 'It tests `!== null`.', 'It tests `== null`.'],
  ['Mail jo.ann@acme.com now', 'Mail jo.ann@acme.com', 'Mail ann@acme.com'],
  ['The plan costs $25 per month.', 'The plan costs $25/mo.', 'The plan costs $25 a year.'],
  ['套餐每月25元', '套餐25元/月', '套餐每年25元'],
  ['A team has at least 250 users.', 'A team has a minimum of 250 users.', 'A team has at most 250 users.'],
  ['人数不超过250人', '人数最多250人', '人数至少250人'],
  ['人数不得超过250人', '人数不超过250人', '人数超过250人'],
  ['A team cannot have more than 250 users.', 'A team has no more than 250 users.', 'A team has more than 250 users.'],
  ['The fee is less than $250.', 'The fee is under $250.', 'The fee is not less than $250.'],
  ['Sales rose to $450 million.', 'Sales grew to $450 million.', 'Sales rose by $450 million.'],
  ['收入增长至450万元', '收入为450万元', '收入增长了450万元'],
  ['收入同比降低16.5%', '收入同比下降16.5%', '收入同比提高16.5%'],
  ['Sales shrank by nearly 16.5%.', 'Sales were 16.5% lower.', 'Sales were 16.5% higher.'],
  ['The margin was -5.2%.', 'The margin was −5.2%.', 'The margin was +5.2%.'],
  ['气温为零下15℃', '气温为-15℃', '气温为15℃'],
  ['The dose is .5 mg', 'The dose is 0.5 mg', 'The dose is 5 mg'],
  ['Sales were $450 million.', 'Sales were $450M.', 'Sales were $450.'],
  ['收入为450万元', '收入为4,500,000元', '收入为450元'],
  ['a non-refundable deposit is due', '"non-refundable deposit is due"', '"refundable deposit is due"'],
  ['公司无法按期偿还债务', '原文：「无法按期偿还债务」', '原文：「按期偿还债务」'],
])('in %j finds %j and not %j', (source, right, wrong) => {
  expect([verdicts(source, right), verdicts(source, wrong)]).toEqual([[true], [false]])
})

test('lets a sum share the scale of its range', () => {
  expect(verdicts('Sales will be $450 million to $480 million.', 'Sales will be $450 to $480 million.')).toEqual([
    true,
    true,
  ])
})

const changed = (source, answer) => {
  const span = findChangedText(source, readAnswer(answer, []).claims[0])
  return span && source.slice(span.start, span.end)
}
const RULE = 'Note. Guests must leave the deck before dusk, and dogs are not allowed on the 2 upper floors.'

test.each([
  [RULE, '"Guests must leave the cabin before dusk"', 'Guests must leave the deck before dusk'],
  [RULE, '"dogs are allowed on the"', 'dogs are not allowed on the'],
  [RULE, '"allowed on the 3 upper floors"', 'allowed on the 2 upper floors'],
  ['通知：渡轮在大雾天气不得驶出港口。', '「渡轮在大雾天气得驶出港口」', '渡轮在大雾天气不得驶出港口'],
  ['const MAX_BOATS = 12;', 'It has `MAX_BOATS = 21`.', 'MAX_BOATS = 12'],
  ['It needs Python 3.10 and weighs 3.5 kg.', 'It needs version 3.1.', '3.10'],
  ['Acme 4.2.15', 'It is v4.2.1.', '4.2.15'],
])('in %j shows what %j changed', (source, answer, passage) => {
  expect(changed(source, answer)).toBe(passage)
})

test.each([
  [RULE, '"Guests must leave the decks before dusk"'],
  [RULE, '"Guests must leave this deck before dusk"'],
  [RULE, '"Guests have to be off the deck by nightfall"'],
  [RULE, '"Guests must leave the deck early"'],
  [RULE, '"dogs aren\'t allowed on the 2 upper floors"'],
  [RULE, '"allowed on the two upper floors"'],
  ['the job ended with code 1 today\nthe job ended with code 2 today', '"the job ended with code 3 today"'],
  ['const MAX_BOATS = 12;', 'The fix is `MAX_BOATS = 21`.'],
  ['Acme 4.2.1', 'Upgrade to 4.2.2.'],
  ['Acme 4.2.1 and 4.2.3', 'It is 4.2.2.'],
])('in %j sees no change in %j', (source, answer) => {
  expect(changed(source, answer)).toBeUndefined()
})

const workingsOf = (answer) => {
  const { prose, claims } = readAnswer(answer, [])
  const figures = claims.filter(({ kind }) => kind === 'figure')
  return findWorkings(prose, figures).map(({ rightValue }) => rightValue ?? 'right')
}

test.each([
  ['It rose by `1,310 - 870 = 440`.', ['right']],
  ['`1,310-870=440`, so `440 / 870 ≈ 50.6%`', ['right', 'right']],
  ['10 / 3 = 3.33, and 3.33 × 900 = 3,000', ['right', 'right']],
  ['(310) + 870 = 560', ['right']],
  ['$1.2 billion - $300 million = $900 million', ['right']],
  ['6 spare seats × $15 = $90/month', ['right']],
  ['5 + 3 = 8 × 2 = 16', ['right']],
  ['2024 - 1991 = 33', ['right']],
  ['47.5% - 41% = 6.5 percentage points', ['right']],
  ['1,310 + 872 ≈ 2,200', ['right']],
  ['It rose by `1,310 - 870 = 430`.', [440]],
  ['$5 million + $3 million = $8 billion', [0.008]],
  ['3 × €12.50 = €36.50', [37.5]],
  ['€4,000 + €350 = $4,350', []],
  ['$80 - 15% = $68', []],
  ['20% of 50 + 10 = 20', []],
  ['Ages 18-25 = 40%', []],
  ['300 / 128 = 3 blocks', []],
  ['1,310 - 870 = $440,000', []],
  ['1,310 / 870 = 50.6% growth', []],
  ['600 / 400 = 3:2', []],
  ['2 screens (1280 × 720)', []],
])('judges the working in %j', (answer, outcomes) => {
  expect(workingsOf(answer)).toEqual(outcomes)
})

test.each([
  ['2.5%', '2.5 percentage points', true],
  ['2.5%', '2.5个百分点', true],
  ['0.25%', '25 bps', false],
  ['4,350 Euros', 'US$4,350', true],
  ['4,350 Canadian dollars', '$4,350 USD', true],
  ['A$4,350', '4,350 AUD', false],
  ['4,350 kr', '4,350 $', true],
])('tells whether %j and %j are in other units', (one, other, clash) => {
  expect(unitsClash(figuresIn(one)[0].unit, figuresIn(other)[0].unit)).toBe(clash)
})
