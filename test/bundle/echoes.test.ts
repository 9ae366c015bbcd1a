import { expect, test } from 'vitest'
import { startPlugin } from '../support/fixtures.ts'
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
