import type { MemoryBudget } from '../common/memory-budget.ts'
import type { JobRunner } from '../converter/protocol.ts'
import type { DocumentJobs } from '../documents/jobs.ts'
import type { Library } from '../documents/library.ts'
import type { Execution } from '../host/context.ts'
import type { HelperDesk } from '../reading/helper-desk.ts'
import type { ReadingJobs } from '../reading/jobs.ts'
import type { Roster } from '../reading/roster.ts'
import type { Ledger } from '../savings/ledger.ts'
import type { Settings } from '../settings/fields.ts'
import type { Downloads } from '../sources/downloads.ts'
import type { FileResolver } from '../sources/source.ts'

/** What the tools work with. All of it belongs to one plugin instance, and ends with it. */
export interface Toolkit {
  settings: { current(): Settings; update(patch: Partial<Settings>): Promise<void> }
  filesFor(execution: Execution): FileResolver
  downloads: Downloads
  converter: JobRunner<DocumentJobs & ReadingJobs>
  library: Library
  memory: MemoryBudget
  desk: HelperDesk
  roster: Roster
  ledger: Ledger
  /** Fires when the plugin is unloaded. */
  lifetime: AbortSignal
}
