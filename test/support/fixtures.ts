import { existsSync } from 'node:fs'
import { cp, mkdtemp, rename } from 'node:fs/promises'
import { dirname, join } from 'node:path'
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

/** Has DSH install the packed tarball once in a run for each profile. Later hosts get a copy of what that wrote. */
export async function installPacked(host, profile) {
  const { tarball } = inject('packed')
  const installed = join(host.dshHome, 'profiles', profile)
  const kept = join(dirname(tarball), `profile-${profile}`)
  const copy = (from, to) => cp(from, to, { recursive: true, verbatimSymlinks: true })
  if (existsSync(kept)) return copy(kept, installed)

  await host.install(profile, tarball)
  // Test files run side by side, so the copy gets its name only when it is whole. The first one stays.
  const draft = await mkdtemp(`${kept}-`)
  await copy(installed, draft)
  await rename(draft, kept).catch((error) => {
    if (!existsSync(kept)) throw error
  })
}

/** The real DSH with the packed tarball installed. */
export async function startInstalled(settings, { profile = 'headless', ...options } = {}) {
  const dsh = await startDsh(options)
  onTestFinished(() => dsh.close())
  await installPacked(dsh.host, profile)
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
