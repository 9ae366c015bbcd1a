import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { draftOf, errorOf, fromDraft, modelDraft } from '../../src/page/settings/draft.ts'
import { isSameDraft, merge, withStored } from '../../src/page/settings/merge.ts'

const [A, B, C, D] = ['a', 'b', 'c', 'd'].map((name) => ({ nickname: name, provider: 'p', model: `${name}-1` }))
const modelsOf = (draft) => fromDraft('models', draft.models)

/** A row of mine keeps the id of the base row with its nickname. */
function merged(base, mine, theirs) {
  const models = mine.map((row, index) => {
    const id = base.findIndex(({ nickname }) => nickname === row.nickname)
    return modelDraft(id < 0 ? base.length + index : id, row)
  })
  const stored = draftOf({ models: base })
  return merge({ stored, draft: { ...stored, models }, conflicts: [] }, draftOf({ models: theirs }))
}

const noted = (row, whenToUse) => ({ ...row, whenToUse })
const sized = (row, contextWindow) => ({ ...row, contextWindow })
const moved = { ...A, model: 'z-1' }
const renamed = { ...A, nickname: 'z' }

test.each([
  ['a note here and a new row there', [A], [noted(A, 'x')], [A, B], [noted(A, 'x'), B]],
  ['two fields of one row', [A], [noted(A, 'x')], [sized(A, 9000)], [sized(noted(A, 'x'), 9000)]],
  ['a row that was renamed there', [A], [noted(A, 'x')], [renamed], [noted(renamed, 'x')]],
  ['a row that got another model there', [A], [noted(A, 'x')], [moved], [noted(moved, 'x')]],
  ['a row that was moved there', [A, B], [noted(A, 'x'), B], [B, A], [B, noted(A, 'x')]],
  ['a move here and a new row there', [A, B], [B, A], [A, B, C], [B, A, C]],
  ['a new default here and a new row there', [A], [B, A], [A, C], [B, A, C]],
  ['a removal on each side', [A, B, C], [A, B], [B, C], [B]],
  ['a new row on each side', [], [A], [B], [B, A]],
  ['the same new model on both sides', [A], [A, noted(B, 'x')], [A, sized(B, 9000)], [A, sized(noted(B, 'x'), 9000)]],
  ['the same change on both sides', [A, B], [noted(A, 'x'), B], [noted(A, 'x')], [noted(A, 'x')]],
])('merges %s', (_, base, mine, theirs, expected) => {
  const { draft, conflicts } = merged(base, mine, theirs)
  expect([modelsOf(draft), conflicts]).toEqual([expected, []])
})

test.each([
  ['one field', [A], [noted(A, 'x')], [noted(A, 'y')], { part: 'whenToUse' }],
  ['a window for a model that was replaced', [A], [sized(A, 9000)], [moved], { part: 'model' }],
  ['a row removed there', [A, B], [noted(A, 'x'), B], [B], { kind: 'removal' }],
  ['a row removed here', [A, B], [B], [noted(A, 'x'), B], { kind: 'removal' }],
  ['orders that exclude each other', [A, B, C], [B, A, C], [A, C, B], { kind: 'order' }],
  ['two new defaults', [A, B, C], [B, A, C], [C, A, B], { kind: 'order' }],
])('leaves the user to choose over %s', (_, base, mine, theirs, conflict) => {
  const result = merged(base, mine, theirs)
  expect(result.conflicts).toMatchObject([conflict])
  expect(modelsOf(result.draft)).toEqual(mine)
  expect(modelsOf(withStored(result, result.conflicts[0]))).toEqual(theirs)
})

test.each([
  ['error.nicknameTaken', [A, { ...B, nickname: 'c' }], [A, C]],
  ['error.modelTaken', [{ ...A, model: B.model }], [A, B]],
  ['error.tooManyModels', [A, B], [A, C, D]],
])('a merge keeps every row, and is then refused with %s', (key, mine, theirs) => {
  const { draft } = merged([A], mine, theirs)
  expect(draft.models).toHaveLength(mine.length + theirs.length - 1)
  expect(errorOf('models', draft.models).key).toBe(key)
})

test('a conflict outlasts further changes, and ends when the sides agree', () => {
  const stored = draftOf()
  const first = merge({ stored, draft: { ...stored, maxUrls: '5' }, conflicts: [] }, draftOf({ maxUrls: 6 }))
  const second = merge(first, draftOf({ maxUrls: 6, fallback: true }))
  expect(second).toMatchObject({ draft: { maxUrls: '5', fallback: true }, conflicts: [{ key: 'maxUrls' }] })
  expect(merge(second, draftOf({ maxUrls: 5 })).conflicts).toEqual([])
})

test('a number typed another way is no change, and a mistyped one is kept', () => {
  const stored = draftOf()
  const draft = { ...stored, outputTokens: '16,000', maxUrls: 'many' }
  expect(merge({ stored, draft, conflicts: [] }, draftOf({ outputTokens: 2000 }))).toMatchObject({
    draft: { outputTokens: '2000', maxUrls: 'many' },
    conflicts: [],
  })
})

const step = fc.record({
  act: fc.constantFrom('add', 'remove', 'move', 'whenToUse', 'nickname', 'model', 'reasoningEffort', 'choice'),
  at: fc.nat(5),
  to: fc.nat(5),
})
const steps = fc.array(step, { maxLength: 4 })

/** Every value that a side types starts with its own mark, so that it can be looked for afterwards. */
function edited(draft, taken, side, firstId) {
  let { models, shortPages } = draft
  for (const [index, { act, at, to }] of taken.entries()) {
    const value = `${side}${index}`
    const row = models[at % models.length]
    const others = models.filter((other) => other !== row)
    if (act === 'choice') shortPages = value
    else if (act === 'add' || !row)
      models = [...models, modelDraft(firstId + index, { nickname: value, provider: 'p', model: value })]
    else if (act === 'remove') models = others
    else if (act === 'move') models = others.toSpliced(to % models.length, 0, row)
    else models = models.with(at % models.length, { ...row, [act]: value })
  }
  return { ...draft, models, shortPages }
}

const marks = (drafts, side) => new Set(JSON.stringify(drafts).match(new RegExp(`"${side}\\d"`, 'g')))

test('whatever two sides do, nothing that either typed is lost without a choice', async () => {
  const property = fc.property(fc.subarray([A, B, C]), steps, steps, (models, mySteps, theirSteps) => {
    const stored = draftOf({ models })
    const mine = edited(stored, mySteps, 'mine', 10)
    const their = edited(stored, theirSteps, 'their', 20)
    const theirs = draftOf({ shortPages: their.shortPages, models: modelsOf(their) })
    const result = merge({ stored, draft: mine, conflicts: [] }, theirs)
    const { draft, conflicts } = result

    expect(marks(draft, 'mine')).toEqual(marks(mine, 'mine'))
    const offered = [draft, ...conflicts.map((conflict) => withStored(result, conflict))]
    expect(marks(offered, 'their')).toEqual(marks(theirs, 'their'))
    expect(new Set(draft.models.map(({ id }) => id)).size).toBe(draft.models.length)
    if (isSameDraft(stored, mine)) expect([isSameDraft(draft, theirs), conflicts]).toEqual([true, []])
    if (isSameDraft(stored, theirs)) expect([isSameDraft(draft, mine), conflicts]).toEqual([true, []])

    const again = merge(result, theirs)
    expect([modelsOf(again.draft), again.conflicts]).toEqual([modelsOf(draft), conflicts])
  })
  await fc.assert(property, { seed: 17, numRuns: 2000 })
})
