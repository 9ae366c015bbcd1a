import { expect } from 'vitest'
import { addModel, button, DEEP, press, QUICK, save, shows, startWith } from './steps.ts'

const THINKER = { ...DEEP, nickname: 'thinker' }

export const CHANGED_ELSEWHERE = {
  async 'shows what was changed elsewhere, and saves only once the user has kept their own'(form, host) {
    await startWith(form, host, QUICK)
    await form.getByLabel('When to use').fill('Mine')
    const other = await host.openTab()
    await addModel(other, 'one', 'thinker')
    await other.getByLabel('Fallback').check()
    await save(other)
    await shows(form, 'changed elsewhere while you edited')
    await shows(form, 'Helper models, as stored: quick (one / reader); thinker (one / thinker)')
    expect(await form.getByLabel('When to use').inputValue()).toBe('Mine')
    await form.getByLabel('When to use').press('Enter')
    expect(await button(form, 'Save').isDisabled()).toBe(true)
    expect(await host.stored()).toEqual({ models: [QUICK, THINKER], fallback: true })
    await press(form, 'Keep mine')
    await expect.poll(() => form.locator(':focus').allTextContents()).toEqual(['Save'])
    await save(form)
    expect(await host.stored()).toEqual({ models: [{ ...QUICK, whenToUse: 'Mine' }], fallback: true })
  },

  async 'finds at Save what was changed elsewhere unheard, and keeps other edits when that is chosen'(form, host) {
    await form.getByLabel('Scanned pages per call').fill('5')
    await form.getByLabel('Fallback').check()
    await host.unheard(() => host.changeElsewhere({ ocrPages: 7 }))
    await press(form, 'Save')
    await shows(form, 'Scanned pages per call, as stored: 7')
    await press(form, 'Use the stored ones')
    expect(await form.getByLabel('Scanned pages per call').inputValue()).toBe('7')
    await save(form)
    expect(await host.stored()).toEqual({ ocrPages: 7, fallback: true })
  },

  async 'writes nothing for a switch that was flipped back and then changed elsewhere'(form, host) {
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

  async 'sees what was changed elsewhere across restarts, which come to the same revision again'(form, host) {
    await host.restart({ models: [QUICK] })
    await form.getByLabel('When to use').fill('Short pages')
    await host.restart({ models: [QUICK, DEEP] })
    await press(form, 'Keep mine')
    await host.unheard(() => host.restart({ models: [DEEP, QUICK] }))
    await press(form, 'Save')
    await shows(form, 'as stored: deep (one / thinker); quick')
    expect(await host.stored()).toEqual({ models: [DEEP, QUICK] })
  },
}
