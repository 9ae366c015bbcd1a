import { CommandLine, CommandReply } from '../../page/command-line.tsx'
import { type BrowserContext, fillSlot, guarded } from './context.ts'

interface SessionEvent {
  type: string
  seq: number
  data: { name?: string; args?: string; commandId?: string }
}

interface Run {
  key: string
  id: string
  state?: SessionEvent
  start?: { location: object }
}

interface Definitions {
  register(definition: object): () => void
}

const KIND = 'squeeze-command'
/** Puts the line just above the reply, which has the event's own number. */
const LEAD = 0.1

const ECHO = {
  kind: KIND,
  target: 'chat',
  match: ({ type, data }: SessionEvent) =>
    type === 'command/run' && data.name === 'squeeze' ? { id: String(data.commandId), role: 'start' } : null,
  start: (_run: Run, { event }: { event: SessionEvent }) => event,
  update: ({ state }: Run) => state,
  buildViewNode: ({ key, id, state, start }: Run) =>
    state
      ? {
          key,
          id,
          kind: KIND,
          target: 'chat',
          visibility: 'visible',
          anchorSeq: state.seq - LEAD,
          location: start?.location ?? { kind: 'unresolved' },
          data: `/squeeze${state.data.args ?? ''}`.trimEnd(),
        }
      : null,
}

/** DSH keeps its welcome screen over a chat that holds only replies to commands, so `/squeeze` shows its own line too. */
export function echoCommand(root: BrowserContext): void {
  const echoThrough = <Service>(name: string, definitionsOf: (service: Service) => Definitions): unknown =>
    root.inject([name], (ctx) =>
      guarded('the echo of /squeeze', () => {
        fillSlot(ctx, 'conversation.chat.node', KIND, CommandLine)
        ctx.effect(() => definitionsOf(Reflect.get(ctx, name)).register(ECHO))
      }),
    )
  // DSH 0.1 has only the first of these, and 0.2 only the second.
  echoThrough<Definitions>('conversationEvents', (definitions) => definitions)
  echoThrough<{ events: Definitions }>('uiConversation', ({ events }) => events)
}

/** DSH would show the reply as the host half wrote it, which is in English. */
export const drawCommandReply = (ctx: BrowserContext): void =>
  fillSlot(ctx, 'conversation.chat.commandview', 'squeeze', CommandReply)
