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

/** Makes timers of exactly `seconds` fire after `ms`, since the shortest time limits are too long for a test. */
export function hasten(seconds, ms) {
  const realSetTimeout = setTimeout
  const spy = vi.spyOn(globalThis, 'setTimeout')
  spy.mockImplementation((callback, delay, ...args) =>
    realSetTimeout(callback, delay === seconds * 1000 ? ms : delay, ...args),
  )
  onTestFinished(() => spy.mockRestore())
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
