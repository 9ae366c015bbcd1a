import { expect, test } from 'vitest'
import { en, zh } from '../../src/page/words/dictionaries.ts'

test('every phrase is translated, with the same placeholders', () => {
  const placeholders = (phrase) => phrase.match(/\{\w+\}/g)?.sort()
  for (const [key, phrase] of Object.entries(en)) {
    expect(zh[key], key).toMatch(/[\p{sc=Han}：]/u)
    expect(placeholders(zh[key]), key).toEqual(placeholders(phrase))
  }
})
