import { expect } from 'vitest'
import { contrastsIn, faintTextIn } from '../contrast.ts'
import { addModel, button, DEEP, helper, press, QUICK, save, shows, startWith } from './steps.ts'

const LAPTOP = { width: 1280, height: 800 }

/** Whether its top and bottom are on screen, with nothing over them. */
const isInPlainView = (locator) =>
  locator.evaluate((element) => {
    const { left, width, top, bottom } = element.getBoundingClientRect()
    return [top + 2, bottom - 2].every((y) => element.contains(document.elementFromPoint(left + width / 2, y)))
  })

const focusedName = (form) =>
  form.evaluate(() => {
    const focused = document.activeElement
    return focused === document.body ? 'nothing' : (focused.labels?.[0] ?? focused).textContent
  })

export const LOOKS = {
  async 'never covers the focused field with the Save bar, and says "Saved" on screen'(form, host) {
    const page = form.page()
    await page.setViewportSize(LAPTOP)
    await startWith(form, host, QUICK, DEEP)
    await form.getByText('Limits', { exact: true }).click()
    const focused = form.locator(':focus')

    const lowest = form.getByLabel('Trim above (characters)')
    await lowest.evaluate((field) => field.scrollIntoView({ block: 'end' }))
    await lowest.fill('9000')
    await expect.poll(() => isInPlainView(focused)).toBe(true)

    await form.getByLabel('Nickname').first().click()
    while ((await focusedName(form)) !== 'Discard') {
      expect(await isInPlainView(focused), await focusedName(form)).toBe(true)
      await page.keyboard.press('Tab')
    }
    await form.getByLabel('Nickname').first().click()
    await save(form)
    expect(await isInPlainView(form.getByText('Saved.'))).toBe(true)
  },

  async 'keeps the focus in view after Save, Discard and each kind of Reset'(form, host) {
    await form.page().setViewportSize(LAPTOP)
    await startWith(form, host, QUICK)
    const leavesFocusOn = async (control, name) => {
      await control.press('Enter')
      await expect.poll(() => focusedName(form)).toBe(name)
      await expect.poll(() => isInPlainView(form.locator(':focus'))).toBe(true)
    }
    const pages = form.getByLabel('Scanned pages per call')
    await pages.fill('5')
    await leavesFocusOn(button(form, 'Discard'), 'Discard')
    await pages.fill('6')
    await leavesFocusOn(button(form, 'Save'), 'Save')
    await shows(form, 'Saved.')
    await pages.fill('7')
    await pages.press('Enter')
    await shows(form, 'Saved.')
    expect(await focusedName(form)).toBe('Scanned pages per call')
    await leavesFocusOn(form.getByTitle('Reset to default: Scanned'), 'Scanned pages per call')
    await form.getByLabel('Fallback').check()
    await leavesFocusOn(form.getByTitle('Reset to default: Fallback'), 'Fallback')
    await leavesFocusOn(form.getByTitle('Reset to default: Helper models'), 'Add model')
    await leavesFocusOn(button(form, 'Reset counts'), 'Keep them')
    await leavesFocusOn(button(form, 'Yes, erase the counts'), 'Reset counts')
  },

  async 'gives its fields room on a phone, and lets nothing spill over'(form, host) {
    await startWith(form, host, QUICK, DEEP)
    await form.page().setViewportSize({ width: 390, height: 844 })
    await press(helper(form, 1), 'Test')
    await shows(form, 'Answered in')
    await form.getByText('Limits', { exact: true }).click()
    await form.getByRole('heading', { name: 'Savings' }).scrollIntoViewIfNeeded()
    await shows(form, 'tokens in')
    const widths = await form
      .locator('select, input:not([type="checkbox"])')
      .evaluateAll((fields) => fields.map(({ offsetWidth }) => offsetWidth))
    expect(Math.min(...widths)).toBeGreaterThan(300)
    await form.getByLabel('Nickname').first().fill('fast')
    expect(await isInPlainView(button(form, 'Save'))).toBe(true)
    const spillAt = (width) =>
      form.locator('.squeeze-counts').evaluate((counts, px) => {
        const panel = counts.closest('section')
        panel.style.width = px
        return panel.scrollWidth - panel.clientWidth
      }, width)
    expect([await spillAt('auto'), await spillAt('100px')]).toEqual([0, 0])
    expect(await form.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0)
  },

  async 'gives every hint, warning and error a contrast of 4.5:1, light and dark'(form) {
    await addModel(form, 'one', 'undescribed')
    await press(form, 'Test')
    await shows(form, 'Answered in')
    await addModel(form, 'cramped', 'reader')
    await shows(form, 'can read nothing')
    await helper(form, 2).getByLabel('Nickname').fill('Not OK')
    for (const colorScheme of ['light', 'dark']) {
      await form.page().emulateMedia({ colorScheme })
      await expect.poll(async () => (await contrastsIn(form))[0].isOnDark).toBe(colorScheme === 'dark')
      for (const kind of ['hint', 'warning', 'error', 'success'])
        expect(await form.locator(`.squeeze-${kind}:visible`).count()).toBeGreaterThan(0)
      expect(await faintTextIn(form)).toEqual([])
    }
  },
}
