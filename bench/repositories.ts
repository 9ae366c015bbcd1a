import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { startRealFs } from '../test/support/disk.ts'
import { loadPlugin, model } from '../test/support/plugin-host.ts'
import { note, reportShare } from './report.ts'

const TARGET = 0.85
const PACKAGES = join(import.meta.dirname, '../node_modules')

/** The question, its phrases, and the file and text of the line that answers it. Ranking is never tuned on every third. */
const QUESTIONS = {
  undici: [
    [
      'Where is the first retry delay set?',
      ['retry delay', 'minTimeout', 'backoff'],
      'lib/handler/retry-handler.js',
      'minTimeout ?? 500',
    ],
    [
      'How many times is a request retried by default?',
      ['maxRetries', 'retry count'],
      'lib/handler/retry-handler.js',
      'maxRetries ?? 5',
    ],
    ['How long are DNS answers cached by default?', ['dns cache', 'ttl'], 'lib/interceptor/dns.js', 'maxTTL ?? 10e3'],
    [
      'How many content encodings may a response have before decompression refuses it?',
      ['content-encoding', 'too many', 'decompress'],
      'lib/interceptor/decompress.js',
      'maxContentEncodings = 5',
    ],
    [
      'What is the largest entry that the SQLite cache stores?',
      ['sqlite', 'max entry size'],
      'lib/cache/sqlite-cache-store.js',
      'const MAX_ENTRY_SIZE =',
    ],
    [
      'How many responses does the memory cache hold?',
      ['MemoryCacheStore', 'max count', 'limit'],
      'lib/cache/memory-cache-store.js',
      '#maxCount = 1024',
    ],
    [
      'What is the resolution of the fast timers?',
      ['timer resolution', 'fast timer'],
      'lib/util/timers.js',
      'const RESOLUTION_MS =',
    ],
    [
      'After how many redirects does fetch give up?',
      ['redirect count', 'too many redirects'],
      'lib/web/fetch/index.js',
      'redirectCount === 20',
    ],
    [
      'What is the default keep-alive timeout of a client?',
      ['keepAliveTimeout', 'keep-alive default'],
      'lib/dispatcher/client.js',
      'keepAliveTimeout == null ?',
    ],
    [
      'How long may connecting take by default?',
      ['connect timeout', 'buildConnector'],
      'lib/core/connect.js',
      'timeout == null ?',
    ],
    [
      'Which error code does a headers timeout have?',
      ['HeadersTimeoutError', 'code'],
      'lib/core/errors.js',
      "'UND_ERR_HEADERS_TIMEOUT'",
    ],
    [
      'Where is the no_proxy variable read?',
      ['no_proxy', 'process.env'],
      'lib/dispatcher/env-http-proxy-agent.js',
      'process.env.no_proxy',
    ],
    [
      'How is the mask of a WebSocket frame generated?',
      ['mask', 'random', 'websocket frame'],
      'lib/web/websocket/frame.js',
      'function generateMask',
    ],
    [
      'How long does EventSource wait before reconnecting?',
      ['reconnection time', 'reconnect delay'],
      'lib/web/eventsource/eventsource.js',
      'const defaultReconnectionTime',
    ],
    [
      'Where are cookie names validated?',
      ['cookie name', 'invalid cookie'],
      'lib/web/cookies/util.js',
      'function validateCookieName',
    ],
    [
      'How much of a body does the dump interceptor read?',
      ['dump', 'maxSize'],
      'lib/interceptor/dump.js',
      '#maxSize = 1024',
    ],
  ],
  'zod/src': [
    ['Which pattern validates a ULID?', ['ulid', 'regex'], 'v4/core/regexes.ts', 'export const ulid'],
    [
      'How does multipleOf avoid floating-point errors in v4?',
      ['multipleOf', 'remainder', 'float'],
      'v4/core/util.ts',
      'export function floatSafeRemainder',
    ],
    [
      'Where is an error turned into readable text?',
      ['prettify', 'pretty error'],
      'v4/core/errors.ts',
      'export function prettifyError',
    ],
    [
      'How does it find out whether eval is allowed?',
      ['eval', 'new Function', 'jitless'],
      'v4/core/util.ts',
      'export const allowsEval',
    ],
    [
      'Where is the global registry created?',
      ['globalRegistry'],
      'v4/core/registries.ts',
      'export const globalRegistry',
    ],
    ['What are the bounds of int64?', ['int64', 'range', 'minimum'], 'v4/core/util.ts', '9223372036854775807'],
    ['Where is treeifyError implemented?', ['treeifyError'], 'v4/core/errors.ts', 'export function treeifyError<T, U>'],
    ['How is a JWT checked in v4?', ['jwt', 'header', 'alg'], 'v4/core/schemas.ts', 'export function isValidJWT'],
    [
      'What is thrown when a synchronous parse meets a promise?',
      ['synchronous parse', 'promise', 'async error'],
      'v4/core/core.ts',
      'Encountered Promise during synchronous parse',
    ],
    [
      'How are the two results of an intersection merged in v4?',
      ['intersection', 'merge values'],
      'v4/core/schemas.ts',
      'function mergeValues',
    ],
    [
      'How is the message of an issue chosen?',
      ['finalizeIssue', 'error map', 'customError'],
      'v4/core/util.ts',
      'export function finalizeIssue',
    ],
    ['Which strings does stringbool take as true?', ['stringbool', 'truthy'], 'v4/core/api.ts', '"true", "1", "yes"'],
    [
      'Where is the global configuration changed?',
      ['globalConfig', 'config'],
      'v4/core/core.ts',
      'export function config(',
    ],
    ['How is a hostname validated?', ['hostname', 'regex'], 'v4/core/regexes.ts', 'export const hostname'],
  ],
}

/** The line must come under its file's name and after its number. */
async function isShown(host, top, [prompt, search, file, text]) {
  const lines = (await readFile(join(top, file), 'utf8')).split('\n')
  const at = lines.findIndex((line) => line.includes(text))
  if (at < 0) throw new Error(`${file} lacks ${JSON.stringify(text)}. Give this question the line that answers it.`)
  host.requests = []
  await host.squeeze({ file: top, prompt, search })
  return host.requests[0].text
    .split('<source-')
    .some((source) => source.split('\n', 1)[0].includes(file) && source.includes(`\n${at + 1}: ${lines[at]}`))
}

export async function run({ packed }) {
  const host = await loadPlugin(packed.folder, {
    services: { fs: await startRealFs() },
    windows: { small: { window: 8192 } },
    config: { checkAnswers: false, models: [model('small')] },
  })
  const results = []
  try {
    for (const [folder, questions] of Object.entries(QUESTIONS))
      for (const question of questions)
        results.push({ prompt: question[0], isShown: await isShown(host, join(PACKAGES, folder), question) })
  } finally {
    await host.unload()
  }
  const shown = (some) => some.filter(({ isShown }) => isShown).length
  const heldOut = results.filter((_, index) => index % 3 === 2)
  reportShare('8,192 tokens, the answering line in the first request', shown(results), results.length, TARGET)
  note('  of the questions held out from tuning', `${shown(heldOut)} of ${heldOut.length}`)
  for (const [index, { prompt, isShown }] of results.entries())
    if (!isShown && index % 3 !== 2) note('  not shown', prompt)
}
