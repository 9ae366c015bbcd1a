import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { posix, win32 } from 'node:path'
import { chromium } from 'playwright-core'

interface Machine {
  platform: NodeJS.Platform
  environment: Record<string, string | undefined>
  isUsable(path: string): boolean
}

/** The shell comes first: it has no windows to draw, so a page opens in a fraction of the time. */
const UNIX_NAMES = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'microsoft-edge',
]
const WINDOWS_NAMES = ['chrome.exe', 'msedge.exe']
const MAC_APPS = ['Google Chrome', 'Microsoft Edge', 'Chromium']
const WINDOWS_APPS = [
  'Google/Chrome/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
  'Chromium/Application/chrome.exe',
]

const THIS_MACHINE: Machine = {
  platform: process.platform,
  environment: process.env,
  // Ubuntu's chromium-browser may be a script that only asks for a snap. On Windows, --version opens a window.
  isUsable: (path) => existsSync(path) && (process.platform !== 'linux' || spawnSync(path, ['--version']).status === 0),
}

/** Chrome, Edge or Chromium: the one in CHROMIUM_PATH, else on PATH, in its usual place, or Playwright's own. */
export function findBrowser(machine: Machine = THIS_MACHINE): string | undefined {
  const chosen = machine.environment.CHROMIUM_PATH
  if (!chosen) return [...onPath(machine), ...usualPlaces(machine), chromium.executablePath()].find(machine.isUsable)
  if (machine.isUsable(chosen)) return chosen
  throw new Error(`CHROMIUM_PATH is ${chosen}, which cannot be run. Name Chrome, Edge or Chromium, or unset it.`)
}

function onPath({ platform, environment }: Machine): string[] {
  const [{ delimiter, join }, names] = platform === 'win32' ? [win32, WINDOWS_NAMES] : [posix, UNIX_NAMES]
  const folders = (environment.PATH ?? '').split(delimiter).filter(Boolean)
  return folders.flatMap((folder) => names.map((name) => join(folder, name)))
}

function usualPlaces({ platform, environment }: Machine): string[] {
  if (platform === 'darwin') {
    return ['/', environment.HOME].flatMap((root) =>
      root ? MAC_APPS.map((app) => posix.join(root, 'Applications', `${app}.app`, 'Contents/MacOS', app)) : [],
    )
  }
  if (platform !== 'win32') return []
  return [environment.PROGRAMFILES, environment['PROGRAMFILES(X86)'], environment.LOCALAPPDATA].flatMap((root) =>
    root ? WINDOWS_APPS.map((app) => win32.join(root, app)) : [],
  )
}
