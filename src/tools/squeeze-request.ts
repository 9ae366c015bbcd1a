import * as z from 'zod/mini'
import type { Range } from '../documents/document.ts'
import type { Filter } from '../documents/selection.ts'
import { findClashes } from '../settings/clashes.ts'
import type { ModelSetting, Settings } from '../settings/fields.ts'
import type { SourceName } from '../sources/source.ts'
import { flag, parseArguments, phrases, SOURCE_ARGUMENTS, sourcesOf, text } from './argument-types.ts'
import { ToolFailure } from './problems.ts'
import { squeezeParameters } from './wording/descriptions.ts'

export interface SqueezeRequest {
  question: string
  sources: SourceName[]
  pages?: Range[]
  filter: Filter
  links: boolean
  split: boolean
  search?: string[]
  /** The chosen model, then with fallback on the others in list order. */
  candidates: ModelSetting[]
  /** Arguments that were given and have no effect. */
  ignored: { thinking: string[]; split: boolean }
}

const THINKING_ARGUMENTS = ['effort', 'reasoning_effort', 'thinking'] as const
const anything = z.optional(z.unknown())
const ARGUMENTS = {
  ...SOURCE_ARGUMENTS,
  prompt: text,
  model: text,
  split: flag,
  search: phrases,
  effort: anything,
  reasoning_effort: anything,
  thinking: anything,
}

export function parseSqueezeRequest(
  written: unknown,
  settings: Settings,
  models: readonly ModelSetting[],
): SqueezeRequest {
  const args = parseArguments(ARGUMENTS, Object.keys(squeezeParameters(settings).properties), written)
  if (args.prompt === undefined) throw new ToolFailure({ code: 'no-prompt' })
  const sources = sourcesOf(args)
  if (sources.length === 0) throw new ToolFailure({ code: 'no-source', real: ['url', 'urls', 'file', 'files'] })
  if (sources.length > settings.maxUrls) {
    throw new ToolFailure({ code: 'too-many-sources', count: sources.length, limit: settings.maxUrls })
  }
  const chosen = chooseModel(args.model, models)
  const canSplit = settings.maxParts > 1
  return {
    question: args.prompt.trim(),
    sources,
    pages: args.pages,
    filter: { lines: args.lines, find: args.find },
    links: args.links ?? false,
    search: args.search?.length ? args.search : undefined,
    split: canSplit && args.split === true,
    candidates: [chosen, ...(settings.fallback ? models.filter((model) => model !== chosen) : [])],
    ignored: {
      thinking: THINKING_ARGUMENTS.filter((name) => args[name] !== undefined),
      split: !canSplit && args.split === true,
    },
  }
}

function chooseModel(nickname: string | undefined, models: readonly ModelSetting[]): ModelSetting {
  const [clash] = findClashes(models)
  if (clash) throw new ToolFailure({ code: 'settings-clash', clash })
  const [first] = models
  if (!first) throw new ToolFailure({ code: 'no-models' })
  const wanted = nickname?.trim().toLowerCase() ?? 'default'
  const chosen = models.find((model) => model.nickname === wanted)
  if (nickname === undefined || (!chosen && wanted === 'default')) return first
  if (chosen) return chosen
  throw new ToolFailure({ code: 'unknown-model', nickname, nicknames: models.map((model) => model.nickname) })
}
