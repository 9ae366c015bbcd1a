import { expect, test } from 'vitest'
import { hostOf, parseAddress } from '../../src/sources/address.ts'
import { admitName } from '../../src/sources/address-rules.ts'
import { proxyFor } from '../../src/sources/proxy.ts'

test.each([
  ['example.com/a b', 'https://example.com/a%20b'],
  [' <HTTP://Example.com:80/#x> ', 'http://example.com/'],
  ['example.com:8443/x', 'https://example.com:8443/x'],
  ['localhost:3000', 'http://localhost:3000/'],
  ['//例子.测试/页', 'https://xn--fsqu00a.xn--0zwm56d/%E9%A1%B5'],
  ['./notes.txt', undefined],
  ['C:\\notes.txt', undefined],
])('reads the address %j', (written, url) => {
  expect(parseAddress(written).url).toBe(url)
})

test.each(['169.254.169.254', '0xa9fea9fe', '[::ffff:a9fe:a9fe]', 'metadata.google.internal.'])(
  'refuses %s by its name alone',
  (host) => {
    expect(() => admitName(hostOf(new URL(`http://${host}/`)), { refusePrivate: false, afterPublic: false })).toThrow(
      'address-refused',
    )
  },
)

test.each([
  ['https://a.test', { https_proxy: 'http://lower', HTTPS_PROXY: 'http://upper' }, 'lower'],
  ['https://a.test', { https_proxy: ' ', ALL_PROXY: 'http://all', http_proxy: 'http://plain' }, 'all'],
  ['https://a.test', { HTTP_PROXY: 'http://plain' }, 'plain'],
  ['http://a.test', { https_proxy: 'http://secure' }, undefined],
  ['https://a.test', { https_proxy: 'socks5://socks', http_proxy: 'http://plain' }, undefined],
  ['http://127.0.0.2', { http_proxy: 'http://plain' }, undefined],
  ['http://b.a.test', { http_proxy: 'http://plain', no_proxy: 'x, *.A.test' }, undefined],
  ['http://ba.test', { http_proxy: 'http://plain', no_proxy: 'a.test' }, 'plain'],
  ['http://a.test', { http_proxy: 'http://plain', no_proxy: 'a.test:8080' }, 'plain'],
  ['http://a.test:8080', { http_proxy: 'http://plain', no_proxy: 'a.test:8080' }, undefined],
  ['http://a.test', { http_proxy: 'http://plain', NO_PROXY: '*' }, undefined],
])('chooses the proxy for %s under %j', (url, environment, proxy) => {
  expect(proxyFor(new URL(url), environment)?.hostname).toBe(proxy)
})
