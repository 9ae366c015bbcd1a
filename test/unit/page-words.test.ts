import { expect, test } from 'vitest'
import { en } from '../../src/page/words/en.ts'
import { zh } from '../../src/page/words/zh.ts'

test('every phrase is translated, with the same placeholders', () => {
  const placeholders = (phrase) => phrase.match(/\{\w+\}/g)?.sort()
  for (const [key, phrase] of Object.entries(en)) {
    expect(zh[key], key).toMatch(/\p{sc=Han}/u)
    expect(placeholders(zh[key]), key).toEqual(placeholders(phrase))
  }
})
