import { Failure } from '../common/failure.ts'
import type { OnProgress } from '../common/progress.ts'
import type { Loaded } from '../loading/load.ts'
import type { LeftOut } from '../loading/problems.ts'
import type { Followed } from './following/follow-links.ts'
import type { CardData, Report, SavedReport } from './report.ts'
import { forSaving } from './saved-data.ts'
import type { Execution, ToolDefinition } from './tool.ts'
import type { Toolkit } from './toolkit.ts'
import { squeezeDescription, squeezeParameters } from './wording/descriptions.ts'
import type { Worded } from './wording/result.ts'

type SqueezeResult = Worded & { report: SavedReport }

const OUTPUT_SCHEMA = {
  type: 'object',
  properties: {
    answer: { type: 'string' },
    status: { type: 'string' },
    report: { type: 'object', additionalProperties: true },
  },
  required: ['answer', 'status', 'report'],
  additionalProperties: false,
}

const renderResult = ({ answer, status }: Worded): string => `${answer}\n\n${status}`

export function squeezeTool(kit: Toolkit): ToolDefinition<SqueezeResult> {
  return {
    name: 'squeeze',
    // Getters, because registering the tool again would fail the calls of a step that have not yet started.
    get description() {
      return squeezeDescription(kit.settings.current(), kit.modelList)
    },
    get parameters() {
      return squeezeParameters(kit.settings.current())
    },
    output: {
      schema: OUTPUT_SCHEMA,
      render: (_args, result) => [{ type: 'text', text: renderResult(result) }],
      presentationMeta: (_args, { report }): CardData => ({ report }),
    },
    isConcurrencySafe: () => true,
    execute: (args, execution) =>
      kit.running.run(execution, (signal, onProgress) => squeeze(kit, args, execution, signal, onProgress)),
  }
}

async function squeeze(
  kit: Toolkit,
  args: unknown,
  execution: Execution,
  signal: AbortSignal,
  onProgress: OnProgress,
): Promise<SqueezeResult> {
  const startedMs = performance.now()
  const seconds = (): number => (performance.now() - startedMs) / 1000
  const settings = kit.settings.current()
  const steps = await import('./call-steps.ts')
  signal.throwIfAborted()
  const { parseSqueezeRequest, loadSources, loadWithLinked, gatherMaterial, LoadingFailure, answerFrom } = steps
  const { reachIntoShortPages, shortPageOf, shortPageReport, answeredReport, wordReport, countSources } = steps
  const resultOf = (report: Report): SqueezeResult => ({ ...wordReport(report), report: forSaving(report) })
  const request = parseSqueezeRequest(args, settings, kit.modelList.list(settings))
  const call = { kit, request, settings, signal, onProgress }
  const needsOneSource = request.pages !== undefined || request.filter.lines !== undefined
  const loading = { ...request, ...call, needsOneSource, resolveFile: kit.filesFor(execution) }
  const { loaded, links, hasLoss }: Followed = request.follow
    ? await loadWithLinked(call, loading, request.follow)
    : { loaded: await loadSources(kit, loading) }
  const onLinks = { links, suggestsFollow: (!links && loaded.some(isWebIndex)) || undefined }

  // A short source is as good to query or compare as a long one, and a page whose links were tried is no error page.
  const pageRules = request.sql || request.diff || (links?.total && loaded.length > 1) ? { minPageChars: 0 } : settings
  const reached = await reachIntoShortPages(kit.workers, loaded, request, pageRules, signal)
  const [only, other] = reached
  const shortPage = only && !other && 'documents' in only && shortPageOf(only, pageRules)
  if (shortPage && settings.shortPages === 'return') {
    kit.ledger.add({ calls: 1, charsRead: shortPage.chars, charsReturned: shortPage.chars })
    return resultOf({ ...shortPageReport(shortPage, request, settings, seconds()), ...onLinks })
  }

  const material = await gatherMaterial(kit.workers, reached, request, pageRules, signal).catch((error) => {
    // That nothing matched says little, unless it also says which pages went unread.
    throw links && error instanceof LoadingFailure ? new Failure({ ...error.problem, links }) : error
  })
  material.hasLoss ||= Boolean(hasLoss)
  const directory = material.sources.some(({ fromWeb }) => !fromWeb)
    ? await kit.directoryFor(execution, signal)
    : undefined
  const answered = await answerFrom(call, material)
  const result = resultOf({ ...answeredReport(call, material, answered, seconds()), ...onLinks, directory })
  const charsRead = result.report.readChars
  const charsDiscounted = Math.max(0, charsRead - (await countSources(kit, execution, material.sources, signal)))
  kit.ledger.add({ calls: 1, charsRead, charsReturned: renderResult(result).length, charsDiscounted })
  return result
}

const isWebIndex = (source: Loaded | LeftOut): boolean =>
  'documents' in source && source.fromWeb && !source.skipped && Boolean(source.documents[0]?.document.isIndex)
