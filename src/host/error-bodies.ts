import { Parser } from 'htmlparser2'

/** Not any tag: a server's own sentence can hold `<model>` or `a < b`. */
const PAGE_START = /<(?:!doctype html|\?xml|html|head|body|title|h1|center|div|pre|p)[\s>]/i
const UNSHOWN = new Set(['script', 'style', 'svg', 'noscript', 'template'])
/** A gateway wraps the body of the server behind it in one of its own. */
const MAX_WRAPPINGS = 3

/** The text of an error page, such as a proxy sends, after whatever stood before it. Undefined if there is no page. */
export function withoutHtml(message: string): string | undefined {
  const words = withoutJson(message)
  const start = words.search(PAGE_START)
  if (start < 0) return undefined
  const lines = [words.slice(0, start)]
  let text = ''
  let unshownDepth = 0
  const atTag = (step: number) => (name: string) => {
    if (UNSHOWN.has(name)) unshownDepth += step
    lines.push(text)
    text = ''
  }
  new Parser({
    onopentagname: atTag(1),
    onclosetag: atTag(-1),
    ontext(piece) {
      if (unshownDepth === 0) text += piece
    },
  }).end(words.slice(start))
  // The title and the heading mostly say the same.
  return [...new Set([...lines, text].map((line) => line.replace(/\s+/g, ' ').trim()))].filter(Boolean).join(' ')
}

/** The host passes on a server's error body as it came, such as `429: {"message":"Slow down"}`. */
export function withoutJson(message: string, wrappings = MAX_WRAPPINGS): string {
  const start = message.search(/\[\s{0,9}\{|\{/)
  if (start < 0 || wrappings === 0) return message
  try {
    const [body] = [JSON.parse(message.slice(start))].flat()
    const words = body.error?.message ?? body.message ?? body.error ?? body.detail
    return typeof words === 'string' ? message.slice(0, start) + withoutJson(words, wrappings - 1) : message
  } catch {
    return message
  }
}
