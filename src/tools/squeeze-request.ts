import * as z from 'zod/mini'
import { listOf } from '../common/list-of.ts'
import { oneLine } from '../common/text.ts'
import type { Range } from '../documents/document.ts'
import type { Filter } from '../documents/selection.ts'
import { queryIn } from '../reading/query-prompt.ts'
import { type CheckedSettings, faultOfDefaultModel, type SettingFault } from '../settings/faults.ts'
import type { ModelSetting } from '../settings/fields.ts'
import type { SourceName } from '../sources/source.ts'
import { flag, pageCount, parseArguments, phrases, SOURCE_ARGUMENTS, sourcesOf, text } from './argument-types.ts'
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
  fields?: string[]
  diff: boolean
  /** How many linked pages to read as well. Never 0. */
  follow?: number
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
  fields: phrases,
  diff: flag,
  follow: pageCount,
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
  const other = (['sql', 'fields'] as const).find((name) => args[name] !== undefined)
  if (args.diff && other) throw new ToolFailure({ code: 'diff-with', other })
  if (args.follow) requireFollowable(sources, Boolean(args.diff || args.pages || args.lines))
  const chosen = chooseModel(args.model, models, settings)
  const canSplit = settings.maxParts > 1
  // The lines around a match would be counted with it, and a change may be on one side only.
  const isFindIgnored = (args.sql !== undefined || args.diff) && args.find !== undefined
  return {
    question: args.prompt.trim(),
    sources: args.diff && opensWithAddress(written as object) ? sources.toSorted(addressesFirst) : sources,
    fields: args.fields?.length ? distinctFields(args.fields) : undefined,
    diff: args.diff ?? false,
    follow: args.follow || undefined,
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

function requireFollowable(sources: SourceName[], needsFixedSources: boolean): void {
  const refusal = (expected: string): ToolFailure => new ToolFailure({ code: 'bad-argument', name: 'follow', expected })
  if (!sources.some(({ kind }) => kind === 'url'))
    throw refusal('used with a web address in `url` or `urls` (for files, name their folder instead)')
  if (needsFixedSources) throw refusal('left out beside `diff`, `pages` or `lines`, which apply to named sources only')
}

/** Sources are otherwise sorted by kind, but a comparison runs from the one that was written first. */
function opensWithAddress(written: object): boolean {
  const named = Object.entries(written).filter(([name]) => /^(?:url|file|path)/.test(name))
  const [first] = named.flatMap(([name, value]) =>
    listOf(value)
      .filter(Boolean)
      .map((item) => ({ name, item })),
  )
  return Boolean(first?.name.startsWith('url')) || /^https?:\/\//i.test(String(first?.item))
}

const addressesFirst = (a: SourceName, b: SourceName): number => Number(b.kind === 'url') - Number(a.kind === 'url')

/** Models also send the list as one text, with commas between the names. */
function distinctFields(given: string[]): string[] {
  const names = (given.length === 1 && !given[0]?.includes('(') ? given.join().split(/[,，、]/) : given).map((name) =>
    oneLine(name),
  )
  return [...new Map(names.filter(Boolean).map((name) => [name.toLowerCase(), name])).values()]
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
