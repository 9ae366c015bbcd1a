import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { startDsh } from '../../test/support/real-host.ts'
import { startRelay } from './relay.ts'

export const QUESTION = 'Where is the spare key? Answer in five words.'

/** The real DSH with a scripted agent, whose helper is on a real server. No window is set anywhere. */
export async function openSession(tarball, server, profile = 'headless') {
  const [dsh, relay] = await Promise.all([startDsh(), startRelay(server)])
  await dsh.host.install(profile, tarball)
  const chooseModel = (model) =>
    dsh.configure({ models: [{ nickname: 'local', provider: 'local', model }] }, undefined, {
      local: { baseURL: `${relay.origin}/v1`, models: [{ id: model }] },
    })
  await chooseModel(server.model)
  let fileCount = 0

  async function stepFor({ text, ...args }) {
    const file = `${++fileCount}.txt`
    await writeFile(join(dsh.host.workspace, file), text)
    return ['squeeze', { file, prompt: QUESTION, ...args }]
  }

  /** Starts DSH anew, so that it has learnt nothing. Gives each call's result, its requests and the limit stated after it. */
  async function ask(...calls) {
    const starts = []
    const steps = calls.map((call) => () => {
      starts.push(relay.exchanges.length)
      return stepFor(call)
    })
    const results = await dsh.turn(...steps)
    return results.map((result, index) => ({
      result,
      exchanges: relay.exchanges.slice(starts[index], starts[index + 1]),
      statedChars: numberIn(dsh.agentRequests()[index + 1].raw, /- local: up to about ([\d,]{1,12}) characters/),
    }))
  }
  return { dsh, relay, server, chooseModel, stepFor, ask, close: () => Promise.all([dsh.close(), relay.close()]) }
}

export const numberIn = (text, pattern) => Number(pattern.exec(text)?.[1].replaceAll(',', ''))
