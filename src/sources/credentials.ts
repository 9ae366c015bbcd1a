import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types'

type Span = [start: number, end: number]

/** What secretlint's rules hand back through our translator: the kind of finding, and the text that they found. */
interface Finding {
  message: { kind: string; found: string }
  range: Span
}

const LABEL = '[masked]'

/** Text is scanned this much at a time, so that no pattern's work or stack can grow with the file. */
const WINDOW = 512 * 1024

/** A window sees this far past each end. The longest credential, a private key or a JWT, is under 13,000 characters. */
const MARGIN = 16 * 1024

const UNUSED_RULES = [
  // It lets a comment in the file switch the other rules off.
  '@secretlint/secretlint-rule-filter-comments',
  // These mask a whole address, and pass a password that holds a symbol. `URL_PASSWORD` does their job.
  '@secretlint/secretlint-rule-basicauth',
  '@secretlint/secretlint-rule-database-connection-string',
]

/** Shapes that secretlint lacks. The secret is the first group, which ends the match, or else the whole match. */
const FURTHER_SHAPES = [
  // Google: API key, OAuth client secret, access token.
  /\b(?:AIza[\w-]{35}|GOCSPX-[\w-]{28})(?![\w-])/g,
  /\bya29\.[\w.-]{50,2048}/g,
  // DeepSeek and DashScope, Moonshot, OpenRouter.
  /\bsk-(?:[a-f\d]{32}|[A-Za-z\d]{48}|or-v1-[a-f\d]{64})\b/g,
  // Anthropic's and OpenAI's keys of any length and purpose.
  /\bsk-(?:ant-[a-z]{3,5}\d\d|proj|svcacct|admin)-[\w-]{80,256}/g,
  // Alibaba Cloud, Tencent Cloud.
  /\b(?:LTAI[A-Za-z\d]{12,20}|AKID[A-Za-z\d]{32})\b/g,
  // GitLab's deploy, runner and trigger tokens, PyPI, Stripe's webhooks.
  /\b(?:gl(?:dt|rt|ptt)-[\w-]{20,128}|pypi-AgE[\w-]{50,1000}|whsec_[A-Za-z\d]{32,64})/g,
  // Azure's connection strings.
  /\b(?:Account|SharedAccess)Key=([A-Za-z\d+/]{42,86}={1,2})/g,
  // An AWS secret that ends in a symbol, which secretlint's word boundary rejects.
  /secret_?access_?key["']? {0,40}[:=] {0,40}["']?([a-z\d+/]{39}[+/])/gi,
  // A JSON Web Token.
  /(?<![\w-])eyJ[\w-]{10,2000}\.eyJ[\w-]{10,8000}\.[\w-]{20,2000}/g,
]

/** The body of a private key of any kind: secretlint passes PGP's and encrypted ones, whose first lines are headers. */
const PRIVATE_KEY = /PRIVATE KEY(?: BLOCK)?-----((?:[\w\s+/=\\:,.()]|-(?!-)){60,12000})(?=-----END )/g

/** The password runs to the last `@` before the host. Digits and then `?` or `#` are a port, not a password. */
const URL_PASSWORD = /:\/\/[^\s:/?#"'`<>[\]]{0,128}:(?!\d{1,5}[?#])([^\s/"'`<>]{1,256})(?=@[\p{L}\d[$%{<])/gu

/** What stands where a password would: `${PASSWORD}`, `%s`, `{0}`, `****`, or the word itself. */
const PLACEHOLDER =
  /^(?:\$[A-Z_]{1,64}|%s|%\w{1,64}%|%\(\w{1,64}\)s|[*x.]{1,256}|pass|passwd|password|pwd)$|^[$#]?[{[]|^\$\(/

/**
 * The patterns want no letter before a token. These end in one, yet a token does follow them: Chinese, which has no
 * spaces, an escaped line break in a JSON log, an encoded `=` or space in an address, and a terminal's colour code.
 */
const SEPARATORS = /[\u0080-\uffff]{1,4096}|\\[nrt]|%[23][\dA-F]|\[[\d;]{1,16}m/g

const spansOf = (text: string, pattern: RegExp): Span[] =>
  Array.from(text.matchAll(pattern), ({ 0: whole, 1: secret = whole, index }) => [
    index + whole.length - secret.length,
    index + whole.length,
  ])

/**
 * The rules are run without secretlint's engine, which indexes every line of the text.
 * A scanning rule needs only the text and somewhere to report.
 */
async function secretlintSpans(content: string): Promise<Span[]> {
  const { rules } = await import('@secretlint/secretlint-rule-preset-recommend')
  const spans: Span[] = []
  const context = {
    createTranslator: () => (kind: string, values: Record<string, string>) => ({ kind, found: values?.KEY }),
    report({ message: { kind, found }, range }: Finding) {
      if (kind === 'AWSAccountID') return
      // This rule's range starts at the setting's name, and so stops short of the secret's end.
      const start = kind === 'AWSSecretAccessKey' ? content.indexOf(found, range[0]) : range[0]
      spans.push([start, start + range[1] - range[0]])
    },
  } as unknown as SecretLintRuleContext
  const source = { content, filePath: 'text', ext: '' } as SecretLintSourceCode
  for (const { meta, create } of rules) {
    if (UNUSED_RULES.includes(meta.id)) continue
    await create(context, { enableIDScanRule: true }).file?.(source)
  }
  return spans
}

async function credentialsIn(text: string): Promise<Span[]> {
  const spaced = text.replace(SEPARATORS, (separator) => ' '.repeat(separator.length))
  return [
    ...(await secretlintSpans(spaced)),
    ...[...FURTHER_SHAPES, PRIVATE_KEY].flatMap((shape) => spansOf(spaced, shape)),
    ...spansOf(text, URL_PASSWORD).filter((span) => !PLACEHOLDER.test(text.slice(...span))),
  ]
}

/** Stars in place of all but white space, led by the label where it fits. */
function mask(secret: string): string {
  return secret.replace(/\S+/g, (run) => '*'.repeat(run.length)).replace('*'.repeat(LABEL.length), LABEL)
}

/** Masks credentials of well-known shapes. The text keeps its length and its line breaks, so offsets into it hold. */
export async function maskCredentials(text: string): Promise<{ text: string; count: number }> {
  const pieces: string[] = []
  let done = 0
  let count = 0
  for (let at = 0; at < text.length; at += WINDOW) {
    const from = Math.max(0, at - MARGIN)
    const spans = (await credentialsIn(text.slice(from, at + WINDOW + MARGIN)))
      .map(([start, end]): Span => [from + start, from + end])
      .filter(([start]) => start >= at && start < at + WINDOW)
      .sort((a, b) => a[0] - b[0] || b[1] - a[1])
    const masked: string[] = []
    for (const [start, end] of spans) {
      if (end <= done) continue
      // Two patterns that find the same credential count once.
      if (start >= done) count++
      masked.push(text.slice(done, start), mask(text.slice(Math.max(start, done), end)))
      done = end
    }
    pieces.push(masked.join(''))
  }
  return { text: pieces.join('') + text.slice(done), count }
}
