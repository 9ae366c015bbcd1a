import { expect } from 'vitest'
import { addModel, button, DEEP, errorOn, helper, press, QUICK, save, shows, startWith } from './steps.ts'

const THINKER = { ...DEEP, nickname: 'thinker' }
const conflict = (form, name) => form.getByRole('group', { name, exact: true })

export const MERGING = {
  async 'keeps a helper added in another tab beside a note edited here'(form, host) {
    await startWith(form, host, QUICK)
    await form.getByLabel('When to use').fill('Short pages')
    const other = await host.openTab()
    await addModel(other, 'one', 'thinker')
    await save(other)
    await shows(form, 'merged with your edits')
    await save(form)
    expect(await host.stored()).toEqual({ models: [{ ...QUICK, whenToUse: 'Short pages' }, THINKER] })
    await expect.poll(() => other.getByLabel('When to use').first().inputValue()).toBe('Short pages')
  },

  async 'writes nothing for a switch that was flipped and flipped back'(form, host) {
    await form.getByLabel('Fallback').check()
    await form.getByLabel('Fallback').uncheck()
    const other = await host.openTab()
    await other.getByLabel('Fallback').check()
    await save(other)
    await expect.poll(() => form.getByLabel('Fallback').isChecked()).toBe(true)
    expect(await button(form, 'Save').isDisabled()).toBe(true)
    await form.getByLabel('Never trim these tools').fill('bash, grep')
    await save(form)
    expect(await host.stored()).toEqual({ fallback: true, trimExcludeTools: ['bash', 'grep'] })
  },

  async 'names each true conflict with both values, and saves only once the user has chosen'(form, host) {
    await startWith(form, host, QUICK, DEEP)
    await helper(form, 1).getByLabel('When to use').fill('Mine')
    await press(helper(form, 2), 'Remove')
    await form.getByLabel('Scanned pages per call').fill('5')
    const theirs = {
      models: [
        { ...DEEP, contextWindow: 9000 },
        { ...QUICK, whenToUse: 'Theirs' },
      ],
      ocrPages: 7,
    }
    await host.changeElsewhere(theirs)
    const [note, removal, pages] = ['Helper quick: When to use', 'Helper deep', 'Scanned pages per call'].map((name) =>
      conflict(form, name),
    )
    expect(await note.textContent()).toMatch(/Here: Mine.*Saved elsewhere: Theirs/)
    expect(await removal.textContent()).toMatch(/Here: \(removed\).*one \/ Thinker · Context window: 9000/)
    expect(await pages.textContent()).toMatch(/Here: 5.*Saved elsewhere: 7/)
    await press(note, 'Keep mine')
    await press(removal, 'Use this')
    await form.getByLabel('Never trim these tools').press('Enter')
    await shows(form, 'Choose which to keep')
    expect(await button(form, 'Save').isDisabled()).toBe(true)
    expect(await host.stored()).toEqual(theirs)
    await press(pages, 'Use this')
    await expect.poll(() => form.locator(':focus').allTextContents()).toEqual(['Save'])
    await save(form)
    expect(await host.stored()).toEqual({ ...theirs, models: [theirs.models[0], { ...QUICK, whenToUse: 'Mine' }] })
  },

  async 'does not save a merge that repeats a nickname or has too many helpers'(form, host) {
    await startWith(form, host, QUICK)
    await addModel(form, 'two', 'reader')
    await form.getByLabel('Nickname').last().fill('deep')
    const spare = { nickname: 'spare', provider: 'two', model: 'thinker' }
    await host.changeElsewhere({ models: [QUICK, DEEP, spare] })
    await shows(form, 'merged with your edits. Correct what is marked')
    await shows(form, '3 helpers at most')
    expect(await errorOn(helper(form, 4).getByLabel('Nickname'))).toContain('has this nickname')
    await helper(form, 4).getByLabel('Nickname').fill('cloud')
    expect(await button(form, 'Save').isDisabled()).toBe(true)
    await press(helper(form, 3), 'Remove')
    await save(form)
    expect((await host.stored()).models.map(({ nickname }) => nickname)).toEqual(['quick', 'deep', 'cloud'])
  },

  async 'merges at Save a change that the tab never heard of, and stops at a conflict there'(form, host) {
    await startWith(form, host, QUICK)
    await form.getByLabel('When to use').fill('Mine')
    await host.unheard(() => host.changeElsewhere({ models: [DEEP, { ...QUICK, whenToUse: 'Theirs' }] }))
    expect(await form.getByLabel('Nickname').count()).toBe(1)
    await press(form, 'Save')
    await press(conflict(form, 'Helper quick: When to use'), 'Keep mine')
    await save(form)
    expect(await host.stored()).toEqual({ models: [DEEP, { ...QUICK, whenToUse: 'Mine' }] })
  },

  async 'merges across restarts of DSH, which come to the same revision again'(form, host) {
    await host.restart({ models: [QUICK] })
    await form.getByLabel('When to use').fill('Short pages')
    await host.restart({ models: [QUICK, DEEP] })
    await shows(form, 'merged with your edits')
    await host.unheard(() => host.restart({ models: [DEEP, QUICK] }))
    await save(form)
    expect(await host.stored()).toEqual({ models: [DEEP, { ...QUICK, whenToUse: 'Short pages' }] })
  },
}
