import { expect, test } from 'vitest'
import { convert, textOf } from '../support/convert.ts'

const cue = (second, text) => `00:00:${second},000 --> 00:00:${second},900\n${text}\n\n`
const SRT = `1\n${cue(10, '<i>No.</i>')}2\n${cue(11, 'No.')}3\n${cue(12, '42')}4\n${cue(50, '{\\an8}好 List<T>')}`

test.each([SRT, SRT.replaceAll('\n', '\r'), Buffer.from(`\ufeff${SRT.replaceAll('\n', '\r\n')}`, 'utf16le')])(
  'SRT is running text with times as marks (%#)',
  async (content) => {
    const { text, marks } = await convert(content, 'a.srt')
    expect(text).toBe('[00:00:10] No. No. 42\n[00:00:50] 好 List<T>\n')
    expect(marks.map(({ start, end }) => text.slice(start, end))).toEqual(['[00:00:10]', '[00:00:50]'])
  },
)

test('WebVTT keeps its speakers', async () => {
  const vtt = `WEBVTT\n\nSTYLE\n::cue {}\n\nintro\n${cue(10, '<v Ann>R&amp;D</v>')}${cue(11, '<v.loud Bo>Yes')}`
  expect(await textOf(vtt, 'a.vtt')).toBe('[00:00:10] Ann: R&D\nBo: Yes\n')
})

test('rolling captions are not repeated', async () => {
  const texts = [' \nwe<00:00:10.500><c> go</c>', 'we go\n ', 'we go\nin May', 'in May\n ', 'in May\nby sea']
  const vtt = `WEBVTT\nKind: captions\n\n${texts.map((text, index) => cue(10 + index, text)).join('')}`
  expect(await textOf(vtt, 'a.vtt')).toBe('[00:00:10] we go in May by sea\n')
})

test('ASS gives its dialogue', async () => {
  const ass = '[Script Info]\n[Events]\nFormat: Start, Name, Text\nDialogue: 0:01:02.00,Ann,{\\b1}Yes,\\Nnow\n'
  expect(await textOf(ass, 'a.ass')).toBe('[00:01:02] Ann: Yes, now\n')
})

test.each([`${SRT}A stray remark\n`, `${SRT}5\n00:00:5`])(
  'what does not parse in full stays text (%#)',
  async (text) => {
    expect(await textOf(text, 'a.srt')).toBe(text)
  },
)
