import { startLlamaCpp } from '../scripts/local/llama-cpp.ts'
import { startOllama } from '../scripts/local/ollama.ts'
import { cancellation, stoppedMidAnswer, unknownModel } from './local-servers/failures.ts'
import { openSession } from './local-servers/session.ts'
import { sizedTexts } from './local-servers/texts.ts'
import { plannedAgain, WINDOW_TOKENS, wholeReads } from './local-servers/windows.ts'
import { note } from './report.ts'

/** The answers are not judged, so the smallest model will do. */
const REPOSITORY = 'HuggingFaceTB/SmolLM2-135M-Instruct'

async function tryServer(server, textAt, { packed, options }) {
  const session = await openSession(packed.tarball, server)
  try {
    await wholeReads(session, textAt)
    await plannedAgain(session, textAt)
    await unknownModel(session)
    await cancellation(packed.tarball, server)
    await stoppedMidAnswer(session)
  } finally {
    if (options.verbose) {
      for (const { status, reply } of session.relay.exchanges) note(`HTTP ${status}`, JSON.stringify(reply.slice(-600)))
    }
    await session.close()
  }
}

/** What squeeze says of each request, against what Ollama and llama.cpp really did with it. */
export async function run(context) {
  const ollama = await startOllama({ repository: REPOSITORY, contextTokens: WINDOW_TOKENS })
  let llamaCpp
  try {
    llamaCpp = await startLlamaCpp(ollama.ggufPath, WINDOW_TOKENS)
    const { version } = await (await fetch(`${ollama.origin}/api/version`)).json()
    const { build_info: build } = await (await fetch(`${llamaCpp.origin}/props`)).json()
    note(`Ollama ${version} and llama.cpp ${build}`, `${REPOSITORY}, with a window of ${WINDOW_TOKENS} tokens`)
    const textAt = await sizedTexts(context.packed, llamaCpp.countTokens)
    // Both have the same tokenizer and only llama.cpp offers it, so llama.cpp is stopped last.
    await tryServer({ ...ollama, name: 'Ollama' }, textAt, context)
    await tryServer({ ...llamaCpp, name: 'llama.cpp', model: ollama.model }, textAt, context)
  } finally {
    await Promise.all([ollama.stop(), llamaCpp?.stop()])
  }
}
