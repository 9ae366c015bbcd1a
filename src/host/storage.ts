import * as z from 'zod/mini'
import type { Ledger } from '../savings/ledger.ts'
import { SAVINGS_FORMAT_VERSION } from '../savings/savings.ts'
import { type HostContext, warn, withService } from './context.ts'

interface Domain {
  global: { get(): unknown; set(value: unknown): Promise<void> }
  close(): Promise<void>
}

interface StorageDomain {
  open(spec: object): Promise<Domain>
}

const SPEC = {
  name: 'dsh_squeeze',
  version: SAVINGS_FORMAT_VERSION,
  tables: {},
  // The ledger does the real parsing, so that a damaged record still opens and can be reset.
  global: { schema: z.record(z.string(), z.unknown()), initial: {} },
}

/** Keeps the ledger across restarts, where the host has storage. */
export function storeSavings(ctx: HostContext, ledger: Ledger): void {
  const report = (error: unknown): void =>
    warn(ctx, `savings last only for this run, because storage failed: ${String(error)}`)
  withService<StorageDomain>(ctx, 'storageDomain', 'keeping savings', (storage, child) => {
    const opened = storage.open(SPEC).then((domain) => {
      ledger.attach({ read: () => domain.global.get(), write: (value) => domain.global.set(value), report })
      return domain
    })
    opened.catch(report)
    child.effect(() => async () => {
      const domain = await opened.catch(() => undefined)
      await ledger.detach()
      await domain?.close()
    })
  })
}
