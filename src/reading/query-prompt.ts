import type { QueryOutcome } from '../tables/query.ts'
import { answerTask, type Question, type Task } from './prompt.ts'

export const SECTION_NAMES = { tables: 'tables', sample: 'some rows', query: 'query', result: 'query result' }

const MAY_QUERY = `The rows are also in SQLite, as "${SECTION_NAMES.tables}" lists them. Never add up, count, rank or filter rows yourself: reply with nothing but one SELECT, and you will be shown its result.`
const ONLY_A_SAMPLE =
  'The tables are too long to show, so you see only some of their rows. Query them for anything else.'
const HAS_RESULTS = 'Your queries have been run, and each is above with its result or error.'
const MAY_QUERY_AGAIN = 'Only if you need more from the tables, reply with nothing but another SELECT.'
const IN_A_FENCE = 'A SELECT is run only if it stands in a fenced sql block.'
const NO_MORE_QUERIES = 'Write no further query. If the results lack the answer, say so.'
const LEADS = {
  first:
    'Which SQL query, if one is needed, answers this question? Where a column holds what is asked for, select or sum that column.',
  fault: 'If the tables have no column for what is asked, say that it is not mentioned.',
  result:
    'In words, what does the query result say in answer to this question? If it is empty, say that no row matches.',
}
const ABOUT_SQL = /sql|\bquer(?:y|ies)\b|查询语句/i
const ONLY_A_QUERY = /^```sql(?:ite)?\s/i
/** In capitals, since a sentence may open with either word. */
const QUERY_OPENING = /^(?:SELECT\s|WITH \w{1,60}[ (])/m
const QUERY_END = /```|;[ \t]{0,9}$|\n[ \t]{0,9}\n/m

interface State {
  isWhole: boolean
  mayAsk: boolean
  /** What came of the latest query. */
  last?: QueryOutcome
}

/** Then a query may be the very answer, so only a fenced one is run. */
export const asksAboutSql = ({ text }: Question): boolean => ABOUT_SQL.test(text)

export function queryTask(question: Question, { isWhole, mayAsk, last }: State): Task {
  const step = last ? ('result' in last ? 'result' : 'fault') : 'first'
  const notices = [
    ...(isWhole ? [] : [ONLY_A_SAMPLE]),
    ...(last ? [HAS_RESULTS] : []),
    mayAsk ? (step === 'result' ? MAY_QUERY_AGAIN : MAY_QUERY) : NO_MORE_QUERIES,
    ...(mayAsk && asksAboutSql(question) ? [IN_A_FENCE] : []),
  ]
  return answerTask({ ...question, notices: [...question.notices, ...notices] }, LEADS[step])
}

/** The first query in a reply, fenced or not, whatever stands around it. */
export function queryAmidWords(reply: string): string | undefined {
  const [, fenced] = reply.split(/```sql(?:ite)?\s/i)
  if (fenced) return fenced.split('```')[0]?.trim()
  const start = reply.search(QUERY_OPENING)
  return start < 0 ? undefined : reply.slice(start).split(QUERY_END)[0]?.trim()
}

/** A reply that is one query and no more, with no fence or with one that names no language. */
export function bareQueryIn(reply: string): string | undefined {
  const sql = queryAmidWords(reply)
  return sql && !/[\p{L}\p{N}]/u.test(reply.replace(sql, '')) ? sql : undefined
}

/** Undefined for a reply that is anything more than one fenced query, and so is an answer. */
export function queryIn(reply: string): string | undefined {
  const [, fenced = '', after, ...further] = reply.trim().split('```')
  const isAlone = ONLY_A_QUERY.test(reply.trim()) && further.length === 0 && !after
  return isAlone ? fenced.slice(fenced.search(/\s/)).trim() : undefined
}
