/** What a tool and a command are to DSH. `host/` registers them. */

export interface Execution {
  name: string
  callId: string
  signal: AbortSignal
  agent?: { session: { header: { id: string; cwd?: string } } }
  /** Set on a call made from inside code mode. */
  parent?: unknown
}

/** Calls from outside any conversation count as one. */
export const conversationOf = ({ agent }: Execution): string => agent?.session.header.id ?? ''

export type ContentBlock = { type: 'text'; text: string } | { type: 'other' }

export interface ToolDefinition<Value> {
  name: string
  readonly description: string
  readonly parameters: object
  output: {
    schema: object
    render(args: unknown, value: Value): ContentBlock[]
    /** Saved beside the result for the chat card. The model never sees it. */
    presentationMeta?(args: unknown, value: Value): unknown
  }
  isConcurrencySafe(): boolean
  execute(args: unknown, execution: Execution): Promise<Value>
}

export interface Command {
  name: string
  description: string
  input: { hint: string }
  handler(invocation: { rawInput: string }): Promise<{ kind: 'success' | 'error'; text: string }>
}
