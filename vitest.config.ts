import { defineConfig } from 'vitest/config'

const patience = { testTimeout: 120_000, hookTimeout: 120_000, expect: { poll: { timeout: 20_000 } } }

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: {
          ...patience,
          name: 'unit',
          include: ['test/unit/**/*.test.ts'],
          setupFiles: 'test/support/snapshot-conversions.ts',
        },
      },
      {
        test: {
          ...patience,
          name: 'packed',
          include: ['test/{bundle,real-host}/**/*.test.ts'],
          globalSetup: 'test/support/pack-once.ts',
        },
      },
    ],
  },
})
