import { describe, expect, test } from 'vitest'
import { packDocument, unpackText } from '../../src/documents/document.ts'
import { Engine } from '../../src/tables/engine.ts'
import { startSqlite } from '../../src/tables/sqlite.ts'
import { assets } from '../support/assets.ts'
import { convert, problemOf } from '../support/convert.ts'

const engine = new Engine(assets.sqliteWasmPath, { queryMs: 30_000, totalMs: 30_000 })
const sourceFrom = async (content, label, filter = {}) => ({
  label,
  document: packDocument(await convert(content, label)),
  filter,
})
const orders = await sourceFrom(
  'id,city,count,price,code\n00417,Köln,5,0.10,5\n00418,北京,10,0.20,A7\n00419,Köln,7,3.00,B2\n',
  'orders.csv',
)
const ask = (sql, sources = [orders]) => engine.query({ sources, sql })
async function rowsFor(sql, sources) {
  const { result, fault } = await ask(sql, sources)
  return fault ?? unpackText(result.document.utf8).trimEnd().split('\n').slice(2)
}

test.each([
  ['SELECT sum(price) FROM t WHERE price < 1', '0.3'],
  ['SELECT 0.1 + 0.2', '0.3'],
  ['SELECT 1234567.1 - 1234567', '0.1'],
  ['SELECT 1.000000001', '1.000000001'],
  ['SELECT 12345678901234.56', '12345678901234.56'],
  ['SELECT 9007199254740993', '9007199254740993'],
  ["SELECT id FROM t WHERE count = '5'", '00417'],
  ["SELECT city FROM orders WHERE count > '9'; -- the largest", '北京'],
  ['SELECT id FROM T1 WHERE code = 5 /* text */ ;', '00417'],
  ['SELECT price / 2 FROM main.t WHERE rowid = 3', '1.5'],
  ['WITH a AS (SELECT count FROM t) SELECT median(count) FROM a', '7'],
  ['SELECT round(stdev(count), 4) FROM t', '2.5166'],
  ['SELECT round(stdev(count) OVER (ROWS 1 PRECEDING), 4) FROM t LIMIT 1 OFFSET 2', '2.1213'],
  ["SELECT count(*) FROM t WHERE city REGEXP '^\\p{Han}+$'", '1'],
  ["SELECT regexp_extract(text, ',(K.ln),') FROM lines WHERE line = 2", 'Köln'],
  [`SELECT '${'a'.repeat(5000)}!' REGEXP '^(a+)+$'`, '0'],
  ["SELECT sum(value) FROM json_each('[1, 2]')", '3'],
  ['SELECT count(*) FROM t JOIN t1 USING (id) JOIN orders USING (id)', '3'],
  ["SELECT x'00ff'", '[BLOB, 2 bytes]'],
  ["SELECT 'a|b' || char(13) || 'STATUS: ok'", 'a\\|b<br>STATUS: ok'],
])('%.70s', async (sql, value) => {
  expect(await rowsFor(sql)).toEqual([`| ${value} |`])
})

test('a result has its header with no rows, and shows a row of NULLs', async () => {
  const texts = []
  for (const sql of ['SELECT id FROM t WHERE 0', 'SELECT NULL a, NULL b'])
    texts.push(unpackText((await ask(sql)).result.document.utf8))
  expect(texts).toEqual(['| id |\n|---|\n', '| a | b |\n|---|---|\n| | |\n'])
})

test.each([
  ...[
    'DELETE FROM t',
    'WITH a AS (SELECT 1) UPDATE t SET count = 0 RETURNING id',
    'SELECT 1; DROP TABLE t',
    'CREATE TEMP TABLE a (b)',
    "ATTACH ':memory:' AS other",
    'PRAGMA writable_schema = ON',
    "SELECT * FROM pragma_table_info('t')",
    'SELECT * FROM sqlite_master',
    'VACUUM',
    'BEGIN',
    'EXPLAIN SELECT 1',
  ].map((sql) => [sql, 'not-read-only']),
  ...[
    'SELECT "prize" FROM t',
    'SELECT * FROM t2',
    'SELECT * FROM dbstat',
    "SELECT load_extension('a')",
    'SELECT 1; SELECT 2',
    'SELECT $price',
    "SELECT 'a' REGEXP '('",
    'SELECT stdev(city) FROM t',
    '-- nothing',
  ].map((sql) => [sql, 'invalid']),
  ['SELECT zeroblob(1e9)', 'too-large'],
  ["WITH a(n) AS (SELECT 1 UNION ALL SELECT n FROM a) SELECT printf('%.99999c', 'x') FROM a", 'too-large'],
])('%s is %s, and changes nothing', async (sql, why) => {
  const { fault } = await ask(sql)
  expect([fault.why, fault.tables.map(({ names }) => names[0])]).toEqual([why, ['t1', 'lines']])
  expect(await rowsFor('SELECT sum(count) FROM t')).toEqual(['| 22 |'])
})

test('a query that never ends is stopped, and the next one runs', async () => {
  const hasty = new Engine(assets.sqliteWasmPath, { queryMs: 200, totalMs: 30_000 })
  const sql = 'WITH a(n) AS (SELECT count FROM t UNION ALL SELECT n FROM a) SELECT count(*) FROM a'
  expect((await hasty.query({ sources: [orders], sql })).fault.why).toBe('too-slow')
  expect((await hasty.query({ sources: [orders], sql: 'SELECT * FROM t' })).result.rowCount).toBe(3)
})

test.each([
  ['SELECT count(*) FROM t', [['t1']]],
  ['SELECT a.city, b.price FROM t a, orders b', [['t1', 'city', 'price']]],
  ['WITH a AS (SELECT price FROM t) SELECT * FROM a', [['t1', 'price']]],
  ['SELECT max(line) FROM lines', [['lines', 'line']]],
])('%s names what it read', async (sql, expected) => {
  const { used } = (await ask(sql)).result
  expect(used.map(({ names, columns }) => [names[0], ...columns.map(({ name }) => name)])).toEqual(expected)
})

test('`lines` narrows the rows and the lines, and `find` does not', async () => {
  const sources = [{ ...orders, filter: { lines: [{ first: 3, last: 4 }], find: '北京' } }]
  const sql = 'SELECT sum(count), (SELECT group_concat(line) FROM lines) FROM t'
  expect(await rowsFor(sql, sources)).toEqual(['| 17 | 3,4 |'])
})

test('other bytes under the same name are loaded afresh', async () => {
  for (const count of [1, 2]) {
    const sources = [await sourceFrom(`id,count\na,${count}\nb,${count}\n`, 'same.csv')]
    expect(await rowsFor('SELECT sum(count) FROM t', sources)).toEqual([`| ${2 * count} |`])
  }
})

test('an overview shows the first and last rows within its room', async () => {
  const rows = Array.from({ length: 100 }, (_, row) => `item ${row},${row % 7}`)
  const sources = [await sourceFrom(`name,size\n${rows.join('\n')}\n`, 'items.csv')]
  const { tables, sample } = engine.overview({ sources, sampleChars: 150 })
  expect(tables.map(({ rowCount }) => rowCount)).toEqual([100])
  expect(sample).toMatch(/^t1, .*\| item 0 \|.*\| item 99 \|/s)
  expect(sample.length).toBeLessThanOrEqual(150)
})

describe('a SQLite file', async () => {
  const { oo1, capi } = await startSqlite(assets.sqliteWasmPath)
  const database = new oo1.DB(':memory:').exec(`
    CREATE TABLE 账目 (name TEXT, code TEXT, amount, id INTEGER);
    INSERT INTO 账目 VALUES ('a', '12', 1.5, 9007199254740993), (NULL, NULL, NULL, NULL), ('Total', '7', 1.5, 2);
    CREATE TABLE empty (only);
    CREATE VIEW doubled AS SELECT amount * 2 AS twice FROM 账目;
    CREATE VIEW foreign_made AS SELECT missing(1);
    CREATE VIRTUAL TABLE notes USING fts5(body);
    INSERT INTO notes VALUES ('hello')`)
  const bytes = Buffer.from(capi.sqlite3_js_db_export(database))
  database.close()

  test('has a sheet for each table and view, and says which it could not read', async () => {
    const { sections, text } = await convert(bytes, 'no-extension')
    expect(sections.map(({ title }) => title)).toEqual(['账目', 'empty', 'doubled', 'foreign_made', 'notes'])
    expect(text).toContain('[view not read: ')
  })

  test.each([
    ['a rollback journal', bytes],
    ['a write-ahead log', Buffer.from(bytes).fill(2, 18, 20)],
  ])('with %s keeps every row and type', async (_, file) => {
    const sources = [await sourceFrom(file, 'books.db')]
    const sql = `SELECT count(*), sum(amount), typeof(max(code)), (SELECT sum(twice) FROM doubled) FROM 账目`
    expect(await rowsFor(sql, sources)).toEqual(['| 3 | 3 | text | 6 |'])
  })

  test('keeps every digit of a large integer, and has no row in an empty table', async () => {
    const sql = 'SELECT max(id), typeof(max(id)), (SELECT count(*) FROM empty) FROM 账目'
    expect(await rowsFor(sql, [await sourceFrom(bytes, 'books.db')])).toEqual(['| 9007199254740993 | integer | 0 |'])
  })

  test.each([
    ['cut off', bytes.subarray(0, 10_000)],
    ['overwritten', Buffer.from(bytes).fill(255, 8192, 16_384)],
    ['encrypted', Buffer.from(bytes.map((byte, at) => byte ^ (at * 151 + 7)))],
  ])('that is %s is refused', async (_, file) => {
    expect(await problemOf(convert(file, 'books.db'))).toMatchObject({ code: 'damaged', format: 'SQLite' })
  })
})

test('a late value that changes how a column is read leaves each row in the table once', async () => {
  const rows = Array.from(
    { length: 1500 },
    (_, row) => `строка ${'я'.repeat(row % 90)};${row === 1400 ? '2,5' : '1.000'}`,
  )
  const sources = [await sourceFrom(`name;size\n${rows.join('\n')}\n`, 'late.csv')]
  const sql =
    "SELECT count(*), sum(size), sum(name = trim('строка ' || substr(printf('%.90c', 'я'), 1, (rowid - 1) % 90))) FROM t"
  expect(await rowsFor(sql, sources)).toEqual(['| 1500 | 1499002.5 | 1500 |'])
})
