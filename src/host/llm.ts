import { randomUUID } from 'node:crypto'
import { messageOf } from '../common/text.ts'
import { ModelFailure, type ModelReply, type Models, type Usage } from '../models/models.ts'
import { loopStart } from '../models/repetition.ts'
import type { ModelSetting } from '../settings/fields.ts'
import type { HostContext } from './context.ts'
import { classifyFailure, type HostFailure, type SentRequest } from './model-failures.ts'

type Chunk =
  | { type: 'text-delta' | 'reasoning-delta'; text: string }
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

/** Far past any output budget: only a provider that ignores the budget gets here. */
const MAX_REPLY_CHARS = 2_000_000
const LOOP_CHECK_CHARS = 500

export function hostModels(ctx: HostContext): Models {
  const llm = ctx.llm as Llm
  // Some gateways refuse a request with no id. With the conversation's own, DSH could attach the conversation.
  const sessionId = randomUUID()
  return {
    factsOf: (setting, signal) =>
      translatingErrors({}, signal, async () => {
        const { name, context, defaultMaxTokens } = await llm.resolveModelInfo(setting.provider, setting.model, signal)
        return { name: name || setting.model, contextWindow: context?.contextWindow, defaultMaxTokens }
      }),
    complete: (setting, { system, text, size }, maxTokens, signal, onWasted) =>
      translatingErrors(
        { thinks: Boolean(setting.reasoningEffort), maxTokens, estimatedTokens: size.tokens },
        signal,
        () => {
          const { provider, model, reasoningEffort } = setting
          const message = {
            id: randomUUID(),
            role: 'user',
            content: [{ type: 'text', text }],
            source: { kind: 'user' },
          }
          const request = {
            provider,
            model,
            maxTokens,
            ...(system && { system }),
            messages: [message],
            sessionId,
            signal,
          }
          const tokens = { inputTokens: 0, outputTokens: 0 }
          return collect(llm.stream(reasoningEffort ? { ...request, reasoningEffort } : request), tokens).catch(
            (error) => {
              if (tokens.inputTokens + tokens.outputTokens > 0) onWasted(tokens)
              throw error
            },
          )
        },
      ),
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

/** Keeps `tokens` up to date, so that they are known however the reply ends. */
async function collect(chunks: AsyncIterable<Chunk>, tokens: Usage): Promise<ModelReply> {
  const written = { 'text-delta': '', 'reasoning-delta': '' }
  const replyOf = (text: string): ModelReply => ({
    ...tokens,
    text,
    hasThought: written['reasoning-delta'].trim() !== '',
  })
  const stopped = (): ModelReply => {
    const text = written['text-delta']
    const start = loopStart(text)
    const isLoop = start !== undefined || loopStart(written['reasoning-delta']) !== undefined
    return { ...replyOf(text.slice(0, start)), cutShort: isLoop ? 'loop' : 'budget' }
  }
  let finish: { kind: string; failure?: HostFailure } = {
    kind: 'error',
    failure: { code: 'STREAM_CLOSED', message: '' },
  }
  let uncheckedChars = 0
  for await (const chunk of chunks) {
    if (chunk.type === 'text-delta' || chunk.type === 'reasoning-delta') {
      // Judged only when more comes, since a reply that ends by itself was no loop.
      if (uncheckedChars >= LOOP_CHECK_CHARS) {
        uncheckedChars = 0
        if (loopStart(written[chunk.type]) !== undefined) return stopped()
      }
      written[chunk.type] += chunk.text
      uncheckedChars += chunk.text.length
      if (written[chunk.type].length > MAX_REPLY_CHARS) return stopped()
    } else if (chunk.type === 'finish') finish = chunk.reason
    else if (chunk.type === 'usage') {
      const { inputTokens = 0, cacheReadTokens = 0, cacheWriteTokens = 0, outputTokens = 0 } = chunk.usage
      Object.assign(tokens, { inputTokens: inputTokens + cacheReadTokens + cacheWriteTokens, outputTokens })
    }
  }
  if (finish.kind === 'error' || finish.kind === 'aborted') throw Object.assign(new Error(), finish.failure)
  return finish.kind === 'max-tokens' ? stopped() : replyOf(written['text-delta'])
}

async function translatingErrors<Result>(
  sent: SentRequest,
  signal: AbortSignal,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work()
  } catch (error) {
    signal.throwIfAborted()
    const { code, status, providerRetryAfterMs } = (error ?? {}) as HostFailure
    throw new ModelFailure(classifyFailure({ code, status, providerRetryAfterMs, message: messageOf(error) }, sent))
  }
}
