import { setTimeout as sleep } from 'node:timers/promises'
import PQueue from 'p-queue'
import { inScope } from '../common/scope.ts'
import type { Settings } from '../settings/fields.ts'
import { SourceFailure } from './problems.ts'
import type { SourceBytes } from './source.ts'

type Downloader = typeof import('./download.ts')

const DOWNLOADS_AT_ONCE = 4

/** One queue for all calls. The time limit covers redirects and the body, but not the wait in the queue. */
export class Downloads {
  readonly #queue = new PQueue({ concurrency: DOWNLOADS_AT_ONCE })
  #downloader: Promise<Downloader> | undefined

  async get(url: string, settings: Settings, signal: AbortSignal): Promise<SourceBytes> {
    this.#downloader ??= loadDownloader()
    const { download } = await this.#downloader
    const seconds = settings.fetchTimeoutSeconds
    const deadline = { ms: seconds * 1000, failure: new SourceFailure({ code: 'download-timeout', seconds }) }
    const refusePrivate = settings.privateAddresses === 'refuse'
    return this.#queue.add(() => inScope([signal], (scoped) => download(url, refusePrivate, scoped), deadline), {
      signal,
    })
  }
}

/** On first use and in steps, because undici in one go would delay the host's start or stall its event loop. */
async function loadDownloader(): Promise<Downloader> {
  await import('undici/lib/dispatcher/client.js')
  await sleep(0)
  await import('undici/lib/web/fetch/index.js')
  await sleep(0)
  return import('./download.ts')
}
