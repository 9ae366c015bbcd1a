import { answerTask, type Question, type Task } from './prompt.ts'

export const SECTION_NAMES = { tables: 'tables', sample: 'some rows', query: 'query', result: 'query result' }

const MAY_QUERY = `The material is also in SQLite, as "${SECTION_NAMES.tables}" lists it. To add up, count, rank or filter rows, do not work it out yourself: reply with nothing but one SELECT in a fenced sql block, and you will be shown its result.`
const ONLY_A_SAMPLE =
  'The tables are too long to show, so you see only some of their rows. Query them for anything else.'
const HAS_RESULTS =
  'Your queries are above, each with its result or error. If a result gives the answer, answer from it.'
const NO_MORE_QUERIES = 'Write no further query. If the results lack the answer, say so.'
const ONLY_A_QUERY = /^```sql(?:ite)?\s/i

export function queryTask(question: Question, state: { isWhole: boolean; asked: number; mayAsk: boolean }): Task {
  const notices = [
    ...(state.isWhole ? [] : [ONLY_A_SAMPLE]),
    state.mayAsk ? MAY_QUERY : NO_MORE_QUERIES,
    ...(state.asked > 0 ? [HAS_RESULTS] : []),
  ]
  return answerTask({ ...question, notices: [...question.notices, ...notices] })
}

/** Undefined for a reply that is anything more than one fenced query, and so is an answer. */
export function queryIn(reply: string): string | undefined {
  const [, fenced = '', after, ...further] = reply.trim().split('```')
  const isAlone = ONLY_A_QUERY.test(reply.trim()) && further.length === 0 && !after
  return isAlone ? fenced.slice(fenced.search(/\s/)).trim() : undefined
}
