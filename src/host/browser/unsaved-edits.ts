import type { PageHost } from '../../page/page-host.ts'
import { Editor, type Edits } from '../../page/settings/editor.ts'
import { PLUGIN_ID } from '../../settings/fields.ts'
import { type BrowserContext, guarded } from './context.ts'

const KEY = `${PLUGIN_ID}:unsaved-edits`

/** Electron shows no question on leaving: unless the app handles it, the window silently refuses to close. */
const isDesktopApp = (): boolean => 'dshDesktop' in window || navigator.userAgent.includes('Electron/')

/** A tab keeps its edits to itself. The desktop app has one window, whose edits must outlast it. */
const shelf = (): Storage => (isDesktopApp() ? localStorage : sessionStorage)

/**
 * An editor whose unsaved edits are never lost unawares. A browser asks before it closes or reloads the tab. Where
 * nobody can be asked, as when the plugin is switched off or the desktop app quits, the next editor takes them up.
 */
export function openEditor(ctx: BrowserContext, host: PageHost): Editor {
  const editor = new Editor(host, takeEdits())
  const putAside = (): void =>
    guarded('keeping unsaved edits', () => {
      if (editor.edits) shelf().setItem(KEY, JSON.stringify(editor.edits))
      else shelf().removeItem(KEY)
    })
  const onLeaving = (event: Event): void => {
    if (editor.edits && !isDesktopApp()) event.preventDefault()
  }
  ctx.effect(() => {
    window.addEventListener('beforeunload', onLeaving)
    // The desktop app can end without unloading its page, so each edit is put aside at once.
    const stop = isDesktopApp() ? editor.subscribe(putAside) : undefined
    return () => {
      window.removeEventListener('beforeunload', onLeaving)
      stop?.()
      putAside()
    }
  })
  return editor
}

function takeEdits(): Edits | undefined {
  try {
    const { stored, draft } = JSON.parse(shelf().getItem(KEY) ?? '{}')
    if (!isDesktopApp()) shelf().removeItem(KEY)
    return stored && draft ? { stored, draft } : undefined
  } catch {
    // Storage can be switched off, and the page works without it.
    return undefined
  }
}
