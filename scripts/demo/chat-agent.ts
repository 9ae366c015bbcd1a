import { type ModelRequest, type Reply, textOf } from '../dsh/model-server.ts'
import type { UserPlaces } from './disk.ts'
import { isAddress, namedSources } from './named-sources.ts'
import { persistentAgent } from './stand-in.ts'

/** DSH adds messages of its own after the user's. */
const FROM_DSH = /^(?:<([\w-]+)>[\s\S]*<\/\1>\s*$|Current runtime context)/

/** The stand-in agent of the web app. It hands squeeze what the message names, and says what that was. */
export function chatAgent(request: ModelRequest, userPlaces: UserPlaces): Reply {
  const textsOf = (wanted: string): string[] => request.body.messages.filter(({ role }) => role === wanted).map(textOf)
  const message = textsOf('user').findLast((each) => !FROM_DSH.test(each)) ?? ''
  const places = { ...userPlaces, workspace: workspaceIn(textsOf('system').join('\n')) }
  const { found, missing } = namedSources(message, places)
  const advice = `To bring a file, write its full path in quotes, or put a copy of it in ${asCode(places.workspace)} and write its name.`
  const notFound = missing.length > 0 ? [`I found no file or folder called ${listOf(missing)}.`, advice] : []
  if (found.length === 0) {
    const noName = ['I found no file, folder or address in your message. As a stand-in, I need one each time.', advice]
    return { text: ['I read nothing.', ...(missing.length > 0 ? notFound : noName)].join(' ') }
  }
  const reply = persistentAgent(request, () => squeezeArguments(message, found))
  if (reply.text === undefined) return reply
  const outcome = reply.text.startsWith('Error: ') ? 'I got no answer from' : 'I asked squeeze to read'
  return { text: `${[`${outcome} ${listOf(found)}.`, ...notFound].join(' ')}\n\n${reply.text}` }
}

/** The user may have chosen another folder than the demo's. */
function workspaceIn(systemPrompt: string): string {
  const folder = systemPrompt.split('Your working directory is ')[1]?.split('.\n')[0]
  if (!folder) throw new Error("DSH's system prompt names no working directory.")
  return folder
}

export function squeezeArguments(prompt: string, sources: string[]): object {
  const [only = ''] = sources
  const named =
    sources.length > 1
      ? { urls: sources.filter(isAddress), files: sources.filter((source) => !isAddress(source)) }
      : { [isAddress(only) ? 'url' : 'file']: only }
  return { prompt, ...named }
}

const listOf = (names: string[]): string => names.map(asCode).join(', ')

/** The chat shows Markdown, in which `__init__.py` would lose its underscores. */
function asCode(name: string): string {
  let fence = '`'
  while (name.includes(fence)) fence += '`'
  return fence.length > 1 ? `${fence} ${name} ${fence}` : `${fence}${name}${fence}`
}
