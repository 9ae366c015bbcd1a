import { chromium } from 'playwright-core'
import { expect, test } from 'vitest'
import { findBrowser } from '../../scripts/dsh/find-browser.ts'

const findAmong = (installed, platform, environment) =>
  findBrowser({ platform, environment, isUsable: (path) => installed.includes(path) })

test.each([
  ['linux', { PATH: '/bin:/usr/bin' }, '/usr/bin/chromium'],
  ['linux', { PATH: '/bin:/usr/bin' }, '/usr/bin/google-chrome-stable'],
  ['linux', { PATH: '/usr/bin', CHROMIUM_PATH: '' }, '/usr/bin/microsoft-edge'],
  ['linux', {}, chromium.executablePath()],
  ['darwin', {}, '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'],
  ['darwin', { HOME: '/Users/li' }, '/Users/li/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge'],
  ['win32', { PATH: 'C:\\Windows;D:\\Tools' }, 'D:\\Tools\\chrome.exe'],
  ['win32', { 'PROGRAMFILES(X86)': 'C:\\x86' }, 'C:\\x86\\Microsoft\\Edge\\Application\\msedge.exe'],
  ['win32', { LOCALAPPDATA: 'C:\\Local' }, 'C:\\Local\\Google\\Chrome\\Application\\chrome.exe'],
])('on %s with %j it finds %s', (platform, environment, path) => {
  expect(findAmong([path], platform, environment)).toBe(path)
  expect(findAmong([], platform, environment)).toBeUndefined()
})

test('CHROMIUM_PATH comes first, and a wrong one is an error, not a reason to use another browser', () => {
  const environment = { PATH: '/usr/bin', CHROMIUM_PATH: '/opt/mine' }
  expect(findAmong(['/usr/bin/chromium', '/opt/mine'], 'linux', environment)).toBe('/opt/mine')
  expect(() => findAmong(['/usr/bin/chromium'], 'linux', environment)).toThrow('CHROMIUM_PATH is /opt/mine')
})
