import { expect, test } from 'vitest'
import { errorOf, startPlugin } from '../support/fixtures.ts'
import { isForNotes, proseLines } from '../support/material.ts'

async function finalPrompt(noteFor) {
  const host = await startPlugin({
    files: { 'a.txt': proseLines(20_000).join('\n') },
    windows: { quick: { window: 8192 } },
    reply: (request) => (isForNotes(request) ? noteFor(request.text.split('\n')) : 'Red.'),
  })
  await host.squeeze({ file: 'a.txt', split: true })
  return host.requests.at(-1).text
}

test('passes on notes without the tags and the request that a small model copied into them', async () => {
  const text = await finalPrompt((lines) => [lines[0], 'It is red.', ...lines.slice(-4, -1)].join('\n'))
  expect(text).toMatch(/a\.txt[^\n]{0,40}:\nIt is red\./)
  expect(text.match(/<\/?source-/g)).toHaveLength(2)
  expect(text).not.toMatch(/word for word|Only some/)
})

test('does not take a note that only echoes the request for a part with nothing in it', async () => {
  expect(await finalPrompt((lines) => lines.at(-2))).toContain('Only some of the material was read')
})

test.each([
  ['all of it', (text) => text],
  ['the start of the material', (text) => text.slice(0, 60)],
  ['some of the rules', (text) => text.slice(text.indexOf('The text above')).slice(0, 100)],
  ['the question', (text) => text.split('\n').at(-1)],
])('a reply that only copies the prompt is no answer: %s', async (_, copy) => {
  const host = await startPlugin({
    files: { 'a.txt': 'The 12 apples are red, and keep.' },
    reply: ({ text }) => copy(text),
  })
  await expect(host.squeeze({ file: 'a.txt' })).rejects.toThrow(errorOf('NO ANSWER'))
})

test.each(['The text does not say.', 'The 12 apples are red, and keep.'])('%j is an answer', async (answer) => {
  const host = await startPlugin({ files: { 'a.txt': 'The 12 apples are red, and keep.' }, reply: () => answer })
  expect(await host.squeeze({ file: 'a.txt' })).toMatchObject({ answer })
})
