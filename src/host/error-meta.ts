import type { Execution } from '../tools/tool.ts'
import type { HostContext } from './context.ts'

/** DSH keeps only the message of what a tool throws, but saves the `meta` that a wrapper puts on the failed result. */
export function addMetaToErrors(ctx: HostContext, metaOf: (execution: Execution) => object | undefined): void {
  ctx.on('tools/execute', async (execution: Execution, next: () => Promise<{ isError: boolean }>) => {
    const result = await next()
    const meta = metaOf(execution)
    return meta && result.isError ? { ...result, meta } : result
  })
}
