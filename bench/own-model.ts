import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { chooseModels } from '../scripts/demo/models.ts'
import { standInAgent } from '../scripts/demo/stand-in.ts'
import { startModelServer } from '../scripts/dsh/model-server.ts'
import { ScratchHost } from '../scripts/dsh/scratch-host.ts'
import { MATERIALS, makeFacts } from './planted-facts.ts'
import { note } from './report.ts'

/** Asks the user's own helper, in the real host, the kind of question that the scripted one gets. */
export async function run({ packed, options }) {
  let args
  const server = await startModelServer((request) => standInAgent(request, () => args))
  const host = await ScratchHost.create()
  try {
    const models = chooseModels(options, server.origin, false)
    await host.install('headless', packed.tarball)
    await host.configure(models.config)
    Object.assign(host.environment, models.keys)
    const facts = makeFacts(3, 1)
    for (const [file, make] of Object.entries(MATERIALS)) {
      await writeFile(join(host.workspace, file), await make(file.endsWith('.log') ? 20_000_000 : 60_000, facts, 1))
      const results = []
      for (const { question, code } of facts) {
        args = { file, prompt: question, split: true }
        await host.runOrThrow('--profile', 'headless', 'Use squeeze.')
        const { text } = server.requests.at(-1)
        if (text.startsWith('Error: ')) note(file, text)
        results.push({
          right: text.split('\n\nsqueeze: ')[0].includes(code),
          unverified: /\n(?:UNVERIFIED|CONTRADICTED):/.test(text),
        })
      }
      const count = (key) => results.filter((result) => result[key]).length
      note(
        `${models.description}, ${file}`,
        `${count('right')} of ${facts.length} right, ${count('unverified')} with unverified claims`,
      )
    }
  } finally {
    await host.remove()
    await server.close()
  }
}
