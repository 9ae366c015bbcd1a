import { describe, expect, test } from 'vitest'
import { errorOf, startPlugin, startSite } from '../support/fixtures.ts'
import { model } from '../support/plugin-host.ts'

const files = { 'plans.txt': 'Apples are red. '.repeat(100) }
const services = { agentDefaultModel: { currentSelection: () => ({ provider: 'cloud', model: 'chat' }) } }
const [LOCAL, OTHER] = [model('local'), model('other')]
const ask = (host, args) => host.squeeze({ file: 'plans.txt', ...args })
const asked = (host) => host.requests.map(({ provider }) => provider)
const summary = async (host) => (await host.commands.get('squeeze').handler({ rawInput: '' })).text

describe.each(['at the start', 'by a live edit'])('stored %s', (when) => {
  async function startWith(config) {
    const host = await startPlugin({ files, services })
    const { loader } = host.root
    if (when === 'at the start') {
      const { name } = loader.resolve('dsh-squeeze').options
      await loader.remove('dsh-squeeze')
      await loader.await()
      await expect.poll(() => host.tools.size).toBe(0)
      await loader.create({ id: 'dsh-squeeze', name, config })
    } else await loader.update('dsh-squeeze', { config })
    await loader.await()
    return host
  }

  test.each([
    [{ models: 'local' }, '`models` must be a list'],
    [{ models: LOCAL }, '`models` must be a list'],
    [{ models: false }, '`models` must be a list'],
    [{ models: [null] }, 'helper model 1 in the setting `models` must have'],
    [{ models: [{ ...LOCAL, nickname: '本地' }, OTHER], fallback: true }, 'helper model 1 .* `nickname`'],
    [{ models: [{ ...LOCAL, contextWindow: '32k' }, OTHER] }, 'helper model 1 .* `contextWindow`'],
    [{ models: [LOCAL, 7, LOCAL] }, 'helper model 3 .* same nickname'],
    [{ model: [LOCAL] }, 'key "model" is no setting'],
    [{ models: null, ...LOCAL }, 'key "provider" is no setting'],
    [[LOCAL], 'cannot be read'],
    ['local', 'cannot be read'],
  ])('%j sends nothing, and says what to correct', async (config, words) => {
    const host = await startWith(config)
    const error = await ask(host).catch((thrown) => thrown)
    expect(error.message).toMatch(errorOf('MODEL UNAVAILABLE', 'nothing was sent'))
    expect(error.message).toMatch(new RegExp(`${words}.*Ask the user to correct that in`, 's'))
    expect(await summary(host)).toMatch(new RegExp(`Not valid: .*${words}.*Correct it in`))
    expect(host.tools.get('squeeze').description + (await summary(host))).not.toMatch(/- default|cloud/)
    expect(asked(host)).toEqual([])

    await host.configure({ models: [LOCAL] })
    await ask(host)
    expect(asked(host)).toEqual(['local'])
    expect(await summary(host)).not.toContain('Not valid')
  })

  test('a bad value costs only itself', async () => {
    const models = [LOCAL, { ...OTHER, provider: 7 }, model('third', { whenToUse: null }), model('fourth')]
    const host = await startWith({ models, maxUrls: 'many', outputTokens: 2000, laterSetting: 1 })
    await ask(host)
    await ask(host, { model: 'third' })
    await expect(ask(host, { model: 'other' })).rejects.toThrow('helper model 2')
    await expect(ask(host, { model: 'fourth' })).rejects.toThrow('past the limit of 3')
    expect(asked(host)).toEqual(['local', 'third'])
    expect(host.requests[0].maxTokens).toBe(2000)
    expect(await summary(host)).toMatch(/`maxUrls` must be a number from 1 to 50\..*counts as 20/)
  })

  test('a bad guard takes its safe side', async () => {
    const guards = { fallback: 'no', privateAddresses: 'deny', trimToolOutput: true, trimExcludeTools: 'bash' }
    const host = await startWith({ models: [LOCAL, OTHER], ...guards })
    host.reply = () => ({ failure: { code: 'AUTH', message: 'bad key' } })
    await expect(ask(host)).rejects.toThrow(errorOf('MODEL UNAVAILABLE'))
    const { origin } = await startSite({ '/': 'Apples are red. '.repeat(100) })
    await expect(host.squeeze({ url: origin })).rejects.toThrow(/privateAddresses|local network/i)
    expect(asked(host)).toEqual(['local'])
    expect(await summary(host)).toContain('Trimming is off')
    expect(host.tools.get('squeeze').description).toContain('Tell the user that the setting `fallback` must be')
  })

  test.each([{}, { models: [] }, { models: null }])(
    "%j is no fault, and DSH's default model answers",
    async (config) => {
      const host = await startWith(config)
      await ask(host)
      expect(asked(host)).toEqual(['cloud'])
    },
  )
})

test('a settings service that refuses the plugin may hold models, so the default one is not asked', async () => {
  const register = () => {
    throw new Error('no')
  }
  const host = await startPlugin({ files, config: { models: [] }, services: { ...services, settings: { register } } })
  await expect(ask(host)).rejects.toThrow('cannot be read')
  expect(asked(host)).toEqual([])
})
