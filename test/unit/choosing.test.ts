import { expect, test } from 'vitest'
import { loadSource } from '../../bench/filings.ts'
import { checkAnswer } from '../../src/checking/check-answer.ts'
import { unpackText } from '../../src/documents/document.ts'
import { loadOf } from '../../src/models/size.ts'
import { readingJobs } from '../../src/reading/jobs.ts'
import { splitMaterial } from '../../src/reading/parts/split.ts'

const room = { chars: 9000, tokens: 3000 }
const filler = (count) => 'The weather stayed mild and nothing else happened.\n'.repeat(count)
const load = async (name, text, more) => ({ ...(await loadSource(name, Buffer.from(text))), ...more })
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index))
function choose(sources, question, search) {
  const { parts, ...rest } = splitMaterial({ sources, room, maxParts: 1, question, search })
  expect(loadOf(parts[0].size, room)).toBeLessThanOrEqual(1)
  return { ...rest, text: parts[0].sections.map(({ label, utf8 }) => `${label}\n${unpackText(utf8)}`).join('') }
}

test('a source that matches once gets in beside one that matches everywhere', async () => {
  const loud = await load('a.md', times(40, (n) => `# Net revenue ${n}\nNet revenue rose.\n${filler(30)}`).join(''))
  const quiet = await load('b.md', `${filler(300)}Revenue was 77.\n${filler(300)}`)
  expect(choose([loud, quiet], 'How much?', ['net revenue']).text).toContain('Revenue was 77.')
})

test('phrases in another language are weak though a year matches', async () => {
  const report = await load('a.txt', '2023 年公司营业收入增长。\n'.repeat(2000))
  expect(choose([report], 'How much?', ['net revenue 2023', '2023']).isWeak).toBe(true)
  expect(choose([report], 'How much?', ['营业收入']).isWeak).toBe(false)
})

test.each([
  ['a.md', (n) => `# Topic ${n}`, '# Appendix A', 'Summarise this filing'],
  ['a.md', (n) => `# 主题 ${n}`, '# 附录一', '请总结这份报告'],
  ['a.txt', (n) => `Item ${n + 1}. Topic`, 'SIGNATURES', 'Summarise the filing in 5 bullet points'],
])('a summary of %s takes every opening and no back matter', async (name, heading, back, question) => {
  const body = times(8, (n) => `${heading(n)}\nOpening ${n}.\n${filler(100)}`).join('\n')
  const { text, basis } = choose(
    [await load(name, `${body}\n${back}\n${'This filing binds. 报告\n'.repeat(2000)}`)],
    question,
  )
  expect(basis).toBe('structure')
  for (let n = 0; n < 8; n++) expect(text).toContain(`Opening ${n}.`)
  expect(text).not.toContain('binds')
})

test('the topic of a summary counts', async () => {
  const source = await load(
    'a.md',
    times(30, (n) => `# Topic ${n}\n${filler(60)}${n === 17 ? 'One risk is fire.\n' : ''}${filler(60)}`).join(''),
  )
  expect(choose([source], 'Summarise the risks').text).toContain('One risk is fire.')
})

const RETRY = `${'// Nothing.\n'.repeat(416)}export const retryDelay = 2500\n`

test('a definition comes before its uses, and tests only when asked about', async () => {
  const file = (path, text) => load(`repo/${path}`, text, { collection: 'repo' })
  const sources = await Promise.all([
    ...times(30, (n) => file(`src/use${n}.ts`, 'wait(retryDelay)\n'.repeat(30))),
    ...times(30, (n) => file(`test/a${n}.test.ts`, 'check(retryDelay)\n'.repeat(30))),
    file('src/retry.ts', RETRY),
  ])
  const { text } = choose(sources, 'Where is the delay set?', ['retryDelay'])
  expect(text).toContain('\n417: export const retryDelay = 2500')
  expect(text).not.toContain('check(')
  expect(choose(sources, 'Which tests cover the delay?', ['retryDelay']).text).toContain('check(')
})

test('code is numbered in what `find` leaves, and not when it is read whole', async () => {
  const source = await load('retry.ts', RETRY)
  const [whole, found] = readingJobs.show([source, { ...source, filter: { find: '2500' } }]).map(unpackText)
  expect(whole).toBe(RETRY)
  expect(found).toContain('\n417: export const')
})

test.each(['src/retry.ts:417', 'retry.ts:416-417', '/repo/src/retry.ts:417', '`src/retry.ts:417`'])(
  '%s passes as a citation',
  async (place) => {
    const sources = [await load('repo/src/retry.ts', RETRY)]
    const verdicts = (at) =>
      checkAnswer({ sources, question: 'Where?', answer: `It is "export const retryDelay = 2500" at ${at}.` }).map(
        ({ verdict }) => verdict,
      )
    expect(new Set(verdicts(place))).toEqual(new Set(['found']))
    expect(verdicts(place.replace(/:[\d-]+/, ':90'))).toContain('elsewhere')
  },
)
