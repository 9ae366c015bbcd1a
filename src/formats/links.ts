export interface LinkOptions {
  links: boolean
  baseUrl?: string
}

/** No part of a link reads past a bracket that could open the next one, so the time is linear. */
const INLINE_CODE_OR_LINK =
  /`[^`]+`|(?<!\\)(!?)\[((?:\\.|[^[\]\\])*)\]\(<?((?:[^\s()<>[]|\[\]|\([^\s()[]*\))*)>?(?: "[^"[]*")?\)/g

/** Undefined for a target that leads nowhere a reader could go. */
export function absoluteAddress(href: string, baseUrl: string | undefined): string | undefined {
  const written = href.trim()
  if (written === '' || written.startsWith('#') || /^(?:javascript|data|blob):/i.test(written)) return undefined
  return URL.parse(written, baseUrl)?.href ?? written.replace(/\s/g, '%20')
}

/** Makes the inline links of Markdown absolute, or leaves only their text. Code stays as it is. */
export function rewriteLinks(markdown: string, { links, baseUrl }: LinkOptions): string {
  const rewrite = (whole: string, bang: string | undefined, text: string, href: string): string => {
    if (bang === undefined) return whole
    const address = links ? absoluteAddress(href, baseUrl) : undefined
    return address ? `${bang}[${text}](${address})` : text
  }
  let inCode = false
  return markdown.replace(/^.*$/gm, (line) => {
    if (/^\s*(?:```|~~~)/.test(line)) inCode = !inCode
    return inCode || !line.includes('](') ? line : line.replace(INLINE_CODE_OR_LINK, rewrite)
  })
}
