import { rm } from 'node:fs/promises'
import * as z from 'zod/mini'
import type { Ledger, SavingsStore } from '../savings/ledger.ts'
import { SAVINGS_FORMAT_VERSION } from '../savings/savings.ts'
import { type HostContext, warn, withService } from './context.ts'
import { whileLocked } from './folder-lock.ts'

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

/** The codes with which DSH refuses to open a file for what is in it. */
const UNREADABLE = new Set(['malformed-medium', 'invalid-record', 'version-mismatch'])

/** Keeps the ledger across restarts, where the host has storage. */
export function storeSavings(ctx: HostContext, ledger: Ledger): void {
  withService<StorageDomain>(ctx, 'storageDomain', 'keeping savings', (storage, child) => {
    ledger.attach(savingsStore(ctx, storage))
    child.effect(() => () => ledger.detach())
  })
}

function savingsStore(ctx: HostContext, storage: StorageDomain): SavingsStore {
  // DSH's storage can neither lock a file nor discard one, so both go by where its stock backend keeps ours.
  const file = ctx.get<(...parts: string[]) => string>('dshHomePath')?.('storages', `${SPEC.name}.json`)
  const exclusively = (work: () => Promise<void>): Promise<void> => (file ? whileLocked(`${file}.lock`, work) : work())

  // DSH reads the file only on opening, so a domain that stayed open would overwrite another host's counts.
  const rewrite: SavingsStore['update'] = async (change) => {
    const domain = await storage.open(SPEC)
    try {
      const changed = change(domain.global.get())
      if (changed) await domain.global.set(changed)
    } finally {
      await domain.close()
    }
  }

  return {
    update: (change) => exclusively(() => rewrite(change)),
    replace: (savings) =>
      exclusively(() =>
        rewrite(() => savings).catch(async (error) => {
          if (!file || !UNREADABLE.has(error?.code)) throw error
          await rm(file)
          await rewrite(() => savings)
        }),
      ),
    report: (error) => warn(ctx, `savings last only for this run, because storage failed: ${String(error)}`),
  }
}
