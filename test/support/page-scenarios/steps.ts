import { expect } from 'vitest'

export const shows = (scope, text) => scope.getByText(text).first().waitFor()

export const button = (scope, name) => scope.getByRole('button', { name, exact: true })

export const press = (scope, name) => button(scope, name).click()

export const helper = (form, number) => form.getByRole('group', { name: `Helper ${number}`, exact: true })

export const chooseModel = (scope, provider, model) =>
  scope
    .getByLabel('Model', { exact: true })
    .last()
    .selectOption(JSON.stringify([provider, model]))

export async function addModel(form, provider, model) {
  await press(form, 'Add model')
  await chooseModel(form, provider, model)
}

export async function save(form) {
  await press(form, 'Save')
  await shows(form, 'Saved.')
}

export const QUICK = { nickname: 'quick', provider: 'one', model: 'reader' }
export const DEEP = { nickname: 'deep', provider: 'one', model: 'thinker' }

export async function startWith(form, host, ...models) {
  await host.changeElsewhere({ models })
  await expect.poll(() => form.getByLabel('Nickname').count()).toBe(models.length)
}

/** The error that a field is marked with, or false. */
export const errorOn = (field) =>
  field.evaluate(
    (input) =>
      input.ariaInvalid === 'true' && document.getElementById(input.getAttribute('aria-describedby')).textContent,
  )
