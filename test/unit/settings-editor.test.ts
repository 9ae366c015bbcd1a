import { expect, test } from 'vitest'
import { Editor } from '../../src/page/settings/editor.ts'

function openEditor() {
  let snapshot = { status: 'ready', value: {}, revision: 0, writable: true }
  const store = (value) => {
    snapshot = { ...snapshot, value }
  }
  return { editor: new Editor({ form: { getSnapshot: () => snapshot } }), store }
}

test('a conflict outlasts further changes, and ends when the sides agree', () => {
  const { editor, store } = openEditor()
  editor.edit('maxUrls', '5')
  for (const [value, conflicts] of [
    [{ maxUrls: 7 }, ['maxUrls']],
    [{ maxUrls: 7, fallback: true }, ['maxUrls']],
    [{ maxUrls: 5 }, []],
  ]) {
    store(value)
    expect(editor.getState()).toMatchObject({ draft: { maxUrls: '5' }, conflicts })
  }
})

test('a number typed another way is no change, and a mistyped one is kept', () => {
  const { editor, store } = openEditor()
  editor.edit('outputTokens', '16,000')
  editor.edit('maxUrls', 'many')
  store({ outputTokens: 2000 })
  expect(editor.getState()).toMatchObject({ draft: { outputTokens: '2000', maxUrls: 'many' }, conflicts: [] })
})

test('a save that DSH neither answered nor can show stays in doubt until the settings are read again', async () => {
  const { editor, store } = openEditor()
  let isOnline = true
  editor.host.refresh = async () => {
    if (!isOnline) throw new Error('Failed to fetch')
  }
  editor.host.save = async () => {
    isOnline = false
    throw new Error('Failed to fetch')
  }
  editor.edit('maxUrls', '5')
  for (const _try of [1, 2]) {
    await editor.save()
    expect(editor.getState().outcome).toEqual({ kind: 'unconfirmed' })
  }
  store({ maxUrls: 5 })
  expect(editor.getState().outcome).toEqual({ kind: 'saved' })
})
