import { utils, write } from '@e965/xlsx'

export const WORKBOOK_NAME = 'ferry-payments.xlsx'
export const WORKBOOK_ROWS = 100_000
export const WORKBOOK_QUESTION = 'What is the total amount of all payments?'
export const WORKBOOK_SQL = 'SELECT sum(Amount) AS total FROM t'

const SUPPLIERS = [
  'Quay Fuels',
  'Marsh Ropes',
  'Åland Paint',
  '港湾机械',
  'Mill Point Catering',
  'Tide & Sons',
  'Beacon',
]
const MONEY = '"£"#,##0.00;("£"#,##0.00)'
/** 1 January 2025, as a sheet counts days. */
const FIRST_DAY = 45_658
const REFUND_EVERY = 37

/** Counted in whole pence, so that the true total owes nothing to floating point. */
const penceOf = (index: number): number => (500 + ((index * 7919) % 249_989)) * ((index + 1) % REFUND_EVERY ? 1 : -1)

export function workbookTotal(rows: number): number {
  let pence = 0
  for (let index = 0; index < rows; index++) pence += penceOf(index)
  return pence / 100
}

/** The ferry company's payments, under a title and over a closing total, which doubles a plain sum of the column. */
export function makeSampleWorkbook(rows: number): Buffer {
  const money = (pounds: number): object => ({ t: 'n', v: pounds, z: MONEY })
  const payments = Array.from({ length: rows }, (_, index) => [
    String(index + 1).padStart(6, '0'),
    { t: 'n', v: FIRST_DAY + Math.floor((index * 365) / rows), z: 'dd/mm/yyyy' },
    SUPPLIERS[index % SUPPLIERS.length],
    money(penceOf(index) / 100),
  ])
  const cells = [
    ['Ferry company: payments to suppliers, 2025'],
    [],
    ['Invoice', 'Date', 'Supplier', 'Amount'],
    ...payments,
    ['Total', null, null, money(workbookTotal(rows))],
  ]
  const book = utils.book_new(utils.aoa_to_sheet(cells, { dense: true }), 'Payments')
  return write(book, { type: 'buffer', bookType: 'xlsx', compression: true })
}
