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
