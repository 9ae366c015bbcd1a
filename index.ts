import { setMaxListeners } from 'node:events'
import type { Jobs } from './converter.ts'
import { MemoryBudget } from './src/common/memory-budget.ts'
import { CancelFailure, inScope } from './src/common/scope.ts'
import { ConverterPool } from './src/converter/pool.ts'
import { Library } from './src/documents/library.ts'
import { addCommand } from './src/host/commands.ts'
import type { HostContext } from './src/host/context.ts'
import { fileResolverFor } from './src/host/files.ts'
import { LiveSettings, type RowConfig } from './src/host/live-settings.ts'
import { defaultChatModel, hostModels, onModelsChanged } from './src/host/llm.ts'
import { servePage } from './src/host/page-route.ts'
import { storeSavings } from './src/host/storage.ts'
import { whileOn } from './src/host/switched.ts'
import { rewriteToolOutput } from './src/host/tool-output.ts'
import { HelperDesk } from './src/reading/helper-desk.ts'
import { Roster } from './src/reading/roster.ts'
import { Ledger } from './src/savings/ledger.ts'
import { PLUGIN_ID } from './src/settings/fields.ts'
import { Downloads } from './src/sources/downloads.ts'
import { squeezeCommand } from './src/tools/command.ts'
import { pageOperations } from './src/tools/page-operations.ts'
import { squeezeTool } from './src/tools/squeeze.ts'
import { squeezeReadTool } from './src/tools/squeeze-read.ts'
import { trimOutput } from './src/trimming/trimmer.ts'

export { Config } from './src/host/config.ts'
export const name = PLUGIN_ID
export const inject = ['tools', 'llm']

export function apply(ctx: HostContext, config?: RowConfig): void {
  const unloading = new AbortController()
  const lifetime = unloading.signal
  setMaxListeners(0, lifetime)

  const settings = new LiveSettings(ctx, config)
  const converter = new ConverterPool<Jobs>(new URL('./converter.js', import.meta.url))
  const models = hostModels(ctx)
  const ledger = new Ledger()
  const kit = {
    settings,
    filesFor: fileResolverFor.bind(null, ctx),
    downloads: new Downloads(),
    converter,
    library: new Library(converter),
    memory: new MemoryBudget(),
    desk: new HelperDesk(models, (tokens) => ledger.add({}, [tokens])),
    roster: new Roster(models, () => defaultChatModel(ctx)),
    ledger,
    lifetime,
  }
  ctx.effect(() => () => {
    unloading.abort(new CancelFailure({ code: 'unloaded' }))
    converter.stopIdle()
    kit.library.clear()
  })

  const refreshRoster = (): void => void kit.roster.refresh(settings.current(), lifetime)
  settings.follow(refreshRoster)
  onModelsChanged(ctx, refreshRoster)

  ctx.tools.register(squeezeTool(kit))
  whileOn(ctx, settings, 'exactReads', () => ctx.tools.register(squeezeReadTool(kit)))
  whileOn(ctx, settings, 'trimToolOutput', () =>
    rewriteToolOutput(ctx, (output) =>
      inScope([output.signal, lifetime], (signal) => trimOutput(kit, { ...output, signal })),
    ),
  )
  addCommand(ctx, squeezeCommand(kit))
  servePage(ctx, pageOperations(kit))
  storeSavings(ctx, ledger)
}
