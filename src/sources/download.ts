import type { CookieJar } from 'tough-cookie'
import { fetch, type Response } from 'undici'
import { Failure } from '../common/failure.ts'
import type { SourceBytes } from '../common/input.ts'
import { addressToRead, isWebScheme } from './address.ts'
import { ACCEPTED_CODINGS, readBody } from './body.ts'
import { SourceFailure } from './problems.ts'
import { type Network, routeTo, systemNetwork } from './route.ts'
import { Wire } from './wire.ts'

const MAX_REDIRECTS = 20
const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308])
const HEADERS = {
  accept: 'text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, */*;q=0.8',
  'accept-encoding': ACCEPTED_CODINGS,
  'user-agent': 'Mozilla/5.0 (compatible; dsh-squeeze)',
}

export async function download(
  address: string,
  refusePrivate: boolean,
  signal: AbortSignal,
  network: Network = systemNetwork,
): Promise<SourceBytes> {
  let cookies: CookieJar | undefined
  const rules = { refusePrivate, afterPublic: false }
  let url = addressToRead(new URL(address))
  try {
    for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
      const wire = new Wire()
      const { dispatcher, zone } = await routeTo(url, rules, network, wire, signal)
      try {
        const cookie = await cookies?.getCookieString(url.href)
        const headers = cookie ? { ...HEADERS, cookie } : HEADERS
        const response = await fetch(url, {
          dispatcher: dispatcher.compose(wire.keepEncoded),
          headers,
          redirect: 'manual',
          signal,
        })
        const page = REDIRECT_STATUSES.has(response.status) ? undefined : await readPage(response, url, wire, signal)
        const location = page ? await refreshOf(page, url) : response.headers.get('location')
        if (page && !location) return page
        for (const line of response.headers.getSetCookie()) {
          // Loaded only now: together with undici, it would hold up the host's event loop for too long.
          cookies ??= new (await import('tough-cookie')).CookieJar(undefined, { looseMode: true })
          await cookies.setCookie(line, url.href, { ignoreError: true })
        }
        rules.afterPublic ||= zone === 'public'
        url = addressToRead(redirectTarget(location ?? '', url))
      } finally {
        await dispatcher.destroy()
      }
    }
  } catch (error) {
    signal.throwIfAborted()
    throw error instanceof Failure ? error : new SourceFailure({ code: 'unreachable', detail: rootCause(error) })
  }
  throw new SourceFailure({ code: 'redirect-loop', hops: MAX_REDIRECTS })
}

/** A page that only reloads itself sends its reader nowhere. */
async function refreshOf({ bytes, contentType = '' }: SourceBytes, url: URL): Promise<string | undefined> {
  if (!/html/i.test(contentType)) return undefined
  const location = (await import('./refresh.ts')).promptRefreshOf(bytes)
  const target = location ? URL.parse(location, url.href) : null
  return target && isWebScheme(target) && target.href.split('#')[0] !== url.href.split('#')[0] ? location : undefined
}

function redirectTarget(written: string, from: URL): URL {
  // Header values arrive as Latin-1, but servers put raw UTF-8 in this one.
  const location = written.replace(/[\x80-\xff]/g, (byte) => {
    return `%${byte.charCodeAt(0).toString(16).toUpperCase()}`
  })
  const target = location ? URL.parse(location, from.href) : null
  if (target && isWebScheme(target) && !target.username && !target.password) return target
  throw new SourceFailure({ code: 'bad-redirect', location })
}

async function readPage(response: Response, url: URL, wire: Wire, signal: AbortSignal): Promise<SourceBytes> {
  // We ask for no range, so a 206 is a piece of the page posing as the whole.
  if (!response.ok || response.status === 206) throw new SourceFailure({ code: 'http-status', status: response.status })
  const contentType = response.headers.get('content-type') ?? undefined
  return { bytes: await readBody(response, wire, signal), name: url.pathname, contentType, baseUrl: url.href }
}

/** `fetch` says only "fetch failed" or "terminated", and keeps the reason underneath. */
function rootCause(error: unknown): string {
  if (!(error instanceof Error)) return String(error)
  const inner = error instanceof AggregateError ? error.errors[0] : error.cause
  return inner instanceof Error ? rootCause(inner) : error.message
}
