import { defineConfig } from 'vitest/config'
import { BaseSequencer, type TestSpecification } from 'vitest/node'

const patience = { testTimeout: 120_000, hookTimeout: 120_000, expect: { poll: { timeout: 20_000 } } }

/** A new machine has no record of how long each file takes, and one of these started last would leave a core idle. */
const LONG_FILES = /\/(?:real-host\/[^/]+|regular-expressions|worker-pool|build)\.test\.ts$/

class LongFilesFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isLong = ({ moduleId }: TestSpecification): number => Number(LONG_FILES.test(moduleId))
    return (await super.sort(files)).sort((a, b) => isLong(b) - isLong(a))
  }
}

export default defineConfig({
  test: {
    maxWorkers: 2,
    sequence: { sequencer: LongFilesFirst },
    projects: [
      {
        test: {
          ...patience,
          name: 'unit',
          include: ['test/unit/**/*.test.ts'],
          setupFiles: 'test/support/snapshot-conversions.ts',
          // Loading the converters takes longer than most files' tests, so files share a process and its modules.
          isolate: false,
          unstubEnvs: true,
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
