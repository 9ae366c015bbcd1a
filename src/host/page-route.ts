import { messageOf } from '../common/text.ts'
import { PLUGIN_ID } from '../settings/fields.ts'
import { type HostContext, withService } from './context.ts'

export type Operations = Record<string, (payload: unknown, signal: AbortSignal) => Promise<unknown>>

interface Connection {
  /** Only on DSH 0.2, where `rpc.handle` throws. */
  fetch?: {
    register(route: {
      path: string
      methods: string[]
      requestBody: string
      fetch(request: Request): Promise<Response>
    }): unknown
  }
  rpc: {
    handle(
      channel: string,
      handler: (operation: string, payload: unknown, signal: AbortSignal) => Promise<unknown>,
      options: { authority: string },
    ): unknown
  }
}

/** Lets the settings page call the host half. The host authenticates the page, and removes the routes with us. */
export function servePage(ctx: HostContext, operations: Operations): void {
  // Failures travel inside the value, because a 0.1 client rejects error codes that it does not know.
  const answer = async (name: string, payload: unknown, signal: AbortSignal): Promise<object> => {
    try {
      const operation = Object.hasOwn(operations, name) ? operations[name] : undefined
      return {
        ok: true,
        value: operation ? { result: await operation(payload, signal) } : { error: 'unknown operation' },
      }
    } catch (error) {
      return { ok: true, value: { error: messageOf(error) } }
    }
  }

  withService<Connection>(ctx, 'connection', "the settings page's tests and savings", (connection) => {
    if (!connection.fetch) return void connection.rpc.handle(`/${PLUGIN_ID}`, answer, { authority: 'loopback' })
    for (const name of Object.keys(operations)) {
      connection.fetch.register({
        path: `/api/${PLUGIN_ID}/${name}`,
        methods: ['POST'],
        requestBody: 'buffered',
        async fetch(request) {
          const body = (await request.json().catch(() => null)) as { rpcId?: string; payload?: unknown } | null
          if (!body) return new Response('The body must be JSON.', { status: 400 })
          const result = await answer(name, body.payload, request.signal)
          return Response.json({ type: 'server-response', rpcId: body.rpcId, result })
        },
      })
    }
  })
}
