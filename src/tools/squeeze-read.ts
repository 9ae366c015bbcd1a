import { inScope } from '../common/scope.ts'
import type { Execution, ToolDefinition } from '../host/context.ts'
import { type Loaded, loadSources, orLeftOut } from '../loading/load.ts'
import { gatherMaterial } from '../loading/material.ts'
import { LoadingFailure } from '../loading/problems.ts'
import { flag, parseArguments, position, SOURCE_ARGUMENTS, sourcesOf } from './argument-types.ts'
import { ToolFailure } from './problems.ts'
import type { Toolkit } from './toolkit.ts'
import { READ_DESCRIPTION, READ_PARAMETERS } from './wording/descriptions.ts'
import { toolError } from './wording/errors.ts'
import { FILES_BYTES, frameBytes, renderExcerpt, renderExcerpts } from './wording/excerpt.ts'

const ARGUMENTS = { ...SOURCE_ARGUMENTS, outline: flag, from: position }
const MAX_LINES = 2000
const MAX_BYTES = 30_000
/** The header, the continuation and the empty lines that set them apart. */
const FRAME_LINES = 6

export function squeezeReadTool(kit: Toolkit): ToolDefinition<string> {
  return {
    name: 'squeeze_read',
    description: READ_DESCRIPTION,
    parameters: READ_PARAMETERS,
    output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
    isConcurrencySafe: () => true,
    execute: (args, execution) =>
      inScope([execution.signal, kit.lifetime], (signal) => read(kit, args, execution, signal)).catch((error) => {
        throw toolError(error)
      }),
  }
}

async function read(kit: Toolkit, written: unknown, execution: Execution, signal: AbortSignal): Promise<string> {
  const args = parseArguments(ARGUMENTS, Object.keys(READ_PARAMETERS.properties), written)
  const { pages, lines, find, links = false, outline = false, from } = args
  const sources = sourcesOf(args)
  const [source] = sources
  if (!source) throw new ToolFailure({ code: 'no-source', real: ['url', 'file'] })
  if (sources.length > 1) throw new ToolFailure({ code: 'too-many-sources', count: sources.length, limit: 1 })
  const asked = { source, pages, lines, find, links, outline }
  const maxBytes = MAX_BYTES - frameBytes(asked)
  if (maxBytes < MAX_BYTES / 4)
    throw new ToolFailure({ code: 'bad-argument', name: 'arguments', expected: 'far shorter' })

  const settings = kit.settings.current()
  const resolveFile = kit.filesFor(execution)
  const [loaded] = await loadSources(kit, {
    sources,
    pages,
    links,
    needsOneSource: pages !== undefined || lines !== undefined,
    settings,
    resolveFile,
    signal,
    onProgress: kit.running.follow(execution.callId, signal),
  })
  if (!loaded || 'problem' in loaded)
    throw new LoadingFailure({ code: 'nothing-to-read', leftOut: loaded ? [loaded] : [] })
  const shown = { outline, from, maxRows: MAX_LINES - FRAME_LINES, maxBytes }
  const filter = { lines, find }
  if (loaded.skipped && !pages && !lines) {
    const material = await gatherMaterial(kit.workers, [loaded], filter, settings, signal)
    const request = { ...shown, sources: material.sources, maxBytes: maxBytes - FILES_BYTES }
    return renderExcerpts(asked, material, await kit.workers.run('excerpts', request, signal))
  }
  const [{ label, document }] = loaded.documents as [Loaded['documents'][number]]
  const request = { ...shown, document, filter }
  const excerpt = await orLeftOut(label, signal, () => kit.workers.run('excerpt', request, signal))
  if ('problem' in excerpt) throw new LoadingFailure({ code: 'nothing-to-read', leftOut: [excerpt] })
  return renderExcerpt(asked, document, excerpt)
}
