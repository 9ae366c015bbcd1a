import { expect, test } from 'vitest'
import { checkAnswer } from '../../src/checking/check-answer.ts'
import { unpackText } from '../../src/documents/document.ts'
import { splitMaterial } from '../../src/reading/parts/split.ts'
import { sourceOf } from '../support/convert.ts'
import { nameOf, sshLog } from '../support/ssh-log.ts'

function shown(log, question = 'Which address failed most?') {
  const { parts } = splitMaterial({
    sources: [sourceOf(log, { isLog: true })],
    room: { chars: 16_000, tokens: 4000 },
    question,
    maxParts: 1,
  })
  return unpackText(parts[0].sections[0].utf8)
}

test('a remark counts the addresses and names of its records', () => {
  const text = shown(sshLog(3000))
  expect(text.match(/like this/g)).toHaveLength(1)
  expect(text).toContain('[3,000 like this, the last at line 3000.')
  expect(text).toContain('after "from": 2,001 different, most often 203.0.113.7 (1,000);')
  expect(text).toContain('after "for": 1,501 different, most often root (1,500);')
})

test('an answer may repeat a remark, but not change it', () => {
  const remarks = shown(sshLog(3000)).match(/^\[3,000 like.*/gm)
  const doubted = (answer) =>
    checkAnswer({
      sources: [sourceOf(sshLog(3000))],
      seen: [[{ start: 0, end: 90 }]],
      question: 'Which?',
      answer,
      remarks,
    }).map(({ text }) => text)
  expect(doubted('203.0.113.7 failed most, with 1,000 of 3,000 failures.')).toEqual([])
  expect(doubted('203.0.113.8 failed most, with 1,234 of 3,000 failures.')).toEqual(['203.0.113.8', '1,234'])
})

test('counts stay exact among more values than are held', () => {
  expect(shown(sshLog(18_000))).toContain('after "from": over 5,000 different, most often 203.0.113.7 (6,000);')
})

test('a folded name that is asked about stands for itself', () => {
  expect(shown(sshLog(3000), `When did ${nameOf(1500)} try?`)).toContain(sshLog(3000).split('\n')[1500])
})

test('folds a Chinese log, and counts an address without its port', () => {
  const names = ['张三', '李四', '王五', '赵六', '张三']
  const log = Array.from(
    { length: 1000 },
    (_, n) => `2025-01-02 10:00:00 WARN 用户 ${names[n % 5]} 登录失败，来自10.0.0.${n % 4 ? 9 : 1}:${2000 + n}`,
  )
  const text = shown(log.join('\n'), '哪个地址失败最多？')
  expect(text).toContain('after "来自": 2 different, namely 10.0.0.9 (750), 10.0.0.1 (250)')
  expect(text).toContain('after "用户": 4 different, namely 张三 (400), 李四 (200)')
})
