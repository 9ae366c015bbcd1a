import { inject, onTestFinished, vi } from 'vitest'
import { loadPlugin } from './plugin-host.ts'
import { startDsh } from './real-host.ts'
import { serveSite } from './site.ts'

export async function startPlugin(options) {
  const host = await loadPlugin(inject('packed').folder, options)
  onTestFinished(() => host.unload())
  return host
}

export async function startSite(routes) {
  const site = await serveSite(routes)
  onTestFinished(() => site.close())
  return site
}

/** Makes timers of exactly `seconds` fire after `ms`, as real waits are too long for a test. Gives those that were set. */
export function hasten(seconds, ms) {
  const hastened = []
  const realSetTimeout = setTimeout
  const spy = vi.spyOn(globalThis, 'setTimeout')
  spy.mockImplementation((callback, delay, ...args) => {
    const isHastened = [seconds].flat().includes(delay / 1000)
    if (isHastened) hastened.push(delay / 1000)
    return realSetTimeout(callback, isHastened ? ms : delay, ...args)
  })
  onTestFinished(() => spy.mockRestore())
  return hastened
}

/** An error in the public form, which always ends with a next step. */
export const errorOf = (kind, pattern = '') => new RegExp(`^squeeze ${kind}: (?=.*${pattern}).+\\. [A-Z\`].+\\.$`)

export const never = () => new Promise(() => {})

/** The real DSH with the packed tarball installed. */
export async function startInstalled(settings, { profile = 'headless', ...options } = {}) {
  const dsh = await startDsh(options)
  onTestFinished(() => dsh.close())
  await dsh.host.install(profile, inject('packed').tarball)
  await dsh.configure(settings)
  return dsh
}

/**
 * Resolves once the calls made so far on `file` wait for their provider. Short jobs run in order of arrival, and these
 * calls in a row take more of them than one call needs.
 */
export async function untilQueued(host, file) {
  for (let turn = 0; turn < 5; turn++) await host.squeeze({ file, find: 'no such words' }).catch(() => {})
}
