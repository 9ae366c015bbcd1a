import { type Dispose, type HostContext, withService } from './context.ts'

export interface Command {
  name: string
  description: string
  input: { hint: string }
  handler(invocation: { rawInput: string }): Promise<{ kind: 'success' | 'error'; text: string }>
}

export function addCommand(ctx: HostContext, command: Command): void {
  withService<{ register(command: Command): Dispose }>(ctx, 'commands', `/${command.name}`, (commands, child) =>
    child.effect(() => commands.register(command)),
  )
}
