import { report } from '../report.ts'
import { numberIn } from './session.ts'

export const WINDOW_TOKENS = 2048
const MULTIPLES = [0.5, 1.1, 1.7, 3]
/** No prose has more characters in a token, so a stated limit above this cannot be the true one. */
const MOST_CHARS_PER_TOKEN = 5

const wasTruncated = ({ log }) => log.includes('truncating input prompt')
const overflowed = (exchange) => wasTruncated(exchange) || exchange.status === 400
const readsOf = ({ exchanges }) => exchanges.filter(({ isProbe }) => !isProbe)
const statusOf = ({ result }) => /^(?:Error: squeeze |squeeze: )(ok|[A-Z][A-Z ]{0,30}[A-Z])/m.exec(result)?.[1]
const accuses = (call) => statusOf(call) === 'TOO BIG' || /^squeeze: .{0,200}PARTIAL READ/m.test(call.result)
const isAnswer = ({ result }) => !result.startsWith('Error: ')
const isTrueLimit = (chars) => chars > 0 && chars <= WINDOW_TOKENS * MOST_CHARS_PER_TOKEN

function describe(call) {
  const reads = readsOf(call)
  const probes = call.exchanges.length - reads.length
  return `${statusOf(call)}; requests ${reads.length}, too long for the server ${reads.filter(overflowed).length}, probes ${probes}`
}

function reportVerdict(name, call, isOver) {
  const [first] = readsOf(call)
  const met = isOver ? overflowed(first) && accuses(call) : !overflowed(first) && isAnswer(call) && !accuses(call)
  report(name, describe(call), isOver ? 'TOO BIG or PARTIAL READ' : 'answered, with no accusation', met)
}

/** The server's log or refusal says what became of each request, and the status must agree. */
export async function wholeReads({ server, ask }, textAt) {
  for (const multiple of MULTIPLES) {
    const name = `${server.name}, ${multiple}× the window`
    const text = await textAt(multiple)
    const isOver = multiple > 1
    const [call, next] = await ask({ text }, { text })
    reportVerdict(name, call, isOver)
    if (!isOver) {
      reportVerdict(`${name}, asked again from its cache`, next, false)
      continue
    }
    const limitTokens = numberIn(next.result, /this material \(([\d,]{1,12}) tokens/)
    const namesLimit =
      statusOf(call) !== 'TOO BIG' || call.result.includes(`(${limitTokens.toLocaleString('en')} tokens`)
    report(
      `${name}, afterwards`,
      `${describe(next)}; room for ${limitTokens} tokens, described as ${call.statedChars} characters`,
      'refused unsent, by the true limit',
      next.exchanges.length === 0 && limitTokens < WINDOW_TOKENS && namesLimit && isTrueLimit(call.statedChars),
    )
  }
  for (const multiple of [0.8, 1.1]) {
    const [call] = await ask({ text: await textAt(multiple, 'Chinese') })
    reportVerdict(`${server.name}, Chinese at ${multiple}× the window`, call, multiple > 1)
  }
}

export async function plannedAgain({ server, ask }, textAt) {
  for (const [multiple, args] of [
    [3, { search: ['spare key'] }],
    [1.1, { split: true }],
  ]) {
    const [call] = await ask({ text: await textAt(multiple), ...args })
    const [first, ...later] = readsOf(call)
    report(
      `${server.name}, ${multiple}× the window with ${Object.keys(args)}`,
      describe(call),
      'answered in the same call, and only the first request too long',
      isAnswer(call) && overflowed(first) && later.length > 0 && !later.some(overflowed),
    )
  }
}
