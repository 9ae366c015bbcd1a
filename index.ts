import { setMaxListeners } from 'node:events'
import { CancelFailure, inScope } from './src/common/scope.ts'
import { addCommand } from './src/host/commands.ts'
import type { HostContext } from './src/host/context.ts'
import { addMetaToErrors } from './src/host/error-meta.ts'
import { fileResolverFor, workingDirectoryFor } from './src/host/files.ts'
import { LiveSettings, type RowConfig } from './src/host/live-settings.ts'
import { defaultChatModel, hostModels, onModelsChanged } from './src/host/llm.ts'
import { servePage } from './src/host/page-route.ts'
import { hintAfterRefusedRead } from './src/host/read-hint.ts'
import { storeSavings } from './src/host/storage.ts'
import { whileOn } from './src/host/switched.ts'
import { rewriteToolOutput } from './src/host/tool-output.ts'
import { DocumentCache } from './src/loading/document-cache.ts'
import { MemoryBudget } from './src/loading/memory-budget.ts'
import { ScanReader } from './src/loading/scan-reader.ts'
import { KnownWindows } from './src/models/known-windows.ts'
import { ModelList } from './src/models/model-list.ts'
import { ProviderQueues } from './src/models/provider-queues.ts'
import { Ledger } from './src/savings/ledger.ts'
import { modelFaults } from './src/settings/faults.ts'
import { PLUGIN_ID } from './src/settings/fields.ts'
import { DownloadQueue } from './src/sources/download-queue.ts'
import { squeezeCommand } from './src/tools/command.ts'
import { pageOperations } from './src/tools/page-operations.ts'
import { RunningCalls } from './src/tools/running-calls.ts'
import { squeezeTool } from './src/tools/squeeze.ts'
import { squeezeReadTool } from './src/tools/squeeze-read.ts'
import { READ_HINT } from './src/tools/wording/read-hint.ts'
import { WorkerPool } from './src/workers/pool.ts'
import type { Jobs } from './worker.ts'

export { Config } from './src/host/config.ts'
export const name = PLUGIN_ID
export const inject = ['tools', 'llm']

export function apply(ctx: HostContext, config?: RowConfig): void {
  const unloading = new AbortController()
  const lifetime = unloading.signal
  setMaxListeners(0, lifetime)

  const settings = new LiveSettings(ctx, config)
  const workers = new WorkerPool<Jobs>(new URL('./worker.js', import.meta.url))
  const models = hostModels(ctx)
  const windows = new KnownWindows()
  const ledger = new Ledger()
  const kit = {
    settings,
    filesFor: fileResolverFor.bind(null, ctx),
    directoryFor: workingDirectoryFor.bind(null, ctx),
    downloads: new DownloadQueue(),
    workers,
    documents: new DocumentCache(workers),
    scans: new ScanReader(workers),
    memory: new MemoryBudget(),
    queues: new ProviderQueues(models, windows, (tokens) => ledger.add({}, [tokens])),
    modelList: new ModelList(models, windows, () =>
      modelFaults(settings.current()).length > 0 ? undefined : defaultChatModel(ctx),
    ),
    ledger,
    running: new RunningCalls(lifetime),
    lifetime,
  }
  ctx.effect(() => () => {
    unloading.abort(new CancelFailure({ code: 'unloaded' }))
    workers.stopIdle()
    kit.documents.clear()
    kit.scans.clear()
  })

  const refreshModelList = (): void => void kit.modelList.refresh(settings.current(), lifetime)
  settings.follow(() => windows.forget())
  settings.follow(refreshModelList)
  onModelsChanged(ctx, refreshModelList)

  ctx.tools.register(squeezeTool(kit))
  addMetaToErrors(ctx, (execution) => kit.running.failureOf(execution))
  hintAfterRefusedRead(ctx, 'squeeze', READ_HINT)
  whileOn(ctx, settings, 'exactReads', () => ctx.tools.register(squeezeReadTool(kit)))
  whileOn(ctx, settings, 'trimToolOutput', () =>
    rewriteToolOutput(ctx, (output) =>
      inScope([output.signal, lifetime], async (signal) => {
        const { trimOutput } = await import('./src/tools/call-steps.ts')
        return trimOutput(kit, { ...output, signal })
      }),
    ),
  )
  addCommand(ctx, squeezeCommand(kit))
  servePage(ctx, pageOperations(kit))
  storeSavings(ctx, ledger)
}
