import PQueue from 'p-queue'
import type { SourceBytes } from '../common/input.ts'
import { inScope } from '../common/scope.ts'
import type { Settings } from '../settings/fields.ts'
import { SourceFailure } from './problems.ts'

const DOWNLOADS_AT_ONCE = 4

/** One queue for all calls. The time limit covers redirects and the body, but not the wait in the queue. */
export class DownloadQueue {
  readonly #queue = new PQueue({ concurrency: DOWNLOADS_AT_ONCE })

  async get(url: string, settings: Settings, signal: AbortSignal): Promise<SourceBytes> {
    // On first use, because undici would delay the host's start.
    const { download } = await import('./download.ts')
    const seconds = settings.fetchTimeoutSeconds
    const deadline = { ms: seconds * 1000, failure: new SourceFailure({ code: 'download-timeout', seconds }) }
    const refusePrivate = settings.privateAddresses === 'refuse'
    return this.#queue.add(() => inScope([signal], (scoped) => download(url, refusePrivate, scoped), deadline), {
      signal,
    })
  }
}
