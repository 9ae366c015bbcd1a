import type { OnProgress } from '../common/progress.ts'
import type { Excerpt } from '../documents/excerpt.ts'
import type { Loaded } from '../loading/load.ts'
import type { CardData, ExcerptReport } from './report.ts'
import { forSaving } from './saved-data.ts'
import type { Execution, ToolDefinition } from './tool.ts'
import type { Toolkit } from './toolkit.ts'
import { READ_DESCRIPTION, READ_PARAMETERS } from './wording/descriptions.ts'

const MAX_LINES = 2000
const MAX_BYTES = 30_000
/** The header, the continuation and the empty lines that set them apart. */
const FRAME_LINES = 6

export function squeezeReadTool(kit: Toolkit): ToolDefinition<string> {
  // Programs rely on the value being plain text, so the report cannot be part of it. It is kept under the arguments
  // object, which DSH passes to both `execute` and `presentationMeta`.
  const reports = new WeakMap<object, CardData>()
  return {
    name: 'squeeze_read',
    description: READ_DESCRIPTION,
    parameters: READ_PARAMETERS,
    output: {
      schema: { type: 'string' },
      render: (_args, text) => [{ type: 'text', text }],
      presentationMeta: (args) => reports.get(args as object) ?? {},
    },
    isConcurrencySafe: () => true,
    execute: (args, execution) =>
      kit.running.run(execution, async (signal, onProgress) => {
        const { text, report } = await read(kit, args, execution, signal, onProgress)
        reports.set(args as object, { excerpt: forSaving(report) })
        return text
      }),
  }
}

async function read(
  kit: Toolkit,
  written: unknown,
  execution: Execution,
  signal: AbortSignal,
  onProgress: OnProgress,
): Promise<{ text: string; report: ExcerptReport }> {
  const steps = await import('./call-steps.ts')
  signal.throwIfAborted()
  const { parseArguments, SOURCE_ARGUMENTS, flag, position, sourcesOf, ToolFailure } = steps
  const { loadSources, orLeftOut, gatherMaterial, LoadingFailure } = steps
  const { FILES_BYTES, frameBytes, renderExcerpt, renderExcerpts, notesOn, countSources, shownOf } = steps
  const types = { ...SOURCE_ARGUMENTS, outline: flag, from: position }
  const args = parseArguments(types, Object.keys(READ_PARAMETERS.properties), written)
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
    filter: { find },
    needsOneSource: pages !== undefined || lines !== undefined,
    settings,
    resolveFile,
    signal,
    onProgress,
  })
  if (!loaded || 'problem' in loaded)
    throw new LoadingFailure({ code: 'nothing-to-read', leftOut: loaded ? [loaded] : [] })
  const shown = { outline, from, maxRows: MAX_LINES - FRAME_LINES, maxBytes }
  const { selection } = loaded
  const filter = { lines: selection?.lines ?? lines, find }
  // What the conversation now holds can no longer be kept out of it.
  const noteShown = async (documents: Loaded['documents'], rows: string[]): Promise<void> => {
    if (!outline) await countSources(kit, execution, shownOf(documents, rows), signal)
  }
  if (loaded.skipped && !pages && !lines && !selection) {
    const material = await gatherMaterial(kit.workers, [loaded], { filter }, settings, signal)
    const request = { ...shown, sources: material.sources, maxBytes: maxBytes - FILES_BYTES }
    const excerpts = await kit.workers.run('excerpts', request, signal)
    const text = renderExcerpts(asked, material, excerpts)
    await noteShown(material.sources.slice((from?.file ?? 1) - 1), excerpts.rows)
    const { files, foundLines } = material
    return { text, report: { ...notesOn(material.sources), files, foundLines, shown: locateRows(text, excerpts) } }
  }
  const [{ label, document }] = loaded.documents as [Loaded['documents'][number]]
  const request = { ...shown, document, filter }
  const excerpt = await orLeftOut(label, signal, () => kit.workers.run('excerpt', request, signal))
  if ('problem' in excerpt) throw new LoadingFailure({ code: 'nothing-to-read', leftOut: [excerpt] })
  const { lineCount, foundLines } = excerpt
  const text = renderExcerpt(asked, document, excerpt, selection?.pages ?? pages)
  await noteShown([{ label, document }], excerpt.rows)
  const { paging } = document
  return {
    text,
    report: { ...notesOn([{ document }]), paging, lineCount, foundLines, shown: locateRows(text, excerpt) },
  }
}

/** The rows follow the header, which is one line, and an empty line. */
function locateRows(text: string, { rows, next }: Pick<Excerpt, 'rows' | 'next'>): ExcerptReport['shown'] {
  const start = text.indexOf('\n\n') + 2
  return { start, end: start + rows.join('\n').length, hasMore: Boolean(next) }
}
