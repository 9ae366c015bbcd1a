import { routeKey } from '../../settings/clashes.ts'
import { isSame, type ModelDraft, modelDraft, unusedId } from './draft.ts'

/** The fields that are merged as one. A thinking level and a window mean nothing apart from their model. */
const PARTS = {
  nickname: ['nickname'],
  whenToUse: ['whenToUse'],
  reasoningEffort: ['reasoningEffort'],
  contextWindow: ['contextWindow'],
  model: ['provider', 'model', 'reasoningEffort', 'contextWindow'],
} as const

export type RowPart = keyof typeof PARTS

export type ModelConflict =
  | { kind: 'order' }
  /** One side removed the row, and the other changed it. */
  | { kind: 'removal'; id: number }
  | { kind: 'field'; id: number; part: RowPart }

type Rows = ModelDraft[]

interface Merged<Value> {
  value: Value
  conflicts: ModelConflict[]
}

export const rowWithId = (rows: Rows, id: number): ModelDraft | undefined => rows.find((row) => row.id === id)

const isSameRow = (a: ModelDraft, b: ModelDraft): boolean => isSame('models', [a], [b])
const isSameRoute = (a: ModelDraft, b: ModelDraft): boolean => routeKey(a) === routeKey(b)
const isSameNickname = (a: ModelDraft, b: ModelDraft): boolean => a.nickname === b.nickname

const withPartOf = (source: ModelDraft, part: RowPart, row: ModelDraft): ModelDraft => ({
  ...row,
  ...Object.fromEntries(PARTS[part].map((field) => [field, source[field]])),
})

const isSamePart = (part: RowPart, a: ModelDraft, b: ModelDraft): boolean => isSameRow(a, withPartOf(b, part, a))

const partsOf = (mine: ModelDraft, theirs: ModelDraft): RowPart[] =>
  isSameRoute(mine, theirs)
    ? ['nickname', 'reasoningEffort', 'contextWindow', 'whenToUse']
    : ['model', 'nickname', 'whenToUse']

/** Stored rows have no ids. Each gets that of the known row which it is most like, or else a new one. */
export function identifyRows(rows: Rows, base: Rows, mine: Rows): Rows {
  if (isSame('models', rows, mine)) return rows.map((row, index) => ({ ...row, id: (mine[index] ?? row).id }))
  const likenesses: [known: Rows, isLike: typeof isSameRoute][] = [
    [base, (a, b) => isSameRoute(a, b) && isSameNickname(a, b)],
    [base, isSameRoute],
    [base, isSameNickname],
    [mine, isSameRoute],
  ]
  const ids = new Map<ModelDraft, number>()
  for (const [known, isLike] of likenesses) {
    for (const row of rows.filter((each) => !ids.has(each))) {
      const match = known.find((other) => isLike(row, other) && ![...ids.values()].includes(other.id))
      if (match) ids.set(row, match.id)
    }
  }
  return rows.map((row, index) => ({ ...row, id: ids.get(row) ?? unusedId(base, mine) + index }))
}

/** Where the sides conflict, the result holds mine. */
export function mergeModels(base: Rows, mine: Rows, theirs: Rows): Merged<Rows> {
  if (isSame('models', mine, theirs)) return { value: mine, conflicts: [] }
  if (isSame('models', mine, base)) return { value: theirs, conflicts: [] }
  const ids = new Set([...theirs, ...mine].map(({ id }) => id))
  const merged = [...ids].map((id) => mergeRow(id, rowWithId(base, id), rowWithId(mine, id), rowWithId(theirs, id)))
  const rows = merged.flatMap(({ value }) => value ?? [])
  const conflicts = merged.flatMap((row) => row.conflicts)
  const ordered = mergeOrder(rows, base, mine, theirs)
  return ordered
    ? { value: ordered, conflicts }
    : { value: inOrderOf(mine, rows), conflicts: [...conflicts, { kind: 'order' }] }
}

function mergeRow(
  id: number,
  base: ModelDraft | undefined,
  mine: ModelDraft | undefined,
  theirs: ModelDraft | undefined,
): Merged<ModelDraft | undefined> {
  if (mine && theirs) return mergeFields(base ?? modelDraft(id), mine, theirs)
  const only = mine ?? theirs
  if (!base || !only) return { value: only, conflicts: [] }
  return isSameRow(base, only)
    ? { value: undefined, conflicts: [] }
    : { value: mine, conflicts: [{ kind: 'removal', id }] }
}

function mergeFields(base: ModelDraft, mine: ModelDraft, theirs: ModelDraft): Merged<ModelDraft> {
  const bothChoseAnew = isSameRoute(mine, theirs) && !isSameRoute(mine, base)
  const start = bothChoseAnew ? withPartOf(modelDraft(base.id), 'model', base) : base
  const merged: Merged<ModelDraft> = { value: mine, conflicts: [] }
  for (const part of partsOf(mine, theirs)) {
    if (isSamePart(part, mine, theirs) || isSamePart(part, start, theirs)) continue
    if (isSamePart(part, start, mine)) merged.value = withPartOf(theirs, part, merged.value)
    else merged.conflicts.push({ kind: 'field', id: mine.id, part })
  }
  return merged
}

/** Keeps each pair of rows as the side that moved it wants. Undefined where no order serves both sides. */
function mergeOrder(rows: Rows, base: Rows, mine: Rows, theirs: Rows): Rows | undefined {
  const precedes = (side: Rows, a: ModelDraft, b: ModelDraft): boolean => {
    const [first = -1, second = -1] = [a, b].map((row) => side.findIndex(({ id }) => id === row.id))
    return first >= 0 && first < second
  }
  const mustPrecede = (a: ModelDraft, b: ModelDraft): boolean =>
    precedes(base, a, b)
      ? !precedes(mine, b, a) && !precedes(theirs, b, a)
      : precedes(mine, a, b) || precedes(theirs, a, b)

  const ordered: Rows = []
  while (ordered.length < rows.length) {
    const left = rows.filter((row) => !ordered.includes(row))
    const next = left.find((row) => !left.some((other) => mustPrecede(other, row)))
    if (!next) return undefined
    ordered.push(next)
  }
  // To move a row to the top is to make it the default, which only one can be.
  const losesItsDefault = (side: Rows): boolean => {
    const [chosen] = side
    if (!chosen || !base[0] || !rowWithId(rows, chosen.id)) return false
    return precedes(side, chosen, base[0]) && ordered[0]?.id !== chosen.id
  }
  return losesItsDefault(mine) || losesItsDefault(theirs) ? undefined : ordered
}

/** The rows that `side` lacks come last. */
const inOrderOf = (side: Rows, rows: Rows): Rows => [
  ...side.flatMap(({ id }) => rowWithId(rows, id) ?? []),
  ...rows.filter(({ id }) => !rowWithId(side, id)),
]

/** My rows, with the conflict settled their way. */
export function yieldTo(theirs: Rows, conflict: ModelConflict, mine: Rows): Rows {
  if (conflict.kind === 'order') return inOrderOf(theirs, mine)
  const their = rowWithId(theirs, conflict.id)
  if (conflict.kind === 'removal') {
    if (!their) return mine.filter(({ id }) => id !== conflict.id)
    return rowWithId(mine, their.id) ? mine : mine.toSpliced(theirs.indexOf(their), 0, their)
  }
  const { id, part } = conflict
  return mine.map((row) =>
    row.id === id && their && partsOf(row, their).includes(part) ? withPartOf(their, part, row) : row,
  )
}
