import { sum } from '../../common/text.ts'
import type { Material } from '../../loading/material.ts'
import type { SqueezeRequest } from '../squeeze-request.ts'
import { noticesForHelper } from '../wording/notices.ts'
import { type Answered, askHelper, type Call } from './ask-helper.ts'

/** Room for titles, sheets' names and footnotes. Any more text would be missed by a helper that only queries. */
const BESIDE_TABLES = { chars: 200, share: 0.1, mostChars: 2000 }
/** Too short to hold the rows that are worth a query. */
const MIN_TABLE_CHARS = 80

/** Chooses the way in which the material is read. The rarer ways load on demand, to keep the plugin's start quick. */
export async function answerFrom(call: Call, material: Material): Promise<Answered> {
  const { request } = call
  if (request.diff) return (await import('./by-changes.ts')).answerByChanges(call, material)
  if (request.fields) return (await import('./by-fields.ts')).answerByFields(call, material, request.fields)
  if (request.sql) return (await import('./by-sql.ts')).answerBySql(call, material, request.sql)
  const read = mayQuery(request, material) ? (await import('../../reading/read-by-query.ts')).readByQuery : undefined
  return askHelper(call, material, { notices: noticesForHelper(material, request), read })
}

function mayQuery({ filter, search, split }: SqueezeRequest, { sources }: Material): boolean {
  if (filter.find !== undefined || search || split) return false
  const chars = sum(sources.map(({ document }) => document.chars))
  const tableChars = sum(sources.map(({ document }) => document.tableChars))
  const mayBeBeside = BESIDE_TABLES.chars + Math.min(BESIDE_TABLES.mostChars, chars * BESIDE_TABLES.share)
  return tableChars >= MIN_TABLE_CHARS && chars - tableChars <= mayBeBeside
}
