import type { HostConfig } from '../dsh/scratch-host.ts'

export interface ModelOptions {
  'base-url'?: string
  model?: string
  'context-window'?: string
}

interface DemoModels {
  config: HostConfig
  /** The user's variables that the host needs for these models. */
  keys: Record<string, string>
  description: string
}

export const MODEL_OPTIONS = {
  'base-url': { type: 'string' },
  model: { type: 'string' },
  'context-window': { type: 'string' },
} as const

/** A real model is always the helper, and with `realAgent` the agent too. The stand-in takes the other roles. */
export function chooseModels(options: ModelOptions, standInOrigin: string, realAgent: boolean): DemoModels {
  const { 'base-url': baseURL, model, 'context-window': window } = options
  const { DEEPSEEK_API_KEY, OPENAI_API_KEY } = process.env
  const contextWindow = window === undefined ? undefined : Number(window)
  if (contextWindow !== undefined && !(contextWindow >= 2048))
    throw new Error('--context-window must be a number of tokens, from 2048.')
  if (baseURL ? !model : model && !DEEPSEEK_API_KEY)
    throw new Error('Give --base-url and --model together, or set DEEPSEEK_API_KEY.')

  const models = [
    { id: 'agent', name: 'Stand-in agent', contextWindow: 200_000 },
    { id: 'reader', name: 'Stand-in reader', contextWindow: contextWindow ?? 128_000 },
  ]
  const providers: HostConfig['providers'] = {
    'stand-in': { baseURL: `${standInOrigin}/stand-in/v1`, displayName: 'Stand-in', models },
  }
  const agent = { provider: 'stand-in', model: 'agent' }
  const real = (route: HostConfig['agent'], keys: DemoModels['keys'], rows?: object[]): DemoModels => ({
    config: {
      providers,
      agent: realAgent ? route : agent,
      squeeze: { models: [{ nickname: 'helper', ...route, contextWindow }] },
      rows,
    },
    keys,
    description: `${route.model} at ${baseURL ?? 'DeepSeek'}`,
  })

  if (baseURL && model) {
    providers.own = {
      baseURL,
      apiKeyEnv: 'OPENAI_API_KEY',
      models: [{ id: model, contextWindow }],
    }
    return real({ provider: 'own', model }, { OPENAI_API_KEY: OPENAI_API_KEY ?? 'none' })
  }
  if (DEEPSEEK_API_KEY) {
    return real({ provider: 'deepseek-official', model: model ?? 'deepseek-v4-flash' }, { DEEPSEEK_API_KEY }, [
      { id: 'llm-deepseek', disabled: false },
    ])
  }
  return {
    config: {
      providers,
      agent,
      squeeze: { models: [{ nickname: 'stand-in', provider: 'stand-in', model: 'reader' }] },
    },
    keys: {},
    description:
      'a stand-in, not a model: it quotes the passages that best match the question, or adds up a column that it names',
  }
}
