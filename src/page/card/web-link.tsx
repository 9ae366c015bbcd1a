import type { ReactElement, ReactNode } from 'react'

export const isWebAddress = (url: string): boolean => /^https?:\/\//i.test(url)

/** Only a web address becomes a link. Any other would lead into DSH's own app, or run something. */
export function WebLink({ url = '', children }: { url?: string; children: ReactNode }): ReactElement {
  return isWebAddress(url) ? (
    <a href={url} title={url} target="_blank" rel="noreferrer">
      {children}
    </a>
  ) : (
    <span>{children}</span>
  )
}
