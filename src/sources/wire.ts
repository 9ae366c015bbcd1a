import type { buildConnector, Dispatcher } from 'undici'

/** What `fetch` hides about one hop: it forgives both a compressed stream that stops early and a reset. */
export class Wire {
  /** The body's content codings, in the order in which they were applied. */
  codings: string[] = []
  wasReset = false

  watching(connect: buildConnector.connector): buildConnector.connector {
    return (options, callback) =>
      connect(options, (...outcome) => {
        const [, socket] = outcome
        socket?.on('error', (error: NodeJS.ErrnoException) => {
          this.wasReset ||= error.code === 'ECONNRESET'
        })
        // A reset that arrives together with the last data is reported as an end, but leaves the socket with no peer.
        socket?.on('end', () => {
          this.wasReset ||= socket.remoteAddress === undefined
        })
        callback(...outcome)
      })
  }

  /** Takes Content-Encoding off the response, so that `fetch` hands over the body as it was sent. */
  readonly keepEncoded: Dispatcher.DispatcherComposeInterceptor = (dispatch) => (options, handler) =>
    dispatch(options, {
      onRequestStart: (...args) => handler.onRequestStart?.(...args),
      onResponseStart: (controller, status, { 'content-encoding': codings = [], ...headers }, statusText) => {
        this.codings = String(codings)
          .split(',')
          .map((coding) => coding.trim().toLowerCase())
        controller.rawHeaders = Object.entries(headers).flatMap(([name, values = []]) =>
          [values].flat().flatMap((value) => [name, value]),
        )
        handler.onResponseStart?.(controller, status, headers, statusText)
      },
      onResponseData: (...args) => handler.onResponseData?.(...args),
      onResponseEnd: (...args) => handler.onResponseEnd?.(...args),
      onResponseError: (...args) => handler.onResponseError?.(...args),
    })
}
