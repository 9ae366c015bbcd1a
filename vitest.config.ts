import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/{unit,bundle,real-host}/**/*.test.ts'],
    globalSetup: 'test/support/pack-once.ts',
    maxWorkers: 2,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 20_000 } },
  },
})
