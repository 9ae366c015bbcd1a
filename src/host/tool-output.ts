import { type ContentBlock, conversationOf, type Execution } from '../tools/tool.ts'
import type { CutStream, ToolOutput } from '../trimming/tool-output.ts'
import type { Dispose, HostContext } from './context.ts'
import { warn } from './context.ts'
import { isReachableFile } from './files.ts'

/** Gives the text to show in place of the output, or undefined to leave it. */
type Rewriter = (output: ToolOutput) => Promise<string | undefined>

interface Decision {
  kind: string
  content?: ContentBlock[]
}

interface Result {
  isError: boolean
  content: ContentBlock[]
  /** As DSH's shell tools give it. */
  value?: Partial<Record<CutStream['name'], { truncated?: unknown; spillPath?: unknown }>>
}

interface SpillStore {
  saveText(request: object): Promise<{ locator: string }>
}

const SEARCH_TOOLS = new Set(['grep', 'glob'])
const SEARCH_AWAITS_SAVING = 'could not be saved'
const HOST_SPILL_NOTICE = 'Full formatted result stored at:'
const NOTICE_CHARS = 1000

/**
 * Offers each successful plain-text result to `rewrite`, once. The first listener runs before the host's spill policy,
 * which would cut the text. But `grep` and `glob` save the matches past their cap only if no listener has touched
 * the result, so a capped search waits for the second listener, which runs after theirs.
 */
export function rewriteToolOutput(ctx: HostContext, rewrite: Rewriter): Dispose {
  const offered = new WeakSet<Execution>()
  let warned = false
  const listener =
    (waitsForSearch: boolean) =>
    async (execution: Execution, result: Result, next: () => Promise<Decision>): Promise<Decision> => {
      const decision = await next()
      try {
        const text = offered.has(execution) ? undefined : plainText(execution, result, decision)
        const ending = text?.slice(-NOTICE_CHARS) ?? ''
        if (!text || (ending.includes(HOST_SPILL_NOTICE) && !waitsForSearch)) return decision
        if (waitsForSearch && SEARCH_TOOLS.has(execution.name) && ending.includes(SEARCH_AWAITS_SAVING)) return decision
        offered.add(execution)
        const save: ToolOutput['save'] = async () => ({
          path: await saveWhole(ctx, execution, text),
          cutStreams: await findCutStreams(ctx, result, execution.signal),
        })
        const { name: toolName, signal } = execution
        const rewritten = await rewrite({ conversation: conversationOf(execution), toolName, text, signal, save })
        return rewritten === undefined ? decision : { ...decision, content: [{ type: 'text', text: rewritten }] }
      } catch (error) {
        if (!warned) warn(ctx, `long tool output is left untrimmed: ${String(error)}`)
        warned = true
        return decision
      }
    }
  const disposers = [
    ctx.on('tools/post-execute', listener(true)),
    ctx.on('tools/post-execute', listener(false), { prepend: true }),
  ]
  return () => {
    for (const dispose of disposers) dispose()
  }
}

function plainText(execution: Execution, result: Result, decision: Decision): string | undefined {
  // A nested call's result goes to a program, not into the conversation.
  if (result.isError || execution.parent !== undefined || decision.kind !== 'accept' || 'value' in decision)
    return undefined
  const blocks = decision.content ?? result.content
  return blocks.every((block) => block.type === 'text') ? blocks.map(({ text }) => text).join('\n') : undefined
}

async function findCutStreams(ctx: HostContext, { value }: Result, signal: AbortSignal): Promise<CutStream[]> {
  const names = (['stdout', 'stderr'] as const).filter((name) => value?.[name]?.truncated === true)
  return Promise.all(
    names.map(async (name) => {
      const path = value?.[name]?.spillPath
      const isKept = typeof path === 'string' && (await isReachableFile(ctx, path, signal).catch(() => false))
      return isKept ? { name, wholePath: path } : { name }
    }),
  )
}

async function saveWhole(
  ctx: HostContext,
  { name, callId, agent, signal }: Execution,
  content: string,
): Promise<string> {
  const store = ctx.get<SpillStore>('spillStore')
  if (!store || !agent) throw new Error('DSH has no spill store for this call')
  if (!ctx.get('fs')) throw new Error('DSH has no filesystem service through which to read saved output')
  const { locator } = await store.saveText({
    // Names the folder that the file goes in. No request to a model is involved.
    owner: { sessionId: agent.session.header.id },
    source: { kind: 'tool', toolName: name, callId, label: 'result' },
    suggestedName: `${name}.txt`,
    content,
  })
  if (!(await isReachableFile(ctx, locator, signal))) throw new Error("the agent's tools cannot open the spill store")
  return locator
}
