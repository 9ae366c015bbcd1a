import { launchBrowser, WebApp } from '../../scripts/dsh/browser.ts'
import { report } from '../report.ts'
import { openSession } from './session.ts'

const LONG_ANSWER = { text: 'The ferry left the harbour at dawn.', prompt: 'Write a long story about this.' }
/** Sampling so wild that the model neither ends nor repeats itself soon. */
const RAMBLING = { temperature: 5, top_p: 1, seed: 1, max_tokens: 1000 }

/** Ollama refuses a name that it does not know. llama.cpp serves its one model under any name. */
export async function unknownModel({ server, ask, chooseModel }) {
  await chooseModel('no-such-model')
  const [{ result, exchanges }] = await ask({ text: 'The spare key is under the stone.' })
  await chooseModel(server.model)
  const { status } = exchanges[0]
  const isError = result.startsWith('Error: ')
  const [target, met] =
    status === 200
      ? ['an answer', !isError]
      : ['MODEL UNAVAILABLE, with the name', /^Error: squeeze MODEL UNAVAILABLE: .*no-such-model/.test(result)]
  report(`${server.name}, an unknown model name (HTTP ${status})`, result.split('\n').at(-1), target, met)
}

/** Presses Stop in the web app once the server has begun to answer. */
export async function cancellation(tarball, server) {
  const { dsh, relay, stepFor, close } = await openSession(tarball, server, 'web')
  const browser = await launchBrowser()
  try {
    const app = new WebApp(await browser.newPage({ locale: 'en-US' }))
    await app.page.goto(await dsh.host.startWeb('--no-open'))
    await app.passFirstRun()
    const replying = Promise.withResolvers()
    Object.assign(relay, { sampling: RAMBLING, onReplying: replying.resolve })
    dsh.steps = [await stepFor(LONG_ANSWER)]
    await app.send('Read it.')
    await replying.promise
    await app.page.getByRole('button', { name: 'Stop generating' }).dispatchEvent('click')
    const [exchange] = relay.exchanges
    await exchange.closed
    await app.send('What happened?')
    await app.page.getByText('All done.').waitFor()
    const [result] = dsh
      .agentRequests()
      .at(-1)
      .body.messages.filter(({ role }) => role === 'tool')
    report(
      `${server.name}, cancelled mid-answer`,
      `${result.content} (${relay.exchanges.length} request, ${exchange.isWhole ? 'run to its end' : 'broken off'})`,
      'said to be cancelled, and the one request broken off',
      /cancelled|aborted/i.test(result.content) && !exchange.isWhole && relay.exchanges.length === 1,
    )
  } finally {
    await browser.close()
    await close()
  }
}

/** Leaves the server stopped. */
export async function stoppedMidAnswer({ server, relay, ask }) {
  Object.assign(relay, { sampling: RAMBLING, onReplying: server.stop })
  const [{ result, exchanges }] = await ask(LONG_ANSWER)
  report(
    `${server.name}, stopped mid-answer`,
    result,
    'MODEL UNAVAILABLE',
    exchanges[0].status === 200 && result.startsWith('Error: squeeze MODEL UNAVAILABLE'),
  )
}
