import { expect, test } from 'vitest'
import { startInstalled } from '../support/fixtures.ts'
import { helperOn, squeeze } from '../support/real-host.ts'
import { sshLog } from '../support/ssh-log.ts'

test('counts the values of a folded log and the matches of `find`, and brings records alone', async () => {
  const dsh = await startInstalled({ models: [helperOn('one', 'tiny')] }, { files: { 'auth.log': sshLog(3000) } })
  const [, tooBig, found] = await dsh.turn(
    squeeze({ file: 'auth.log', search: ['Failed password'], prompt: 'Which address failed most?' }),
    squeeze({ file: 'auth.log', find: 'for root' }),
    squeeze({ file: 'auth.log', find: '00 ssh2' }),
  )
  const requests = dsh.helperRequests().map(({ text }) => text)
  expect(requests[0]).toContain('most often 203.0.113.7 (1,000)')
  expect(tooBig).toMatch(/TOO BIG.*FOUND: 1,500 lines matched.*`sql` to a SELECT on lines/)
  expect(found).toMatch(/squeeze: ok.*\nFOUND: 30 lines matched/)
  expect(requests.at(-1).match(/Failed password/g)).toHaveLength(30)
})
