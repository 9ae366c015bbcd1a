import { utils, write } from '@e965/xlsx'
import CFB from 'cfb'
import { expect, test } from 'vitest'
import { rowsOf } from '../../src/documents/cells.ts'
import { writeCompoundFile } from '../../src/formats/office/compound-file.ts'
import { convert, problemOf, textOf } from '../support/convert.ts'

test.each(['xls', 'xlsb'])('keeps the values, row numbers, hidden sheets and comments of an %s', async (bookType) => {
  const loss = { t: 'n', v: -1234.56, z: '#,##0;(#,##0)', c: [{ a: 'Ann', t: 'Disputed' }] }
  const rows = [[], ['港口', 'Net', 'On'], [], ['Иркутск', loss, { t: 'n', v: 45000, z: 'dd/mm/yy' }]]
  const book = utils.book_new(utils.aoa_to_sheet(rows), 'New')
  utils.book_append_sheet(book, utils.aoa_to_sheet([[true, { t: 'e', v: 7 }]]), 'Old')
  utils.book_set_sheet_visibility(book, 1, 1)
  const document = await convert(write(book, { bookType, type: 'buffer' }), `a.${bookType}`)
  const [, row] = rowsOf(document, document.tables[0])
  expect(row).toMatchObject({
    number: 4,
    cells: [{ text: 'Иркутск' }, { text: '(1,235)', value: -1234.56 }, { value: new Date('2023-03-15') }],
  })
  expect(document.text).toContain('Comment on B4 "Иркутск" (Ann): Disputed\n\n## Old (hidden)\n\n| TRUE | #DIV/0! |')
})

const words = (...values) => Buffer.from(new Uint16Array(values).buffer)
const record = (type, ...data) => Buffer.concat([words(type, Buffer.concat(data).length), ...data])
const begin = (kind) => record(0x809, words(0x600, kind, 0, 0, 0, 0, 0, 0))
const number = (column) => record(0x203, words(0, column, 0), Buffer.from(new Float64Array([7]).buffer))

function makeXls(records, opening = []) {
  const globals = (at) =>
    Buffer.concat([begin(5), ...opening, record(0x85, words(at, 0, 0, 1), Buffer.from('S')), record(0x0a)])
  const file = CFB.utils.cfb_new()
  CFB.utils.cfb_add(
    file,
    'Workbook',
    Buffer.concat([globals(globals(0).length), begin(0x10), ...records, record(0x0a)]),
  )
  return writeCompoundFile(file)
}

test('puts the tick box of an xls into its cell', async () => {
  const xls = makeXls([
    number(0),
    record(0xec, words(0, 0xf010, 18, 0, 0, 1, 0, 0, 0, 2, 0, 1, 0)),
    record(0x5d, words(0x15, 18, 0x0b, 1), Buffer.alloc(14), words(0x12, 8, 1, 0, 0, 0, 0, 0)),
    record(0x1b6, words(0, 0, 0, 0, 0, 4, 0, 0, 0)),
    record(0x3c, Buffer.from('\0Paid')),
  ])
  expect(await textOf(xls, 'a.xls')).toBe('| 7 | [x] Paid |\n|---|---|\n')
})

test('names a protected xls', async () => {
  const xls = makeXls([number(0)], [record(0x2f, words(0, 1, 1))])
  expect(await problemOf(convert(xls, 'a.xls'))).toEqual({ code: 'password', format: 'Excel' })
})

test.each(['xls', 'xlsb'])('keeps hidden rows and columns, tenths and months in an %s', async (bookType) => {
  const sheet = utils.aoa_to_sheet([
    ['Lap', 'In'],
    [
      { t: 'n', v: 252.3 / 86400, z: 'mm:ss.0' },
      { t: 'n', v: 45000, z: 'mmm-yy' },
    ],
  ])
  Object.assign(sheet, { '!rows': [{}, { hidden: true }], '!cols': [{}, { hidden: true }] })
  const bytes = write(utils.book_new(sheet, 'S'), { bookType, type: 'buffer' })
  expect(await textOf(bytes, `a.${bookType}`)).toContain('04:12.3 | 2023-03 |')
})

test('keeps a hidden row of an xls, and the tenths of its built-in format', async () => {
  const style = record(0xe0, words(0, 47), Buffer.alloc(16))
  const time = record(0x203, words(0, 0, 0), Buffer.from(new Float64Array([252.3 / 86400]).buffer))
  const hidden = record(0x208, words(0, 0, 1, 255, 0, 0, 0x120, 0))
  expect(await textOf(makeXls([hidden, time], [style]), 'a.xls')).toContain('04:12.3')
})
