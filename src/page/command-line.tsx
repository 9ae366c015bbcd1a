import type { ReactElement } from 'react'
import { rewordReply } from './words/reword-reply.ts'
import { sayWith, type Translate } from './words/say.ts'

interface ReplyProps {
  /** It has no outcome while it runs. */
  node: { outcome?: { kind: string; text?: string } | null }
  t: Translate
}

/** A command as the user typed it. */
export function CommandLine({ node }: { node: { data: string } }): ReactElement {
  return <p className="squeeze-command">{node.data}</p>
}

export function CommandReply({ node: { outcome }, t }: ReplyProps): ReactElement {
  return (
    <p className="squeeze-reply" data-state={outcome?.kind}>
      {outcome ? rewordReply(outcome.text ?? '', sayWith(t)) : '…'}
    </p>
  )
}
