/** `about` names the cell. */
export const commentLine = (text: string, author?: string, about?: string): string =>
  `Comment${about ? ` on ${about}` : ''}${author ? ` (${author})` : ''}: ${text.trim().replace(/\s+/g, ' ')}`
