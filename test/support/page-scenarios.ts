import { expect } from 'vitest'

/**
 * What the settings page must do on both lines of DSH. Each scenario gets the page's `form`, and a `host` with:
 * `stored()`, the user's settings; `changeElsewhere(patch)`; and `cutOff(what, isCut)`, for 'save' and 'catalog'.
 * The providers one and two offer the models Reader, Thinker and Undescribed, and only one's key is good.
 */
export const SCENARIOS = {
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
    const noteOn = (field) =>
      field.evaluate(
        (input) =>
          input.ariaInvalid === 'true' && document.getElementById(input.getAttribute('aria-describedby')).textContent,
      )
    expect(await noteOn(form.getByLabel('Model', { exact: true }).last())).toContain('already in the list')
    expect(await noteOn(form.getByLabel('Nickname').last())).toContain('lower-case')
    expect(await noteOn(form.getByLabel('Context fill (%)'))).toContain('from 10 to 95')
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

  async 'keeps the draft through a change elsewhere, and overrules it only when told twice'(form, host) {
    await form.getByLabel('Never trim these tools').fill('bash, grep')
    await host.changeElsewhere({ maxParts: 3 })
    await shows(form, 'changed elsewhere while you were editing')
    await press(form, 'Save')
    await shows(form, 'Not saved: the settings were changed elsewhere')
    expect(await host.stored()).toEqual({ maxParts: 3 })
    await form.getByLabel('Never trim these tools').press('Enter')
    await shows(form, 'Saved.')
    expect(await host.stored()).toEqual({ maxParts: 3, trimExcludeTools: ['bash', 'grep'] })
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

  async "shows a model's limit, hints at a guessed window, and tests and measures it"(form) {
    await addModel(form, 'one', 'undescribed')
    await shows(form, 'Set Context window')
    await form.getByLabel('Context window').fill('10000')
    await shows(form, 'A window of 10,000 tokens: reads about 24,000 characters')
    await press(form, 'Test')
    await shows(form, /Answered in \d+\.\d s/)
    await press(form, 'Measure its window')
    await shows(form, 'long requests')
    await press(form, 'Measure')
    await shows(form, 'The server takes 4,096 tokens')
    await press(form, 'Use as Context window')
    expect(await form.getByLabel('Context window').inputValue()).toBe('4096')
    await form.getByLabel('Model', { exact: true }).selectOption(JSON.stringify(['two', 'reader']))
    await press(form, 'Test')
    await shows(form, /check this provider's key.*Wrong key/)
    await press(form, 'Discard')
  },

  async 'labels every setting as the manual does, and fits a narrow window'(form) {
    await form.getByText('Limits', { exact: true }).click()
    await addModel(form, 'one', 'reader')
    const labels = await form
      .locator('input, select')
      .evaluateAll((controls) => controls.map(({ labels: [label] }) => label.textContent))
    expect(labels.join('|')).toBe(
      'Model|Nickname|Thinking|Context window|When to use|Fallback|Check quotes and figures|Scanned pages per call|Local network addresses|Exact reading tool|Trim long tool output|Trim above (characters)|Never trim these tools|Context fill (%)|Output budget (tokens)|Time limit per model call (s)|Time limit per page download (s)|Web addresses per call|Longest answer (characters)|Minimum page length (characters)|Pages under the minimum length|Parts per call',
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

export const shows = (scope, text) => scope.getByText(text).first().waitFor()

export const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click()

export async function addModel(form, provider, model) {
  await press(form, 'Add model')
  await form
    .getByLabel('Model', { exact: true })
    .last()
    .selectOption(JSON.stringify([provider, model]))
}

export async function save(form) {
  await press(form, 'Save')
  await shows(form, 'Saved.')
}
