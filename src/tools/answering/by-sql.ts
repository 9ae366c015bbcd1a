import { unpackText } from '../../documents/document.ts'
import type { Source } from '../../documents/source.ts'
import type { Material } from '../../loading/material.ts'
import { derivedSource } from '../../reading/derived-source.ts'
import { SECTION_NAMES } from '../../reading/query-prompt.ts'
import type { QueryResult } from '../../tables/query.ts'
import { noticesForHelper, resultNotice } from '../wording/notices.ts'
import { queryError } from '../wording/query.ts'
import { type Answered, askHelper, type Call, withoutModel, withSources } from './ask-helper.ts'

export async function runQuery(
  { kit, signal, onProgress }: Call,
  sources: Source[],
  sql: string,
): Promise<QueryResult> {
  onProgress({ stage: 'querying' })
  const outcome = await kit.workers.run('query', { sources, sql }, signal)
  if ('fault' in outcome) throw queryError(outcome.fault)
  return outcome.result
}

/** A short result is the answer. A long one is what the helper reads. */
export async function answerBySql(call: Call, material: Material, sql: string): Promise<Answered> {
  const result = await runQuery(call, material.sources, sql)
  const { document, rowCount } = result
  const queries = [{ sql, result }]
  // The line feed that ends the last row is not shown.
  if (document.chars - 1 <= call.settings.maxAnswerChars)
    return { ...withoutModel(unpackText(document.utf8).trimEnd()), queries }
  const notices = [...noticesForHelper(material, call.request), resultNotice(sql, rowCount)]
  const rows = withSources(material, [derivedSource(SECTION_NAMES.result, document)])
  return { ...(await askHelper(call, rows, { notices, counts: [rowCount] })), queries }
}
