import type { Command } from '../tools/tool.ts'
import { type Dispose, type HostContext, withService } from './context.ts'

export function addCommand(ctx: HostContext, command: Command): void {
  withService<{ register(command: Command): Dispose }>(ctx, 'commands', `/${command.name}`, (commands, child) =>
    child.effect(() => commands.register(command)),
  )
}
