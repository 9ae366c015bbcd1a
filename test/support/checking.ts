import { checkAnswer } from '../../src/checking/check-answer.ts'
import { sourceOf } from './convert.ts'

const marksIn = (text) => [...text.matchAll(/\[page \d\]/g)].map(({ index }) => ({ start: index, end: index + 8 }))
export const check = (text, answer, question = 'Why?', facts = {}) =>
  checkAnswer({ sources: [sourceOf(text, { marks: marksIn(text), ...facts })], question, answer })
export const verdicts = (...args) => check(...args).map(({ verdict }) => verdict === 'found')
export const last = (...args) => check(...args).at(-1)
