import { createServer } from 'node:http'
import { listenOnLoopback } from '../../scripts/dsh/loopback.ts'

/** Each route is a request handler, or the body of an HTML page. */
export async function serveSite(routes) {
  const requests = []
  const server = createServer((request, response) => {
    requests.push(request)
    const route = routes[decodeURI(new URL(request.url, 'http://site').pathname)]
    if (typeof route === 'function') route(request, response)
    else response.writeHead(route ? 200 : 404, { 'content-type': 'text/html' }).end(route)
  })
  return { ...(await listenOnLoopback(server)), server, requests }
}

export const respond =
  (status, headers, body = '') =>
  (_request, response) =>
    response.writeHead(status, headers).end(body)

/** A page that is long enough to go to a model. */
export const pageSaying = (sentence) =>
  `<!doctype html><title>A page</title><p>${sentence}</p><p>${'Some more words to fill the page. '.repeat(12)}</p>`
