import { randomUUID } from 'node:crypto'
import { messageOf } from '../common/text.ts'
import { ModelFailure, type ModelReply, type Models } from '../reading/models.ts'
import type { ModelSetting } from '../settings/fields.ts'
import type { HostContext } from './context.ts'
import { classifyFailure, type HostFailure } from './model-failures.ts'

type Chunk =
  | { type: 'text-delta'; text: string }
  | {
      type: 'usage'
      usage: Partial<Record<'inputTokens' | 'outputTokens' | 'cacheReadTokens' | 'cacheWriteTokens', number>>
    }
  | { type: 'finish'; reason: { kind: string; failure?: HostFailure } }
  | { type: 'other' }

interface Llm {
  resolveModelInfo(
    provider: string,
    model: string,
    signal: AbortSignal,
  ): Promise<{ name?: string; context?: { contextWindow?: number }; defaultMaxTokens?: number }>
  stream(options: object): AsyncIterable<Chunk>
}

interface DefaultModel {
  currentSelection(): Pick<ModelSetting, 'provider' | 'model' | 'reasoningEffort'> | undefined
}

/** Far past any output budget: only a provider that ignores the budget and loops gets here. */
const MAX_REPLY_CHARS = 2_000_000

export function hostModels(ctx: HostContext): Models {
  const llm = ctx.llm as Llm
  return {
    factsOf: (setting, signal) =>
      translatingErrors(setting, signal, async () => {
        const { name, context, defaultMaxTokens } = await llm.resolveModelInfo(setting.provider, setting.model, signal)
        return { name: name || setting.model, contextWindow: context?.contextWindow, defaultMaxTokens }
      }),
    complete: (setting, { system, text }, maxTokens, signal) =>
      translatingErrors(setting, signal, () => {
        const { provider, model, reasoningEffort } = setting
        const message = { id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source: { kind: 'user' } }
        // Never add `sessionId`: with it, DSH can attach the user's conversation to the request.
        const request = { provider, model, maxTokens, system, messages: [message], signal }
        return collect(llm.stream(reasoningEffort ? { ...request, reasoningEffort } : request))
      }),
  }
}

export function defaultChatModel(ctx: HostContext): ModelSetting | undefined {
  const selection = ctx.get<DefaultModel>('agentDefaultModel')?.currentSelection()
  if (!selection?.provider || !selection.model) return undefined
  return {
    nickname: 'default',
    provider: selection.provider,
    model: selection.model,
    reasoningEffort: selection.reasoningEffort,
  }
}

/** A model's window, or which model is the default, may have changed. */
export function onModelsChanged(ctx: HostContext, listener: () => void): void {
  ctx.on('llm/adapters-updated', listener)
  ctx.on('settings/document-updated', listener)
  ctx.inject(['agentDefaultModel'], listener)
}

async function collect(chunks: AsyncIterable<Chunk>): Promise<ModelReply> {
  const reply: ModelReply = { text: '', outOfBudget: false, inputTokens: 0, outputTokens: 0 }
  let finish: { kind: string; failure?: HostFailure } = {
    kind: 'error',
    failure: { code: 'STREAM_CLOSED', message: 'the reply broke off' },
  }
  for await (const chunk of chunks) {
    if (chunk.type === 'text-delta') reply.text += chunk.text
    else if (chunk.type === 'finish') finish = chunk.reason
    else if (chunk.type === 'usage') {
      const { inputTokens = 0, cacheReadTokens = 0, cacheWriteTokens = 0, outputTokens = 0 } = chunk.usage
      Object.assign(reply, { inputTokens: inputTokens + cacheReadTokens + cacheWriteTokens, outputTokens })
    }
    if (reply.text.length > MAX_REPLY_CHARS) return { ...reply, outOfBudget: true }
  }
  if (finish.kind === 'error' || finish.kind === 'aborted') throw Object.assign(new Error(), finish.failure)
  return { ...reply, outOfBudget: finish.kind === 'max-tokens' }
}

async function translatingErrors<Result>(
  { reasoningEffort }: ModelSetting,
  signal: AbortSignal,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work()
  } catch (error) {
    signal.throwIfAborted()
    const { code, status } = (error ?? {}) as HostFailure
    throw new ModelFailure(classifyFailure({ code, status, message: messageOf(error) }, Boolean(reasoningEffort)))
  }
}
