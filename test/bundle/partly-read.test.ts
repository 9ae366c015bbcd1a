import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { errorOf, startPlugin } from '../support/fixtures.ts'
import { logLines } from '../support/material.ts'

test('a compressed log that is cut gives its start, and no search takes that for all of it', async () => {
  const lines = logLines(200_000)
  const whole = gzipSync([...lines, 'the last line'].join('\n'))
  const host = await startPlugin({ files: { 'a.log.gz': whole.subarray(0, whole.length >> 1) } })
  const { status } = await host.squeeze({ file: 'a.log.gz' })
  expect(host.requests[0].text).toContain(lines[0])
  expect(status).toMatch(/\nFILES: .*cut off.*a\.log\.gz/)
  await expect(host.squeeze({ file: 'a.log.gz', find: 'the last line' })).rejects.toThrow(
    errorOf('SOURCE PROBLEM', 'only in part'),
  )
})

test('a log with a stretch in a second encoding says so, also when a search finds nothing', async () => {
  const log = Buffer.concat([
    Buffer.from('started fine\n'.repeat(99)),
    Buffer.from('disk failed\r\n'.repeat(9), 'utf16le'),
  ])
  const host = await startPlugin({ files: { 'a.log': log } })
  expect((await host.squeeze({ file: 'a.log' })).status).toMatch(/\nWARNING: .*second encoding/)
  await expect(host.squeeze({ file: 'a.log', find: 'disk failed' })).rejects.toThrow(
    errorOf('SOURCE PROBLEM', 'second encoding'),
  )
})
