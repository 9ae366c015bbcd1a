import { randomUUID } from 'node:crypto'
import { PLUGIN_ID } from '../settings/fields.ts'
import type { ContentBlock, Execution } from '../tools/tool.ts'
import type { HostContext } from './context.ts'

interface Result {
  content: ContentBlock[]
  error?: { info?: { code?: string } }
}

interface Decision {
  kind: string
  content?: ContentBlock[]
  /** Messages that the agent gets after the result of its own call. */
  additionalContexts?: object[]
}

type ReadExecution = Execution & { arguments?: { file_path?: string } }

interface Hint {
  inError: string
  afterProgram: string
}

interface ToolRegistry {
  /** Undefined where this agent may not use the tool. In DSH 0.2.3's code mode, so is every tool that programs call. */
  get(name: string, agent: unknown): unknown
}

const DOCUMENT_NAME = /\.(?:pdf|doc[xm]?|xls[xmb]?|ppt[xm]?|od[tsp]|rtf|epub)$/i

/**
 * Gives the agent a hint when DSH's `read` refuses a document, unless it is known to lack the tool that can read it.
 * A program in code mode gets only the error's own message, and may catch that, so there the hint follows the
 * program's result. A tool's `guidance` or a prompt section would be paid for on every request.
 */
export function hintAfterRefusedRead(ctx: HostContext, toolName: string, hint: Hint): void {
  const lastHintedProgram = new WeakMap<object, unknown>()

  function wantsHint({ name, arguments: args, agent, parent }: ReadExecution, { error }: Result): boolean {
    if (name !== 'read' || error?.info?.code !== 'FS_NOT_TEXT' || !DOCUMENT_NAME.test(args?.file_path ?? ''))
      return false
    const isListed = (tool: string): boolean => ctx.get<ToolRegistry>('tools')?.get(tool, agent) !== undefined
    // A list that lacks the `read` which has just run says nothing about what programs can call.
    return isListed(toolName) || (parent !== undefined && !isListed('read'))
  }

  function withHint(decision: Decision, { agent, parent }: Execution, result: Result): Decision {
    if (parent === undefined) {
      const content = decision.content ?? result.content
      return { ...decision, content: [...content, { type: 'text', text: `\n${hint.inError}` }] }
    }
    if (!agent || lastHintedProgram.get(agent) === parent) return decision
    lastHintedProgram.set(agent, parent)
    const message = {
      id: randomUUID(),
      role: 'user',
      content: [{ type: 'text', text: hint.afterProgram }],
      // Without a source of its own, the chat would show it as the user's words.
      source: { kind: PLUGIN_ID, form: 'notice', summary: `${toolName} reads documents` },
    }
    return { ...decision, additionalContexts: [...(decision.additionalContexts ?? []), message] }
  }

  ctx.on('tools/post-execute', async (execution: ReadExecution, result: Result, next: () => Promise<Decision>) => {
    const decision = await next()
    try {
      if (decision.kind !== 'accept' || 'value' in decision || !wantsHint(execution, result)) return decision
      return withHint(decision, execution, result)
    } catch {
      // A host that is not as we know it keeps its own error.
      return decision
    }
  })
}
