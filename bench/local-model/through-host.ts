import { mkdir, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { startModelServer, textOf } from '../../scripts/dsh/model-server.ts'
import { ScratchHost } from '../../scripts/dsh/scratch-host.ts'
import { WINDOW_TOKENS } from './model.ts'

/**
 * Makes each batch of calls in the real host, and gives their `{answer, status}`. A batch is made at once, so that its
 * requests follow each other and the server's cache keeps the material.
 */
export async function squeezeThroughHost({ packed, files, batches, ask }) {
  let results
  const server = await startModelServer(async ({ fromAgent, body }) => {
    // The reply's length is our limit, so meeting it is not passed on: that would count as a flag.
    if (!fromAgent)
      return { text: await ask(body.messages.map((each) => ({ role: each.role, content: textOf(each) }))) }
    const resultOf = (id) => body.messages.find((message) => message.tool_call_id === id)
    const next = batches.findIndex((_, batch) => !resultOf(`call-${batch}-0`))
    if (next >= 0)
      return { calls: batches[next].map((args, index) => ({ id: `call-${next}-${index}`, name: 'squeeze', args })) }
    results = batches.map((calls, batch) => calls.map((_, index) => parted(textOf(resultOf(`call-${batch}-${index}`)))))
    return { text: 'Done.' }
  })
  const host = await ScratchHost.create()
  try {
    await host.install('headless', packed.tarball)
    await host.configure(hostConfig(server.origin))
    for (const [name, content] of Object.entries(files)) {
      await mkdir(dirname(join(host.workspace, name)), { recursive: true })
      await writeFile(join(host.workspace, name), await content)
    }
    await host.runOrThrow('--profile', 'headless', 'Use squeeze.')
    return results
  } finally {
    await host.remove()
    await server.close()
  }
}

/** An error has no answer, and is its own status. */
function parted(text) {
  const end = Math.max(0, text.lastIndexOf('\n\nsqueeze: '))
  return { answer: text.slice(0, end), status: text.slice(end).trim() }
}

const hostConfig = (origin) => ({
  providers: {
    relay: { baseURL: `${origin}/relay/v1`, models: ['agent', 'helper'].map((id) => ({ id, contextWindow: 200_000 })) },
  },
  agent: { provider: 'relay', model: 'agent' },
  // The host reserves a part of the window for itself, which leaves the material less than the server takes.
  squeeze: { models: [{ nickname: 'helper', provider: 'relay', model: 'helper', contextWindow: 2 * WINDOW_TOKENS }] },
})
