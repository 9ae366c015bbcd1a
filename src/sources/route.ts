import { lookup } from 'node:dns/promises'
import { isIP, type LookupFunction } from 'node:net'
import { Agent, buildConnector, type Dispatcher, Pool, ProxyAgent } from 'undici'
import { hostOf } from './address.ts'
import { admitAddresses, admitName, type HopRules, type Zone } from './address-rules.ts'
import { type Environment, proxyFor } from './proxy.ts'
import type { Wire } from './wire.ts'

export interface Network {
  environment: Environment
  resolve(host: string): Promise<string[]>
  /** Makes a connector that reaches these addresses and no others. */
  connectorFor(addresses: string[], signal: AbortSignal): buildConnector.connector
}

/** The download's own deadline is the only one. Idle HTTP/2 connections can raise uncaught errors in the host. */
const CLIENT_OPTIONS = { maxHeaderSize: 256 * 1024, allowH2: false, headersTimeout: 0, bodyTimeout: 0 }

export const systemNetwork: Network = {
  environment: process.env,
  resolve: async (host) => (await lookup(host, { all: true })).map(({ address }) => address),
  connectorFor(addresses, signal) {
    const found = addresses.map((address) => ({ address, family: isIP(address) }))
    // Asking DNS again could give an address that the rules never saw.
    const pinned: LookupFunction = (_host, _options, callback) => process.nextTick(callback, null, found)
    return buildConnector({ lookup: pinned, autoSelectFamily: true, allowH2: false, timeout: 0, signal })
  },
}

/** Applies the address rules to one hop, and returns a dispatcher for that hop alone. The caller destroys it. */
export async function routeTo(
  url: URL,
  rules: HopRules,
  network: Network,
  wire: Wire,
  signal: AbortSignal,
): Promise<{ dispatcher: Dispatcher; zone: Zone }> {
  const host = hostOf(url)
  const zoneByName = admitName(host, rules)
  const proxy = proxyFor(url, network.environment)
  if (proxy) return { dispatcher: throughProxy(proxy, wire, signal), zone: zoneByName }
  const { addresses, zone } = admitAddresses(host, isIP(host) ? [host] : await network.resolve(host), rules)
  const connect = wire.watching(network.connectorFor(addresses, signal))
  return { dispatcher: new Agent({ ...CLIENT_OPTIONS, connect }), zone }
}

function throughProxy(proxy: URL, wire: Wire, signal: AbortSignal): Dispatcher {
  return new ProxyAgent({
    ...CLIENT_OPTIONS,
    uri: proxy.href,
    proxyTls: { signal } as buildConnector.BuildOptions,
    // For a plain http address, ProxyAgent passes none of the options above to the pool that it makes.
    factory: (origin, options) => {
      const connect = wire.watching((options as { connect: buildConnector.connector }).connect)
      return new Pool(origin, { ...options, ...CLIENT_OPTIONS, connect })
    },
  })
}
