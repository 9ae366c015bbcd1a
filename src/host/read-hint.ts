import type { ContentBlock, Execution, HostContext } from './context.ts'

interface Result {
  content: ContentBlock[]
  error?: { info?: { code?: string } }
}

interface Decision {
  kind: string
  content?: ContentBlock[]
}

type ReadExecution = Execution & { arguments?: { file_path?: string } }

interface ToolRegistry {
  /** Undefined where this agent may not use the tool. */
  get(name: string, agent: unknown): unknown
}

const DOCUMENT_NAME = /\.(?:pdf|doc[xm]?|xls[xmb]?|ppt[xm]?|od[tsp]|rtf|epub)$/i

/** Adds `hint` to the error with which DSH's `read` refuses a document, if the agent has the tool that can read it. */
export function hintAfterRefusedRead(ctx: HostContext, toolName: string, hint: string): void {
  const wantsHint = ({ name, arguments: args, agent }: ReadExecution, { error }: Result): boolean =>
    name === 'read' &&
    error?.info?.code === 'FS_NOT_TEXT' &&
    DOCUMENT_NAME.test(args?.file_path ?? '') &&
    ctx.get<ToolRegistry>('tools')?.get(toolName, agent) !== undefined

  ctx.on('tools/post-execute', async (execution: ReadExecution, result: Result, next: () => Promise<Decision>) => {
    const decision = await next()
    try {
      if (decision.kind !== 'accept' || 'value' in decision || !wantsHint(execution, result)) return decision
      return { ...decision, content: [...(decision.content ?? result.content), { type: 'text', text: `\n${hint}` }] }
    } catch {
      // A host that is not as we know it keeps its own error.
      return decision
    }
  })
}
