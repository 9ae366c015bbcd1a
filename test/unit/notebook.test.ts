import { expect, test } from 'vitest'
import { convert, textOf } from '../support/convert.ts'

const PICTURE = 'iVBOR'.repeat(4000)
const shown = (data) => ({ output_type: 'display_data', data })
const NOTEBOOK = JSON.stringify({
  metadata: { widgets: { state: PICTURE } },
  cells: [
    {
      cell_type: 'markdown',
      source: ['# 结果\n', `![plot](data:image/png;base64,${PICTURE}) rises`],
      attachments: { a: { 'image/png': PICTURE } },
    },
    {
      cell_type: 'code',
      execution_count: 7,
      source: 'fit()',
      outputs: [
        { output_type: 'stream', name: 'stdout', text: ['10%\r100%\r\n'] },
        shown({ 'image/png': PICTURE, 'text/plain': '<Figure>' }),
        shown({ 'text/plain': '<HTML object>', 'text/html': '<table><tr><th>a<th>b<tr><td>1<td>2</table>' }),
        { output_type: 'error', ename: 'KeyError', evalue: 'x', traceback: ['\x1b[0;31mKeyError\x1b[0m: x'] },
      ],
    },
  ],
  nbformat: 4,
})

test('gives cells with their outputs and no picture data, whatever the name', async () => {
  const { text, sections, marks, tables } = await convert(NOTEBOOK, '/raw', { contentType: 'text/plain' })
  expect(text).not.toContain('iVBOR')
  expect(text).toContain('![plot]([picture]) rises')
  expect(text).toContain('[cell 2: code, In 7]\nfit()\n[output]\n100%\n[output: picture]\n')
  expect(text).toContain('[error]\nKeyError: x\n')
  expect(text.slice(tables[0].start, tables[0].end)).toMatch(/^\| ?a.*2 ?\|\n?$/s)
  expect(sections.map(({ unit, number, title }) => `${unit} ${number} ${title}`)).toEqual([
    'cell 1 # 结果',
    'cell 2 fit()',
  ])
  for (const { start, end } of marks) expect(text.slice(start, end)).toMatch(/^\[.*\]$/)
})

test('a damaged one is read as text', async () => {
  expect(await textOf(NOTEBOOK.slice(0, -9), 'a.ipynb')).toBe(NOTEBOOK.slice(0, -9))
})

const outputText = (data) =>
  textOf(
    JSON.stringify({ nbformat: 4, cells: [{ cell_type: 'code', source: 'x', outputs: [shown(data)] }] }),
    'a.ipynb',
  )

test('takes the HTML table where the plain form says less', async () => {
  const html = '<table><tr><th>港<th>n<tr><td>Oslo<td>31</table>'
  expect(await outputText({ 'text/plain': 'DataFrame[港, n]', 'text/html': html })).toContain('| Oslo | 31 |')
  expect(await outputText({ 'text/plain': '港 n\nOslo 31', 'text/html': html })).toContain('\nOslo 31')
})

test('gives the values of a Plotly chart, listed or packed', async () => {
  const packed = (dtype, values, shape) => ({ dtype, bdata: Buffer.from(values.buffer).toString('base64'), shape })
  const data = [
    { type: 'bar', name: '2024', x: ['Oslo', 'Рига'], y: packed('f4', Float32Array.of(1.1, -2)) },
    { type: 'heatmap', x: ['a', 'b'], y: ['c', 'd'], z: packed('i2', Int16Array.of(1, 2, 3, 400), '2, 2') },
    { type: 'indicator', value: 87 },
    {
      type: 'table',
      header: { values: ['k', 'v'] },
      cells: {
        values: [
          ['p', 'q'],
          [5, 6],
        ],
      },
    },
  ]
  const layout = { title: { text: 'Calls' }, yaxis: { title: { text: 'Tonnes' } } }
  const text = await outputText({ 'application/vnd.plotly.v1+json': { data, layout }, 'text/plain': 'Figure' })
  for (const part of [
    'Calls',
    '2024',
    '| x | Tonnes |',
    '| Oslo | 1.1 |',
    '| Рига | -2 |',
    '| d | 3 | 400 |',
    '87',
    '| q | 6 |',
  ])
    expect(text).toContain(part)
})
