import type { savingsJobs } from '../documents/new-in-sources.ts'
import type { DocumentCache } from '../loading/document-cache.ts'
import type { LoadingJobs } from '../loading/jobs.ts'
import type { MemoryBudget } from '../loading/memory-budget.ts'
import type { ScanReader } from '../loading/scan-reader.ts'
import type { ModelList } from '../models/model-list.ts'
import type { ProviderQueues } from '../models/provider-queues.ts'
import type { ChangeJobs } from '../reading/changes/jobs.ts'
import type { ReadingJobs } from '../reading/jobs.ts'
import type { Ledger } from '../savings/ledger.ts'
import type { CheckedSettings } from '../settings/faults.ts'
import type { Settings } from '../settings/fields.ts'
import type { DownloadQueue } from '../sources/download-queue.ts'
import type { FileResolver } from '../sources/source.ts'
import type { TableJobs } from '../tables/jobs.ts'
import type { JobRunner } from '../workers/protocol.ts'
import type { RunningCalls } from './running-calls.ts'
import type { Execution } from './tool.ts'

/** What the tools work with. All of it belongs to one plugin instance, and ends with it. */
export interface Toolkit {
  settings: { current(): CheckedSettings; update(patch: Partial<Settings>): Promise<void> }
  filesFor(execution: Execution): FileResolver
  directoryFor(execution: Execution, signal: AbortSignal): Promise<string | undefined>
  downloads: DownloadQueue
  workers: JobRunner<LoadingJobs & ReadingJobs & TableJobs & ChangeJobs & typeof savingsJobs>
  documents: DocumentCache
  scans: ScanReader
  memory: MemoryBudget
  queues: ProviderQueues
  modelList: ModelList
  ledger: Ledger
  running: RunningCalls
  /** Fires when the plugin is unloaded. */
  lifetime: AbortSignal
}
