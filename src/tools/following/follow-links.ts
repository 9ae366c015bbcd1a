import { MAX_TEXT_BYTES, type SourceBytes } from '../../common/input.ts'
import { sum } from '../../common/text.ts'
import { type Loaded, loadSources } from '../../loading/load.ts'
import type { MemoryShare } from '../../loading/memory-budget.ts'
import { type LeftOut, LoadingFailure } from '../../loading/problems.ts'
import { type LinkedPage, type LinkingPage, pageKey, type RankedLinks } from '../../reading/links.ts'
import type { Settings } from '../../settings/fields.ts'
import { splitEnding } from '../../sources/ending.ts'
import type { Call } from '../answering/ask-helper.ts'
import type { LinksReport, UnreadLink } from '../report.ts'
import { fetchRobotRules, type RobotRules } from './robots.ts'

type LoadRequest = Parameters<typeof loadSources>[1]

export interface Followed {
  /** The named sources, then the linked pages. */
  loaded: (Loaded | LeftOut)[]
  links?: LinksReport
  /** Whether a linked page that was due to be read, and may well exist, was not. */
  hasLoss?: boolean
}

/** Loads what the call named, and then up to `follow` of the pages that those link to. */
export const loadWithLinked = (call: Call, loading: LoadRequest, follow: number): Promise<Followed> =>
  new Follower(call, loading).run(follow)

class Follower {
  readonly #call: Call
  readonly #loading: LoadRequest
  /** Where the redirects of each download ended. */
  readonly #finalAddresses = new Map<string, string>()
  /** For every load of the call. With a share each, a later load could wait for ever for an earlier one's. */
  readonly #share: MemoryShare
  readonly #robots = new Map<string, RobotRules>()
  /** The keys of the pages that were asked for or arrived at. */
  readonly #known = new Set<string>()
  readonly #loaded: (Loaded | LeftOut)[] = []
  readonly #unread = new Map<UnreadLink, number>()
  #waiting: LinkedPage[] = []
  #read = 0
  #hasLoss = false

  constructor(call: Call, loading: LoadRequest) {
    this.#call = call
    this.#loading = loading
    this.#share = call.kit.memory.shareUntil(call.signal)
  }

  async run(follow: number): Promise<Followed> {
    const named = await this.#load(this.#loading.sources)
    this.#loaded.push(...named)
    for (const source of this.#loading.sources) if (source.kind === 'url') this.#known.add(pageKey(source.url))
    for (const address of this.#finalAddresses.values()) this.#known.add(pageKey(address))
    const { pages, more, elsewhere } = await this.#rank(named.flatMap((each) => this.#pageOf(each) ?? []))
    this.#waiting = pages

    // A page that fails gives its place to the next best, but counts against the limit on sources.
    let room = this.#call.settings.maxUrls - named.length
    while (this.#read < follow && room > 0 && this.#waiting.length > 0) {
      const chosen = await this.#choose(Math.min(follow - this.#read, room))
      room -= chosen.length
      if (chosen.length > 0) await this.#open(chosen)
    }
    const left = this.#waiting.filter(({ url }) => !this.#known.has(pageKey(url)))
    for (const { url } of left) this.#count(this.#refusalOf(url) ?? (room > 0 ? 'over-follow' : 'over-limit'))
    if (more > 0) this.#count(room > 0 ? 'over-follow' : 'over-limit', more)

    const unread = [...this.#unread].map(([reason, count]) => ({ reason, count }))
    const links = { read: this.#read, total: this.#read + sum([...this.#unread.values()]), unread, elsewhere }
    return { loaded: this.#loaded, links, hasLoss: this.#hasLoss || this.#unread.has('no-robots') }
  }

  /** A next page goes alone, since its own next page comes before all others. */
  async #choose(count: number): Promise<LinkedPage[]> {
    const { kit, settings, signal } = this.#call
    const chosen: LinkedPage[] = []
    while (chosen.length < count && !chosen[0]?.isNext) {
      const page = this.#waiting.shift()
      if (!page) break
      if (this.#known.has(pageKey(page.url))) continue
      this.#known.add(pageKey(page.url))
      const { origin } = new URL(page.url)
      if (!this.#robots.has(origin))
        this.#robots.set(origin, await fetchRobotRules(origin, kit.downloads, settings, signal))
      const refusal = this.#refusalOf(page.url)
      if (refusal) this.#count(refusal)
      else chosen.push(page)
    }
    return chosen
  }

  async #open(chosen: LinkedPage[]): Promise<void> {
    const outcomes = await this.#load(chosen.map(({ url }) => ({ kind: 'url', url })))
    for (const [index, outcome] of outcomes.entries()) {
      const { url, isNext } = chosen[index] as LinkedPage
      const address = this.#finalAddresses.get(url) ?? url
      const refusal = new URL(address).origin === new URL(url).origin ? this.#refusalOf(address) : 'led-away'
      const isRepeat = pageKey(address) !== pageKey(url) && this.#known.has(pageKey(address))
      if (refusal) this.#count(refusal)
      if (refusal || isRepeat) continue
      this.#known.add(pageKey(address))
      this.#loaded.push(outcome)
      if ('problem' in outcome) {
        this.#count('failed')
        this.#hasLoss ||= !isGone(outcome)
      } else this.#read++
      const page = isNext && this.#pageOf(outcome)
      if (page) await this.#queueNextOf(page)
    }
    // Each load keeps to this limit by itself, and so must all of them together.
    const documents = this.#loaded.flatMap((each) => ('documents' in each ? each.documents : []))
    if (sum(documents.map(({ document }) => document.utf8.length)) > MAX_TEXT_BYTES)
      throw new LoadingFailure({ code: 'too-much-text', limitBytes: MAX_TEXT_BYTES })
  }

  /** Behind the other next pages, so that the named pages take turns. */
  async #queueNextOf(page: LinkingPage): Promise<void> {
    const [next] = (await this.#rank([page])).pages
    if (!next?.isNext) return
    const others = this.#waiting.filter(({ url }) => pageKey(url) !== pageKey(next.url))
    this.#waiting = [...others.filter(({ isNext }) => isNext), next, ...others.filter(({ isNext }) => !isNext)]
  }

  #load(sources: LoadRequest['sources']): Promise<(Loaded | LeftOut)[]> {
    const { kit } = this.#call
    const get = async (url: string, settings: Settings, signal: AbortSignal): Promise<SourceBytes> => {
      const page = await kit.downloads.get(url, settings, signal)
      this.#finalAddresses.set(url, page.baseUrl ?? url)
      return page
    }
    const parts = { ...kit, downloads: { get }, memory: { shareUntil: () => this.#share } }
    return loadSources(parts, { ...this.#loading, sources })
  }

  #rank(from: LinkingPage[]): Promise<RankedLinks> {
    const { kit, request, signal } = this.#call
    const wanted = { question: request.question, search: [request.search ?? [], request.filter.find ?? []].flat() }
    return kit.workers.run('rankLinks', { from, known: [...this.#known], wanted }, signal)
  }

  /** The files in an archive have no address of their own to link from. */
  #pageOf(source: Loaded | LeftOut): LinkingPage | undefined {
    if ('problem' in source || !source.fromWeb || source.skipped) return undefined
    const address = this.#finalAddresses.get(splitEnding(source.label).bare)
    const document = source.documents[0]?.document
    return address && document ? { address, document } : undefined
  }

  #refusalOf(url: string): UnreadLink | undefined {
    return this.#robots.get(new URL(url).origin)?.(url)
  }

  #count(reason: UnreadLink, count = 1): void {
    this.#unread.set(reason, (this.#unread.get(reason) ?? 0) + count)
  }
}

const isGone = ({ problem }: LeftOut): boolean => problem.code === 'http-status' && [404, 410].includes(problem.status)
