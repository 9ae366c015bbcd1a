import { isIP } from 'node:net'

type ParsedAddress = { url: string } | { fault: 'malformed' | 'scheme' | 'credentials' }

export const isWebScheme = (url: URL): boolean => url.protocol === 'http:' || url.protocol === 'https:'

/** Without the brackets of an IPv6 literal or the dot that may end a full name. */
export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$|\.$/g, '')

export const isLocalName = (host: string): boolean => host === 'localhost' || host.endsWith('.localhost')

/** Takes an address as a model writes it, and gives one spelling for each resource. */
export function parseAddress(written: string): ParsedAddress {
  const text = written.trim().replace(/^<(.*)>$/, '$1')
  // In "example.com:8080/x" and "localhost:3000", what looks like a scheme is a host.
  const hasScheme = /^[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))/i.test(text)
  const url = hasScheme ? URL.parse(text) : parseWithoutScheme(text)
  if (!url) return { fault: 'malformed' }
  if (!isWebScheme(url)) return { fault: 'scheme' }
  if (url.username || url.password) return { fault: 'credentials' }
  url.hash = ''
  return { url: url.href }
}

function parseWithoutScheme(text: string): URL | null {
  if (/^(?:\.|~|\\|\/(?!\/))/.test(text)) return null
  const rest = text.replace(/^\/\//, '')
  const plain = URL.parse(`http://${rest}`)
  if (!plain) return null
  const host = hostOf(plain)
  if (isIP(host) || isLocalName(host)) return plain
  if (host.includes('.')) return URL.parse(`https://${rest}`)
  return plain.port ? plain : null
}

/** GitHub's `/blob/` page wraps a file in an application. Whoever names one wants the file. */
export function addressToRead(url: URL): URL {
  const blob = /^(?:www\.)?github\.com$/.test(url.host) && /^(\/[^/]+\/[^/]+)\/blob(\/.+)$/.exec(url.pathname)
  return blob ? new URL(`https://raw.githubusercontent.com${blob[1]}${blob[2]}`) : url
}
