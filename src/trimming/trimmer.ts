import { packText } from '../documents/document.ts'
import type { Ledger } from '../savings/ledger.ts'
import type { Settings } from '../settings/fields.ts'
import type { JobRunner } from '../workers/protocol.ts'
import { trimmingJobs } from './jobs.ts'
import { RECEIPT_OPENING } from './receipt.ts'
import type { ToolOutput } from './tool-output.ts'

interface TrimmerParts {
  settings: { current(): Settings }
  workers: JobRunner<typeof trimmingJobs>
  ledger: Ledger
}

/** These are how an agent gets at saved output. */
const NEVER_TRIMMED = ['read', 'squeeze', 'squeeze_read']
/** Anything longer is previewed outside the host's process. */
const MAX_INLINE_CHARS = 256 * 1024

/** Gives a receipt for long output, or undefined to let it pass. */
export async function trimOutput(
  { settings, workers, ledger }: TrimmerParts,
  output: ToolOutput,
): Promise<string | undefined> {
  const { trimAboveChars, trimExcludeTools } = settings.current()
  const { toolName, text, signal } = output
  if (text.length <= trimAboveChars || text.startsWith(RECEIPT_OPENING)) return undefined
  if ([...NEVER_TRIMMED, ...trimExcludeTools].some((name) => name.trim().toLowerCase() === toolName.toLowerCase()))
    return undefined

  const request = { toolName, ...(await output.save()), belowChars: trimAboveChars, utf8: packText(text) }
  const isInline = text.length <= MAX_INLINE_CHARS
  const receipt = isInline ? trimmingJobs.receipt(request) : await workers.run('receipt', request, signal)
  if (!receipt) return undefined
  const newChars = await ledger.countOnce(output.conversation, (conversation) =>
    isInline
      ? trimmingJobs.newInOutput({ ...request, conversation })
      : workers.run('newInOutput', { ...request, conversation }, signal),
  )
  ledger.add({ charsTrimmed: Math.max(0, newChars - receipt.length) })
  return receipt
}
