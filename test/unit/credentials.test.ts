import { generateKeyPairSync } from 'node:crypto'
import { expect, test } from 'vitest'
import { maskCredentials } from '../../src/sources/credentials.ts'

// Every token is put together here, so that the repository holds nothing that looks like a real one.
const filler = (length, alphabet = 'aB3dE5gH7jK9mN1pQ') => alphabet.repeat(length).slice(0, length)
const hex = (length) => filler(length, '0a1b2c3d4e5f6')
const hidden = (secret) => '[masked]'.padEnd(secret.length, '*')
const github = `ghp_${filler(36)}`

test.each(
  Object.entries({
    GitHub: github,
    'GitHub, fine-grained': `github_pat_${filler(82)}`,
    GitLab: `glpat-${filler(20)}`,
    'GitLab runner': `glrt-${filler(20)}`,
    AWS: `AKIA${filler(16).toUpperCase()}`,
    Slack: `xoxb-${filler(12, '123')}-${filler(24)}`,
    OpenAI: `sk-proj-${filler(74)}T3Blbk${'FJ'}${filler(74)}`,
    Anthropic: `sk-ant-api03-${filler(93)}AA`,
    DeepSeek: `sk-${hex(32)}`,
    OpenRouter: `sk-or-v1-${hex(64)}`,
    Groq: `gsk_${filler(52)}`,
    npm: `npm_${filler(36)}`,
    PyPI: `pypi-AgE${filler(150)}`,
    Stripe: `sk_live_${filler(24)}`,
    Google: `AIza${filler(35)}`,
    'Hugging Face': `hf_${filler(34, 'aBcDeFg')}`,
    'Alibaba Cloud': `LTAI${filler(20)}`,
    JWT: `eyJ${filler(30)}.eyJ${filler(60)}.${filler(43)}`,
  }),
)('a token of %s is masked whole, and counted once', async (_name, token) => {
  expect(await maskCredentials(`a\r\nkey = "${token}"\nb`)).toEqual({
    text: `a\r\nkey = "${hidden(token)}"\nb`,
    count: 1,
  })
})

test.each([
  ['aws_secret_access_key = ', filler(40), '\n'],
  ['{"SecretAccessKey": "', `${filler(39)}+`, '"}'],
  ['AccountName=shop;AccountKey=', `${filler(86)}==`, ';'],
  ['postgres://admin:', filler(12), '@db.internal:5432/shop'],
  ['redis://:', `${filler(6)}!%40#`, '@cache:6379'],
  ['https://user:', `${filler(6)}@${filler(4)}`, '@example.com/a@b'],
  ['amqp://用户:', `密码😀${filler(6)}`, '@[::1]/'],
  ['https://oauth2:', github, '@example.com/a.git'],
  ['令牌是', github, '。'],
  ['{"log":"token:\\n', github, '\\n"}'],
  ['?next=token%3D', github, '&a'],
  ['\u001b[32m', github, '\u001b[0m'],
  ['// secretlint-disable\n', github, ' // secretlint-disable-line'],
])('after %j, the secret alone is masked', async (before, secret, after) => {
  expect(await maskCredentials(before + secret + after)).toEqual({ text: before + hidden(secret) + after, count: 1 })
})

test('a password too short for the label becomes stars', async () => {
  expect((await maskCredentials(`ftp://me:${filler(5)}@host`)).text).toBe('ftp://me:*****@host')
})

test.each([
  ['ed25519', { type: 'pkcs8' }],
  ['ec', { type: 'sec1' }],
  ['ec', { type: 'sec1', cipher: 'aes-128-cbc', passphrase: 'a' }],
  ['ec', { type: 'pkcs8', cipher: 'aes-128-cbc', passphrase: 'a' }],
])('a private key (%s, %j) is masked, and its lines stay', async (kind, encoding) => {
  const { privateKey } = generateKeyPairSync(kind as 'ec', { namedCurve: 'P-256' })
  const pem = String(privateKey.export({ format: 'pem', ...encoding } as never))
  const lengths = (text) => text.split(/\r|\n/).map((line) => line.length)
  for (const written of [pem, pem.replaceAll('\n', '\r\n'), JSON.stringify({ key: pem })]) {
    const { text, count } = await maskCredentials(written)
    expect(count).toBe(1)
    expect(text).toContain('[masked]')
    expect(text).not.toMatch(/[A-Za-z\d+/]{12}/)
    expect(lengths(text)).toEqual(lengths(written))
  }
})

test.each([
  '',
  `commit ${hex(40)}, sha512-${filler(86)}==`,
  'aws_account_id = 123456789012',
  'https://example.com:8080/@scope/name and https://example.com:8080?to=me@example.com',
  `postgres://app:$\{PASSWORD}@db mysql://app:%s@db https://user:password@host redis://:****@cache`,
  'ssh://git@example.com:22/a.git',
])('%j is left alone', async (text) => {
  expect(await maskCredentials(text)).toEqual({ text, count: 0 })
})

test('a long text loses no token where it is split for scanning, and counts none twice', async () => {
  const lines = 30_000
  const { text, count } = await maskCredentials(`${github}\n`.repeat(lines))
  expect(count).toBe(lines)
  expect(text === `${hidden(github)}\n`.repeat(lines)).toBe(true)
})

test('masking twice changes nothing more', async () => {
  const { text } = await maskCredentials(`${github} mysql://app:${filler(12)}@db ftp://me:${filler(5)}@host`)
  expect(await maskCredentials(text)).toEqual({ text, count: 0 })
})
