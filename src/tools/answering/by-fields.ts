import { packDocument, unpackText } from '../../documents/document.ts'
import { render } from '../../documents/render.ts'
import type { Source } from '../../documents/source.ts'
import type { Material } from '../../loading/material.ts'
import { derivedSource } from '../../reading/derived-source.ts'
import { documentsOf, type FieldRow, readByFields } from '../../reading/fields/read-by-fields.ts'
import { ToolFailure } from '../problems.ts'
import type { RowsReport } from '../report.ts'
import { cutAnswer } from '../wording/answer.ts'
import { extractNotices } from '../wording/notices.ts'
import { type Answered, type Call, readWith, withSources } from './ask-helper.ts'
import { answerBySql, runQuery } from './by-sql.ts'

const TABLE_LABEL = 'fields'

/** One row for each document. With `sql` as well, the query runs on that table. */
export async function answerByFields(call: Call, material: Material, fields: string[]): Promise<Answered> {
  const { kit, request, settings, signal } = call
  const { sql } = request
  const sources = await documentsOf(material.sources, kit.workers, signal)
  if (sources.length > settings.maxRows)
    throw new ToolFailure({ code: 'too-many-rows', count: sources.length, limit: settings.maxRows })
  // A misspelt column must not cost a request for every document.
  if (sql) await runQuery(call, [emptyTable(fields)], sql)

  const { rows, table, helper, skipped, readChars } = await readWith(
    call,
    { ...material, sources },
    extractNotices(request),
    (reading) => readByFields({ ...reading, fields, forSql: Boolean(sql) }),
  )
  const nameOf = ({ source }: FieldRow): string => (sources[source] as Source).label
  const text = unpackText(table.utf8).trimEnd()
  const claims = rows.flatMap((row, index) =>
    (row.claims === 'failed' ? [] : row.claims).map(({ field, ...claim }) => ({
      ...claim,
      inRowOf: nameOf(row),
      ...(!sql && { cell: { row: index + 1, column: field + 1 } }),
    })),
  )
  const report: RowsReport = {
    total: rows.length,
    read: rows.filter(({ failure }) => !failure).length,
    searched: rows.filter(({ wasSearched, failure }) => wasSearched && !failure).map(nameOf),
    failed: rows.flatMap((row) => (row.failure ? { name: nameOf(row), why: row.failure } : [])),
  }
  const answered: Answered = {
    answer: cutAnswer(text, settings.maxAnswerChars),
    fullChars: text.length,
    reading: { answer: { text }, helper, skipped },
    sources,
    claims: rows.some((row) => row.claims === 'failed') ? 'failed' : claims,
    readChars,
    rows: report,
  }
  if (!sql) return answered
  const queried = await answerBySql(call, withSources(material, [derivedSource(TABLE_LABEL, table)]), sql)
  const { answer, fullChars, queries, reading = answered.reading } = queried
  return { ...answered, answer, fullChars, queries, reading, ...joinedClaims(answered, queried) }
}

/** The cells' claims lie in the documents, and those of an answer about a long result lie in that result. */
function joinedClaims(cells: Answered, result: Answered): Pick<Answered, 'sources' | 'claims'> {
  const sources = [...cells.sources, ...result.sources]
  if (cells.claims === 'failed' || result.claims === 'failed') return { sources, claims: 'failed' }
  const later = result.claims.map((claim) =>
    'evidence' in claim
      ? { ...claim, evidence: { ...claim.evidence, source: claim.evidence.source + cells.sources.length } }
      : claim,
  )
  return { sources, claims: [...later, ...cells.claims] }
}

function emptyTable(fields: string[]): Source {
  const rows = [{ cells: ['file', ...fields] }, { cells: ['a document', ...fields.map(() => '')] }]
  const blocks = [{ kind: 'table' as const, rows, headerRows: 1 }]
  return derivedSource(TABLE_LABEL, packDocument(render({ format: 'table', blocks }, { links: false })))
}
