import { isIP } from 'node:net'
import ipaddr from 'ipaddr.js'
import { isLocalName } from './address.ts'
import { type AddressRule, SourceFailure } from './problems.ts'

export type Zone = 'public' | 'private'
type Standing = Zone | 'metadata'
type Address = ipaddr.IPv4 | ipaddr.IPv6

export interface HopRules {
  refusePrivate: boolean
  /** Whether an earlier hop of this download was public. */
  afterPublic: boolean
}

const METADATA_NAMES = new Set(['metadata.google.internal', 'metadata.goog'])
/** Those outside the link-local ranges: Alibaba, Azure, Oracle, and AWS and Google over IPv6. */
const METADATA_ADDRESSES = new Set(['100.100.100.200', '168.63.129.16', '192.0.0.192', 'fd00:ec2::254', 'fd20:ce::254'])
const FAKE_IP_RANGE = ipaddr.IPv4.parseCIDR('198.18.0.0/15')

/** Which of a host's addresses may be connected to. All that are returned lie in one zone. */
export function admitAddresses(host: string, resolved: string[], rules: HopRules): { addresses: string[]; zone: Zone } {
  // A fake-IP proxy hands out such addresses, often with a unique-local twin, for every public name.
  const fakeIp = !isIP(host) && resolved.some((address) => isFakeIp(unwrap(address)))
  const inZone = (zone: Zone): string[] => resolved.filter((address) => standingOf(address, fakeIp) === zone)
  const publicAddresses = inZone('public')
  if (publicAddresses.length > 0) return { addresses: publicAddresses, zone: 'public' }
  const addresses = inZone('private')
  return { addresses, zone: admit(host, addresses.length > 0 ? 'private' : 'metadata', rules) }
}

/** Judges what the address itself shows, which behind a proxy is all there is to go by. */
export function admitName(host: string, rules: HopRules): Zone {
  if (isIP(host)) return admit(host, standingOf(host, false), rules)
  if (METADATA_NAMES.has(host)) return admit(host, 'metadata', rules)
  return admit(host, isLocalName(host) ? 'private' : 'public', rules)
}

export function isLoopback(host: string): boolean {
  return isIP(host) ? ['loopback', 'unspecified'].includes(unwrap(host).range()) : isLocalName(host)
}

function admit(host: string, standing: Standing, rules: HopRules): Zone {
  const refuse = (rule: AddressRule): never => {
    throw new SourceFailure({ code: 'address-refused', rule, host })
  }
  if (standing === 'metadata') return refuse('metadata')
  if (standing === 'private' && rules.refusePrivate) return refuse('private')
  if (standing === 'private' && rules.afterPublic) return refuse('public-to-private')
  return standing
}

function standingOf(text: string, fakeIp: boolean): Standing {
  const address = unwrap(text)
  const range = address.range()
  if (range === 'linkLocal' || METADATA_ADDRESSES.has(address.toString())) return 'metadata'
  if (fakeIp && (isFakeIp(address) || range === 'uniqueLocal')) return 'public'
  return range === 'unicast' ? 'public' : 'private'
}

const isFakeIp = (address: Address): boolean => address instanceof ipaddr.IPv4 && address.match(FAKE_IP_RANGE)

/** An IPv6 address that carries an IPv4 one (mapped, NAT64, 6to4) is judged as the one that it carries. */
function unwrap(text: string): Address {
  const address = ipaddr.process(text.replace(/%.*/, ''))
  const start = ({ rfc6052: 12, rfc6145: 12, '6to4': 2 } as Record<string, number>)[address.range()]
  return start ? ipaddr.fromByteArray(address.toByteArray().slice(start, start + 4)) : address
}
