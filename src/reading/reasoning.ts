const THINK_TAG = /<(\/?)(?:think|thinking|thought|reasoning)>/gi

/**
 * Removes reasoning that a local model wrote into its answer. Some chat templates supply the opening tag themselves,
 * so a closing tag alone ends reasoning that began with the reply.
 */
export function withoutReasoning(reply: string): string {
  let answer = ''
  let from = 0
  let thinking = false
  for (const { 0: tag, 1: closes, index } of reply.matchAll(THINK_TAG)) {
    if (isQuoted(reply, index, tag.length)) continue
    if (!thinking) answer = closes ? '' : answer + reply.slice(from, index)
    thinking = !closes
    from = index + tag.length
  }
  return (thinking ? answer : answer + reply.slice(from)).trim()
}

/** An answer about such tags names them in backticks or quotation marks. */
function isQuoted(reply: string, index: number, length: number): boolean {
  const before = reply.slice(Math.max(0, index - 200), index).replace(/^[\s\S]*\n/, '')
  const after = reply.slice(index + length, index + length + 200).replace(/\n[\s\S]*/, '')
  if (before.split('`').length % 2 === 0 && after.includes('`')) return true
  return /["'“]$/.test(before) && /^["'”]/.test(after)
}
