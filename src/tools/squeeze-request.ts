import * as z from 'zod/mini'
import type { Range } from '../documents/document.ts'
import type { Filter } from '../documents/selection.ts'
import { queryIn } from '../reading/query-prompt.ts'
import { type CheckedSettings, faultOfDefaultModel, type SettingFault } from '../settings/faults.ts'
import type { ModelSetting } from '../settings/fields.ts'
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
  sql?: string
  /** The chosen model, then with fallback on the others in list order. */
  candidates: ModelSetting[]
  /** Arguments that were given and have no effect. */
  ignored: { thinking: string[]; split: boolean; find?: boolean }
}

const THINKING_ARGUMENTS = ['effort', 'reasoning_effort', 'thinking'] as const
const anything = z.optional(z.unknown())
const ARGUMENTS = {
  ...SOURCE_ARGUMENTS,
  prompt: text,
  model: text,
  split: flag,
  search: phrases,
  sql: text,
  effort: anything,
  reasoning_effort: anything,
  thinking: anything,
}

export function parseSqueezeRequest(
  written: unknown,
  settings: CheckedSettings,
  models: readonly ModelSetting[],
): SqueezeRequest {
  const args = parseArguments(ARGUMENTS, Object.keys(squeezeParameters(settings).properties), written)
  if (args.prompt === undefined) throw new ToolFailure({ code: 'no-prompt' })
  const sources = sourcesOf(args)
  if (sources.length === 0) throw new ToolFailure({ code: 'no-source', real: ['url', 'urls', 'file', 'files'] })
  if (sources.length > settings.maxUrls) {
    throw new ToolFailure({ code: 'too-many-sources', count: sources.length, limit: settings.maxUrls })
  }
  const chosen = chooseModel(args.model, models, settings)
  const canSplit = settings.maxParts > 1
  // The lines around a match would be counted with it.
  const isFindIgnored = args.sql !== undefined && args.find !== undefined
  return {
    question: args.prompt.trim(),
    sources,
    pages: args.pages,
    filter: { lines: args.lines, find: isFindIgnored ? undefined : args.find },
    sql: args.sql && (queryIn(args.sql) ?? args.sql.trim()),
    links: args.links ?? false,
    search: args.search?.length ? args.search : undefined,
    split: canSplit && args.split === true,
    candidates: [chosen, ...(settings.fallback ? models.filter((model) => model !== chosen) : [])],
    ignored: {
      thinking: THINKING_ARGUMENTS.filter((name) => args[name] !== undefined),
      split: !canSplit && args.split === true,
      find: isFindIgnored || undefined,
    },
  }
}

const faultFailure = (fault: SettingFault): ToolFailure =>
  new ToolFailure({ code: fault.kind === 'clash' ? 'settings-clash' : 'bad-setting', fault })

function chooseModel(
  nickname: string | undefined,
  models: readonly ModelSetting[],
  settings: CheckedSettings,
): ModelSetting {
  const clash = settings.faults.find(({ kind }) => kind === 'clash')
  if (clash) throw faultFailure(clash)
  const wanted = nickname?.trim().toLowerCase()
  const chosen = models.find((model) => model.nickname === wanted)
  if (chosen) return chosen
  // Where the model that is meant cannot be read, no other takes its place.
  const fault =
    settings.faults.find((each) => wanted && each.kind === 'model' && each.nickname?.toLowerCase() === wanted) ??
    faultOfDefaultModel(settings)
  if (fault) throw faultFailure(fault)
  const [first] = models
  if (!first) throw new ToolFailure({ code: 'no-models' })
  if (nickname === undefined || wanted === 'default') return first
  throw new ToolFailure({ code: 'unknown-model', nickname, nicknames: models.map((model) => model.nickname) })
}
