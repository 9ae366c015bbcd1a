import { oneLine } from '../common/text.ts'
import type { Report, Where } from './report.ts'

/**
 * The report with no words of the source but those that the status had room for. It is saved in the conversation's
 * log, which DSH may send to a provider that the user kept the material from.
 */
export function toldReport(report: Report, status: string): Report {
  const ifTold = (words: string | undefined): string | undefined =>
    words && status.includes(oneLine(words)) ? words : undefined
  const told = (where: Where): Where => ({
    ...where,
    sheet: ifTold(where.sheet),
    heading: ifTold(where.heading),
    column: ifTold(where.column),
    words: ifTold(where.words),
  })
  return {
    ...report,
    parts: report.parts && { ...report.parts, unread: report.parts.unread.map(told) },
    claims: report.claims.map((claim) => {
      if ('evidence' in claim) return { ...claim, evidence: told(claim.evidence) }
      return claim.verdict === 'calculated' && !claim.isShown
        ? { ...claim, working: ifTold(claim.working) ?? '' }
        : claim
    }),
  }
}
