const SURE_ERRORS = [
  /\b(?:FAIL(?:ED|URE)?|ERROR|FATAL|PANIC|Traceback|Segmentation fault)\b|ERR!/,
  /(?:Error|Exception)(?::|$)/,
  /\b(?:error|fatal|panic)(?:\[\w+\]| [A-Z]+\d+)?:/,
  /^\s*(?:[✗✘✖×●]|not ok\b|E {2})/,
]
const LIKELY_ERROR =
  /\b(?:errors?|fail(?:s|ed|ing|ure)?|fatal|panic(?:ked)?|exception|denied|refused|undefined reference|fehler|erreur|erro|errore)\b|错误|失败|錯誤|失敗|エラー|오류|실패|ошибк|помилк|خطأ/i
const PASSING = /^\s*(?:[✓✔√]|ok\b|PASS\b)|\b(?:PASSED|\.\.\. ok)\b|\b(?:0|no) (?:errors?|fail)/
const FATAL =
  /\b(?:FATAL|PANIC|CRIT(?:ICAL)?|EMERG|Traceback|Segmentation fault|[Oo]ut of memory)\b|\b(?:fatal|panic)[:"]/
const WARNING = /\bWARN(?:ING)?\b|\bwarn(?:ing)?[:"]|警告/

export const reportsSuccess = (line: string): boolean => PASSING.test(line)

export const isSureError = (line: string): boolean => SURE_ERRORS.some((pattern) => pattern.test(line))

export const isLikelyError = (line: string): boolean => LIKELY_ERROR.test(line)

/** 3 for a crash, 2 for an error, 1 for a warning or what may be an error, and else 0. */
export function severityOf(record: string): number {
  if (FATAL.test(record)) return 3
  if (isSureError(record) || /"(?:level|severity)": ?"error"|level=error|\[error\]/i.test(record)) return 2
  return Number(WARNING.test(record) || (isLikelyError(record) && !reportsSuccess(record)))
}
