import type { ReactElement } from 'react'

/** A command as the user typed it. */
export function CommandLine({ node }: { node: { data: string } }): ReactElement {
  return <p className="squeeze-command">{node.data}</p>
}
