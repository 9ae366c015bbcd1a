import { expect, test } from 'vitest'
import { en, zh } from '../../src/page/words/dictionaries.ts'
import { rewordReply } from '../../src/page/words/reword-reply.ts'
import { sayWith } from '../../src/page/words/say.ts'
import { Ledger } from '../../src/savings/ledger.ts'
import { checkSettings } from '../../src/settings/faults.ts'
import { SETTING_KEYS } from '../../src/settings/fields.ts'
import { squeezeCommand } from '../../src/tools/command.ts'

const inWords = (words, reply) =>
  rewordReply(
    reply,
    sayWith((key) => words[key]),
  )
const MODEL = { nickname: 'm', provider: 'p', model: 'x' }

async function reply(
  rawInput,
  { settings = checkSettings(), calls = 0, isKept = false, update = async () => {} } = {},
) {
  const ledger = new Ledger()
  const counts = { calls, charsRead: calls * 28_346, charsDiscounted: calls * 1200 }
  ledger.add(counts, [{ provider: 'p', model: 'x:7b', inputTokens: 7100, outputTokens: 90 }])
  const modelList = {
    list: () => [
      { ...MODEL, whenToUse: '难题 {x}' },
      { ...MODEL, nickname: 'n' },
    ],
    known: (setting) => setting.nickname === 'm' && { setting, facts: { contextWindow: 32_000 } },
  }
  const kit = { settings: { current: () => settings, update }, modelList, ledger: { savings: ledger.savings, isKept } }
  return (await squeezeCommand(kit).handler({ rawInput })).text
}

test('every reply of /squeeze is said in Chinese with its figures, and stays as it is in English', async () => {
  const stored = [
    { fallback: true, trimToolOutput: true },
    { provider: 'p', model: 'x' },
    { models: [MODEL, MODEL, { ...MODEL, nickname: 'n' }, MODEL] },
    { models: [7] },
    ...SETTING_KEYS.map((key) => ({ [key]: 'x' })),
    ...[...Object.keys(MODEL), 'reasoningEffort', 'whenToUse', 'contextWindow', 'parallel'].map((part) => ({
      models: [{ ...MODEL, [part]: [] }],
    })),
  ]
  const replies = await Promise.all([
    ...['trim on', 'trim off', 'what'].map((words) => reply(words)),
    reply('trim on', { update: () => Promise.reject(new Error('EROFS')) }),
    reply('', { calls: 1 }),
    reply('', { calls: 1200, isKept: true }),
    reply('', { settings: checkSettings({}, false) }),
    ...stored.map((each) => reply('', { settings: checkSettings(each) })),
  ])
  for (const line of new Set(replies.join('\n').split('\n'))) {
    const chinese = inWords(zh, line)
    expect(inWords(en, line)).toBe(line)
    expect(chinese.replace(/squeeze trim o/g, '')).not.toMatch(/[a-z]{2} [a-z]{2}/)
    expect(chinese).toMatch(/\p{sc=Han}/u)
    for (const figure of line.match(/\d+(?:,\d+)*/g) ?? []) expect(chinese).toContain(figure)
  }
})

test("a line that is not known, and a user's own note, stay as they are", () => {
  expect(inWords(zh, 'Something new.\n- m: size limit unknown. Trimming is off. {rest} [p/x]')).toBe(
    'Something new.\n- m：长度上限未知. Trimming is off. {rest} [p/x]',
  )
})
