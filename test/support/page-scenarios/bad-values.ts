import { expect } from 'vitest'
import { DEEP, errorOn, helper, press, QUICK, save, shows } from './steps.ts'

export const BAD_VALUES = {
  async 'marks bad stored values, keeps them through a save of others, and lets each be mended'(form, host) {
    const models = [QUICK, { ...DEEP, nickname: 'Deep One' }]
    const bad = { models, maxUrls: 500, fallback: 'no', privateAddresses: 'Refuse', trimExcludeTools: 'bash' }
    await host.changeElsewhere({ ...bad, ocrPages: 7 })
    await shows(form, 'Some stored values are not valid')
    const field = (label) => form.getByLabel(label, { exact: true })
    expect(await field('Scanned pages per call').inputValue()).toBe('7')
    expect(await field('Local network addresses').inputValue()).toBe('refuse')
    expect(await field('Web addresses per call').isVisible()).toBe(true)
    expect(await errorOn(field('Web addresses per call'))).toContain('from 1 to 50')
    expect(await errorOn(field('Fallback'))).toBe('The stored value "no" is not valid.')
    expect(await errorOn(helper(form, 2).getByLabel('Nickname'))).toContain('lower-case')
    expect(await form.locator('[aria-invalid="true"]').count()).toBe(5)

    await field('Scanned pages per call').fill('8')
    await save(form)
    expect(await host.stored()).toEqual({ ...bad, ocrPages: 8 })

    await field('Web addresses per call').fill('50')
    for (let count = 0; count < 3; count++) await form.getByText('Use as shown').first().click()
    await helper(form, 2).getByLabel('Nickname').fill('deep')
    await save(form)
    expect(await host.stored()).toEqual({
      models: [QUICK, DEEP],
      maxUrls: 50,
      fallback: false,
      privateAddresses: 'refuse',
      trimExcludeTools: ['bash'],
      ocrPages: 8,
    })
    await expect.poll(() => form.getByText('not valid').count()).toBe(0)
  },

  async 'marks Requests at once and Documents per table out of range, and stores them as numbers'(form, host) {
    await host.changeElsewhere({ models: [{ ...QUICK, parallel: 17 }, DEEP], maxRows: 501 })
    await shows(form, 'Some stored values are not valid')
    const parallel = helper(form, 1).getByLabel('Requests at once')
    const rows = form.getByLabel('Documents per table', { exact: true })
    expect(await errorOn(parallel)).toContain('from 1 to 16')
    expect(await errorOn(rows)).toContain('from 1 to 500')
    await parallel.fill('８')
    await rows.fill('200')
    await save(form)
    expect(await host.stored()).toEqual({ models: [{ ...QUICK, parallel: 8 }, DEEP], maxRows: 200 })
    await parallel.fill('')
    await save(form)
    await expect.poll(async () => (await host.stored()).models).toEqual([QUICK, DEEP])
  },

  async 'quotes models that are no list, and never calls them none'(form, host) {
    for (const models of ['one/reader', [null, 7], QUICK]) {
      await host.changeElsewhere({ models })
      await shows(form, `This stored list is not valid: ${JSON.stringify(models)}`)
      expect(await form.getByText("DSH's default model answers").count()).toBe(0)
    }
    await press(form, 'Use as shown')
    await save(form)
    expect(await host.stored()).toEqual({ models: [QUICK] })
  },
}
