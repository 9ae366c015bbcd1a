import { expect } from 'vitest'
import { addModel, button, chooseModel, DEEP, helper, press, QUICK, save, shows, startWith } from './steps.ts'

const ANSWERED = /Answered in \d+\.\d s/
const IN_DSH = "DSH's Models settings"

const ONLY_THINKING = { text: '', reasoning: 'Let me think.' }

const errorPage = (title) =>
  `<!DOCTYPE html><html><head><title>${title}</title><style>h1 { width: 401px }</style></head><h1>${title}</h1></html>`

const FAULTS = [
  [{ code: 'RATE_LIMIT', status: 429, text: 'Slow down' }, 'one is over its rate limit.*your account.*Slow down'],
  [{ code: 'SERVER', status: 500, text: 'Crashed' }, "one reported a server error.*server's log.*Crashed"],
  [{ code: 'AUTH', status: 500, text: 'Worker 401 died' }, 'one reported a server error.*Worker 401'],
  [{ code: 'STREAM_CLOSED', text: 'O', cut: true }, `the reply from one broke off.*${IN_DSH}`],
  [{ code: 'HTTP_404', status: 404, text: 'Unknown model: reader' }, `one does not have this model.*${IN_DSH}`],
  [{ code: 'INVALID_REQUEST', status: 400, text: 'Model Not Exist' }, 'one does not have this model.*Not Exist'],
  [{ code: 'HTTP_404', status: 404, text: 'No route' }, `one knows no such address or model.*${IN_DSH}`],
  [{ code: 'AUTH', status: 401, text: 'Expired' }, `the key for one.*${IN_DSH}`],
  [{ code: 'HTTP_402', status: 402, text: 'Pay first' }, 'one is out of credit. Top up'],
  [{ code: 'TIMEOUT', status: 408, text: 'Request timed out' }, 'one did not answer in time.*faster model'],
  [{ code: 'INVALID_REQUEST', status: 400, text: 'Bad role' }, `one refused the request.*${IN_DSH}.*Bad role`],
  [{ code: 'EMPTY_RESPONSE', text: '' }, 'one sent an empty answer.*another model'],
  [{ code: 'INVALID_REQUEST', status: 400, text: 'API key not valid.' }, `the key for one.*${IN_DSH}`],
  [{ code: 'INVALID_REQUEST', status: 400, text: 'Your credit balance is too low.' }, 'one is out of credit'],
  [{ code: 'AUTH', status: 403, text: 'Country, region, or territory not supported' }, 'one does not serve the region'],
  [{ code: 'AUTH', status: 403, text: errorPage('Blocked'), isPage: true }, 'one denied access.*firewall.*Blocked'],
  [{ code: 'AUTH', status: 502, text: errorPage('Bad Gateway'), isPage: true }, 'one reported a server.*Bad Gateway'],
  [ONLY_THINKING, 'the model at one only thought.*on its server, or choose another model above.(?! A lower)'],
  [{ ...ONLY_THINKING, finish: 'length' }, 'the model at one used up its output budget.*Raise Output budget'],
]

/** Presses a button whose request then hangs at the provider. */
async function hang(row, { providers }, name) {
  const release = providers.holdNext()
  const before = providers.requests
  await press(row, name)
  await expect.poll(() => providers.requests).toBe(before + 1)
  return release
}

async function offerToMeasure(row) {
  await press(row, 'Test')
  await press(row, 'Measure its window')
}

/** A hung request would hold the provider for a minute or more, which is longer than `shows` waits. */
const cancelling = (start) => async (form, host, reopen) => {
  await startWith(form, host, QUICK, DEEP)
  const witness = helper(await host.openTab(), 2)
  const isFreedBy = async (page, end) => {
    await start(helper(page, 1), host)
    await press(witness, 'Test')
    await shows(witness, 'Waiting for one')
    await end()
    await shows(witness, ANSWERED)
  }
  await isFreedBy(form, () => press(form, 'Stop'))
  await form.getByLabel('Fallback').check()
  await isFreedBy(form, () => press(form, 'Discard'))
  await isFreedBy(form, () => chooseModel(helper(form, 1), 'one', 'undescribed'))
  await isFreedBy(form, () => press(helper(form, 1), 'Remove'))
  await isFreedBy(form, host.closePage)
  await reopen()
  const tab = await host.openTab()
  await isFreedBy(tab, () => tab.page().close())
}

export const CHECKING = {
  async "shows a model's limit, hints at a guessed window, and tests and measures it"(form) {
    await addModel(form, 'one', 'undescribed')
    await shows(form, 'Set Context window')
    await form.getByLabel('Context window').fill('10000')
    await shows(form, 'A window of 10,000 tokens: reads about 24,000 characters')
    await press(form, 'Test')
    await shows(form, ANSWERED)
    await press(form, 'Measure its window')
    await shows(form, 'long requests')
    await press(form, 'Measure')
    await shows(form, 'The server takes 4,096 tokens')
    await press(form, 'Use as Context window')
    expect(await form.getByLabel('Context window').inputValue()).toBe('4096')
  },

  async 'keeps the size line in step with each measurement, and with a save'(form, host) {
    await startWith(form, host, { ...QUICK, model: 'undescribed' })
    await shows(form, "DSH's default guess")
    const guess = await form.getByText('A window of').textContent()
    await press(form, 'Test')
    for (const [window, result, line] of [
      [8192, 'The server takes 8,192', 'A window of 8,192 tokens'],
      [500_000, 'may take more', guess],
      [32_768, 'The server takes 32,768', 'A window of 32,768 tokens'],
    ]) {
      host.providers.window = window
      await press(form, 'Measure its window')
      await press(form, 'Measure')
      await shows(form, result)
      await shows(form, line)
      expect(await form.getByText("DSH's default guess").count()).toBe(line === guess ? 1 : 0)
    }
    await form.getByLabel('Fallback').check()
    await save(form)
    await shows(form, guess)
  },

  async 'warns of a helper that can read nothing'(form) {
    await addModel(form, 'cramped', 'reader')
    await shows(form, /can read nothing: a window of 4,096 tokens.*raise Context window.*larger model/)
    await form.getByLabel('Context window').fill('16000')
    await shows(form, 'reads about')
  },

  async 'shows waiting for the provider apart from answering, and times only the answer'(form, host) {
    await startWith(form, host, QUICK, DEEP)
    const [hung, next] = [helper(form, 1), helper(form, 2)]
    const release = await hang(hung, host, 'Test')
    await shows(hung, 'Sent to one. The model is answering')
    await press(next, 'Test')
    await shows(next, 'Waiting for one')
    await form.page().waitForTimeout(1000)
    const releasedMs = performance.now()
    release()
    const [seconds] = /[\d.]+/.exec(await next.getByText(ANSWERED).textContent())
    expect(Number(seconds)).toBeLessThan((performance.now() - releasedMs) / 1000 + 0.1)
  },

  'frees the provider when a Test is stopped, discarded or left': cancelling((row, host) => hang(row, host, 'Test')),

  'frees the provider when a Measure is stopped, discarded or left': cancelling(async (row, host) => {
    await offerToMeasure(row)
    await hang(row, host, 'Measure')
  }),

  async 'names the provider, the cause and the remedy of each failure'(form, host) {
    await startWith(form, host, QUICK, { ...DEEP, provider: 'down' }, { ...DEEP, nickname: 'old', provider: 'gone' })
    await offerToMeasure(helper(form, 1))
    host.providers.fault = FAULTS[0][0]
    await press(form, 'Measure')
    await shows(form, 'one is over its rate limit')
    for (const [fault, message] of FAULTS) {
      host.providers.fault = fault
      await press(helper(form, 1), 'Test')
      await expect.poll(() => helper(form, 1).textContent()).toMatch(new RegExp(`Failed: ${message}`))
      expect(await helper(form, 1).textContent()).not.toMatch(/[{<]|401px/)
    }
    await chooseModel(helper(form, 1), 'one', 'thinker')
    host.providers.fault = ONLY_THINKING
    await press(helper(form, 1), 'Test')
    await shows(form, /only thought.*A lower level of Thinking/)
    await press(helper(form, 2), 'Test')
    await shows(form, new RegExp(`down could not be reached.*${IN_DSH}`))
    await press(helper(form, 3), 'Test')
    await shows(form, /DSH does not list this model under gone. Choose another/)
  },

  async 'offers Test although the savings cannot be loaded'(form, host, reopen) {
    await startWith(form, host, QUICK, { ...DEEP, provider: 'gone' })
    await host.cutOff('savings', true)
    await reopen()
    await expect.poll(() => button(form, 'Test').count()).toBe(2)
    await press(helper(form, 1), 'Test')
    await shows(form, ANSWERED)
  },
}
