import { defineConfig } from 'vitest/config'

const packed = { globalSetup: 'test/support/pack-once.ts', testTimeout: 120_000, hookTimeout: 120_000 }

export default defineConfig({
  test: {
    projects: [
      { test: { name: 'unit', include: ['test/unit/**/*.test.ts'], testTimeout: 60_000 } },
      { test: { name: 'bundle', include: ['test/bundle/**/*.test.ts'], ...packed } },
      { test: { name: 'real-host', include: ['test/real-host/**/*.test.ts'], ...packed } },
    ],
  },
})
