/** Fills in the form that ends a request for `fields`, from the document's own `label: value` lines. */
export function fieldsReply(request: string, document: string): string | undefined {
  const closing = request.slice(request.lastIndexOf('\n</source-'))
  if (closing.includes('\nQuestion: ')) return undefined
  const lines = closing.trimEnd().split('\n')
  const labels = lines.slice(lines.findLastIndex((line) => !line.endsWith(':')) + 1)
  const stated = document.split('\n').map((line) => line.trim())
  const lineFor = (label: string): string =>
    stated.find((line) => line.toLowerCase().startsWith(label.toLowerCase())) ?? `${label} not stated`
  return labels.map(lineFor).join('\n') || undefined
}
