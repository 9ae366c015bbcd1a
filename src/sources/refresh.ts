import { Parser } from 'htmlparser2'

/** A page that waits longer is meant to be read first. */
const MAX_DELAY_SECONDS = 5
const HEAD_BYTES = 32 * 1024

/** Where a page sends its reader at once, as written, with one character for each byte. */
export function promptRefreshOf(page: Uint8Array): string | undefined {
  let instruction: string | undefined
  // What stands in these is not for a reader whose browser works.
  let inertDepth = 0
  const isInert = (name: string): boolean => name === 'noscript' || name === 'template'
  new Parser({
    onopentag(name, { 'http-equiv': header, content }) {
      if (isInert(name)) inertDepth++
      if (name === 'meta' && inertDepth === 0 && header?.toLowerCase() === 'refresh') instruction ??= content
    },
    onclosetag(name) {
      if (isInert(name)) inertDepth--
    },
  }).end(Buffer.from(page.subarray(0, HEAD_BYTES)).toString('latin1'))

  const [opening, delay] = /^([\d.]{1,9})[\s;,]{1,9}(?:url\s{0,9}=\s{0,9})?/i.exec(instruction?.trim() ?? '') ?? []
  if (!instruction || !opening || !(Number(delay) <= MAX_DELAY_SECONDS)) return undefined
  const address = instruction.trim().slice(opening.length)
  const quote = /^['"]/.exec(address)?.[0]
  return (quote ? address.split(quote)[1] : address) || undefined
}
