import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { startPlugin } from '../support/fixtures.ts'
import { logLines } from '../support/material.ts'

const word = fc.oneof(
  fc.stringMatching(/^[a-z]{1,9}$/),
  fc.constantFrom('张三', 'Straße', 'привет', 'مرحبا', '😀', '1,250.50', '-7', '2025-09-30'),
)
const awkward = fc.constantFrom(...`"'\`“”[]{}<>|,;:\\*#\n\t`, '```', '</think> is', 'CHECKED: ', '\u2003')
const phrase = fc.array(fc.oneof({ arbitrary: word, weight: 3 }, awkward), { minLength: 1, maxLength: 12 })
const text = phrase.map((words) => words.join(' '))
const many = (item) => fc.array(item, { minLength: 1, maxLength: 60, size: 'max' })
const quoted = (cell) => `"${cell.replaceAll('"', '""')}"`
const TAGS = ['p', 'div', 'b', 'font', 'li', 'td', 'tr', 'table', 'h2', 'pre', 'blockquote']

/** Each gives a file's content, and what of it the helper must get. */
const FILES = {
  'a.json': many(fc.record({ id: fc.nat(), name: text, more: fc.jsonValue() })).map((rows) => [JSON.stringify(rows)]),
  'a.csv': fc
    .tuple(
      many(fc.array(text, { minLength: 30, maxLength: 30 })),
      fc.constantFrom(',', ';', '\t'),
      fc.constantFrom('\n', '\r\n'),
    )
    .map(([rows, delimiter, lineEnd]) => [rows.map((row) => row.map(quoted).join(delimiter)).join(lineEnd)]),
  'a.log': fc.tuple(fc.nat(), text).map(([seed, line]) => [[...logLines(3000, seed), line].join('\n')]),
  'a.html': many(fc.tuple(fc.constantFrom(...TAGS), word, fc.constantFrom('span', ...TAGS))).map((elements) => [
    `<!doctype html>${elements.map(([opens, content, closes], at) => `<${opens}> ${content}${at} </${closes}>`).join('')}`,
    elements.map(([, content], at) => `${content}${at}`),
  ]),
}

test.each(Object.keys(FILES))('any generated %s reaches the helper whole, and any answer the agent', async (file) => {
  const host = await startPlugin({ config: { maxAnswerChars: 100_000 } })
  const property = fc.asyncProperty(FILES[file], many(text), async ([content, wanted = [content]], sentences) => {
    const reply = `It says ${sentences.join(' ')}.`
    host.files[file] = content
    host.reply = () => reply
    const { answer, status } = await host.squeeze({ file })
    expect(status).toMatch(/^squeeze: ok/)
    for (const piece of wanted) expect(host.requests.at(-1).text).toContain(piece)
    expect(answer.replace(/^(?:> )+/gm, '')).toBe(reply.replace(/^(?:> )+/gm, ''))
    expect(answer).not.toMatch(/^\s*CHECKED:/m)
  })
  await fc.assert(property, { seed: 10, numRuns: 40 })
})
