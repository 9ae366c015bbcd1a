import { loadProblemOf } from '../../loading/problems.ts'
import type { Settings } from '../../settings/fields.ts'
import type { DownloadQueue } from '../../sources/download-queue.ts'

/** Why an address may not be opened, if it may not. */
export type RobotRules = (url: string) => 'disallowed' | 'no-robots' | undefined

const AGENT = 'dsh-squeeze'
/** As much as RFC 9309 asks a reader to parse. */
const MAX_BYTES = 500 * 1024

/** A site that has no robots.txt allows everything. One that fails to give it allows nothing. */
export async function fetchRobotRules(
  origin: string,
  downloads: DownloadQueue,
  settings: Settings,
  signal: AbortSignal,
): Promise<RobotRules> {
  const address = `${origin}/robots.txt`
  const { default: parse } = await import('robots-parser')
  try {
    const { bytes } = await downloads.get(address, settings, signal)
    const robots = parse(address, new TextDecoder().decode(bytes.subarray(0, MAX_BYTES)))
    return (url) => (robots.isDisallowed(url, AGENT) ? 'disallowed' : undefined)
  } catch (error) {
    const problem = loadProblemOf(error, signal)
    const status = problem.code === 'http-status' ? problem.status : 0
    return () => (status >= 400 && status < 500 ? undefined : 'no-robots')
  }
}
