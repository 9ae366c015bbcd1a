import { hostOf, isWebScheme } from './address.ts'
import { isLoopback } from './address-rules.ts'

export type Environment = Record<string, string | undefined>

/** Mirrors DSH's own rules, since its global dispatcher does not reach our connections. */
export function proxyFor(url: URL, environment: Environment): URL | undefined {
  const variable = (name: string): string | undefined =>
    environment[name]?.trim() || environment[name.toUpperCase()]?.trim() || undefined
  if (isLoopback(hostOf(url)) || isExempt(url, variable('no_proxy') ?? '')) return undefined
  const named =
    url.protocol === 'https:'
      ? (variable('https_proxy') ?? variable('all_proxy') ?? variable('http_proxy'))
      : (variable('http_proxy') ?? variable('all_proxy'))
  const proxy = URL.parse(named ?? '')
  return proxy && isWebScheme(proxy) ? proxy : undefined
}

function isExempt(url: URL, noProxy: string): boolean {
  const host = hostOf(url)
  const port = url.port || (url.protocol === 'https:' ? '443' : '80')
  return noProxy
    .toLowerCase()
    .split(/[\s,]+/)
    .some((entry) => {
      if (entry === '*') return true
      const [, written = entry, entryPort = port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? []
      const name = written.replace(/^\*?\.|^\[|\]$|\.$/g, '')
      return name !== '' && entryPort === port && (host === name || host.endsWith(`.${name}`))
    })
}
