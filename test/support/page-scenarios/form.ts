import { expect } from 'vitest'
import { addModel, button, chooseModel, DEEP, errorOn, helper, press, QUICK, save, shows, startWith } from './steps.ts'

export const FORM = {
  async 'picks, orders and removes models, and saves them in one go'(form, host) {
    await shows(form, "DSH's default model answers")
    await addModel(form, 'one', 'thinker')
    expect(await form.getByLabel('Thinking').locator('option').count()).toBe(3)
    await form.getByLabel('Thinking').selectOption('high')
    await form.getByLabel('When to use').fill('<b>Hard</b> ones')
    await addModel(form, 'two', 'reader')
    await form.getByLabel('Context window').last().fill('16,000')
    await press(form.getByRole('group', { name: 'Helper 2' }), 'Move up')
    await addModel(form, 'one', 'reader')
    expect(await form.getByRole('button', { name: 'Add model' }).count()).toBe(0)
    await press(form.getByRole('group', { name: 'Helper 3' }), 'Remove')
    await form.getByLabel('Fallback').check()
    await shows(form, 'can be sent to another: two, one')
    await save(form)
    expect(await host.stored()).toEqual({
      fallback: true,
      models: [
        { nickname: 'reader', provider: 'two', model: 'reader', contextWindow: 16_000 },
        {
          nickname: 'thinker',
          provider: 'one',
          model: 'thinker',
          reasoningEffort: 'high',
          whenToUse: '<b>Hard</b> ones',
        },
      ],
    })
  },

  async 'shows errors beside their fields, and discards'(form, host) {
    await addModel(form, 'one', 'reader')
    await addModel(form, 'one', 'reader')
    await form.getByLabel('Nickname').last().fill('Not OK')
    await form.getByText('Limits', { exact: true }).click()
    await form.getByLabel('Context fill (%)').fill('96')
    expect(await errorOn(form.getByLabel('Model', { exact: true }).last())).toContain('already in the list')
    expect(await errorOn(form.getByLabel('Nickname').last())).toContain('lower-case')
    expect(await errorOn(form.getByLabel('Context fill (%)'))).toContain('from 10 to 95')
    expect(await form.getByRole('button', { name: 'Save' }).isDisabled()).toBe(true)
    await press(form, 'Discard')
    expect(await form.getByLabel('Context fill (%)').inputValue()).toBe('80')
    expect(await host.stored()).toEqual({})
  },

  async 'resets a setting to its default, and marks a model that has gone'(form, host) {
    const models = [{ nickname: 'old', provider: 'one', model: 'retired' }]
    await host.changeElsewhere({ trimAboveChars: 2000, models })
    await expect
      .poll(() => form.getByLabel('Model', { exact: true }).textContent())
      .toContain("one / retired (no longer in DSH's list)")
    await form.getByTitle('Reset to default: Trim above').click()
    await save(form)
    expect(await host.stored()).toEqual({ models })
  },

  async 'marks a repeated nickname or model on the row being edited'(form, host) {
    await startWith(form, host, QUICK, DEEP)
    const marked = (label) =>
      Promise.all([1, 2].map((number) => errorOn(helper(form, number).getByLabel(label, { exact: true }))))
    await helper(form, 1).getByLabel('Nickname').fill('deep')
    expect(await marked('Nickname')).toEqual(['Another model has this nickname.', false])
    await chooseModel(helper(form, 1), 'one', 'thinker')
    expect(await marked('Model')).toEqual(['This model is already in the list.', false])
    await helper(form, 2).getByLabel('Nickname').fill('dee')
    await helper(form, 2).getByLabel('Nickname').fill('deep')
    expect(await marked('Nickname')).toEqual([false, 'Another model has this nickname.'])
  },

  async "shows a chosen model's provider, and drops what belonged to the model before it"(form, host) {
    await startWith(form, host, { ...DEEP, reasoningEffort: 'high', contextWindow: 9000, whenToUse: 'Hard ones' })
    const chosen = () => form.getByLabel('Model', { exact: true }).locator(':checked').textContent()
    await expect.poll(chosen).toBe('one / Thinker')
    await chooseModel(form, 'two', 'reader')
    expect(await chosen()).toBe('two / Reader')
    await save(form)
    expect((await host.stored()).models).toEqual([
      { ...DEEP, provider: 'two', model: 'reader', whenToUse: 'Hard ones' },
    ])
  },

  async 'gives a model that is picked again what it had'(form, host) {
    const stored = { ...DEEP, reasoningEffort: 'high', contextWindow: 9000, parallel: 4 }
    await startWith(form, host, stored)
    await form.getByLabel('Context window').fill('12000')
    await chooseModel(form, 'one', 'thinker')
    expect(await form.getByLabel('Context window').inputValue()).toBe('12000')
    await chooseModel(form, 'two', 'reader')
    expect(await form.getByLabel('Context window').inputValue()).toBe('')
    await chooseModel(form, 'one', 'thinker')
    await save(form)
    expect((await host.stored()).models).toEqual([{ ...stored, contextWindow: 12_000 }])
  },

  async 'takes a double click on a button for one press'(form, host) {
    await startWith(form, host, QUICK, DEEP, { ...QUICK, nickname: 'third', provider: 'two' })
    await expect.poll(() => button(form, 'Test').count()).toBe(3)
    const nicknames = () => form.getByLabel('Nickname').evaluateAll((fields) => fields.map(({ value }) => value))
    await button(helper(form, 2), 'Move down').dblclick()
    expect(await nicknames()).toEqual(['quick', 'third', 'deep'])
    await button(helper(form, 2), 'Remove').dblclick()
    expect(await nicknames()).toEqual(['quick', 'deep'])
    const release = host.providers.holdNext()
    await button(helper(form, 1), 'Test').dblclick()
    release()
    await button(form, 'Measure its window').dblclick()
    await shows(form, 'long requests')
    expect(host.providers.requests).toBe(1)
    await form.getByLabel('Nickname').first().dblclick()
    await form.page().keyboard.type('fast')
    expect(await nicknames()).toEqual(['fast', 'deep'])
  },

  async 'keeps the draft through a failed save and a failed model list'(form, host, reopen) {
    await addModel(form, 'one', 'reader')
    await host.cutOff('save', true)
    await press(form, 'Save')
    await shows(form, 'Not saved: DSH refused')
    await host.cutOff('catalog', true)
    await reopen()
    await shows(form, 'model list could not be loaded')
    await host.cutOff('catalog', false)
    await press(form, 'Try again')
    await form.getByRole('alert').waitFor({ state: 'detached' })
    await host.cutOff('save', false)
    await save(form)
    expect((await host.stored()).models).toEqual([{ nickname: 'reader', provider: 'one', model: 'reader' }])
  },

  async 'labels every setting as the manual does, and fits a narrow window'(form) {
    await form.getByText('Limits', { exact: true }).click()
    await addModel(form, 'one', 'reader')
    const labels = await form
      .locator('input, select')
      .evaluateAll((controls) => controls.map(({ labels: [label] }) => label.textContent))
    expect(labels.join('|')).toBe(
      'Model|Nickname|Thinking|Context window|Requests at once|When to use|Fallback|Check quotes and figures|Scanned pages per call|Local network addresses|Exact reading tool|Trim long tool output|Trim above (characters)|Never trim these tools|Context fill (%)|Output budget (tokens)|Time limit per model call (s)|Time limit per page download (s)|Web addresses per call|Longest answer (characters)|Minimum page length (characters)|Pages under the minimum length|Parts per call|Documents per table',
    )
    await shows(form, 'writes tool output to disk')
    const overflow = await form.evaluate((element) => {
      element.style.width = '260px'
      return element.scrollWidth - element.clientWidth
    })
    expect(overflow).toBe(0)
    await press(form, 'Discard')
  },
}
