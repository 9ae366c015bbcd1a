/** After the next render, focuses the first selector that matches. For a button that disappears when pressed. */
export function focusSoon(scope: Element | null, ...selectors: string[]): void {
  setTimeout(() =>
    selectors
      .map((selector) => scope?.querySelector<HTMLElement>(selector))
      .find(Boolean)
      ?.focus(),
  )
}

/** A browser scrolls to a focused field that is out of view, but not to one that lies under a sticky bar. */
export function uncoverFocus(bar: HTMLElement): void {
  const focused = document.activeElement
  if (!focused || bar.contains(focused) || !bar.parentElement?.contains(focused)) return
  const field = focused.closest('.squeeze-field') ?? focused
  const { top, bottom } = field.getBoundingClientRect()
  if (bottom > bar.getBoundingClientRect().top && top < innerHeight) field.scrollIntoView({ block: 'center' })
}
