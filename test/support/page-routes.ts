import { deepStrictEqual } from 'node:assert'

/** A stand-in for DSH 0.2's `connection`, and a way to call what the plugin serves on it, as its page would. */
export function pageRoutes() {
  const routes = new Map()
  return {
    connection: { fetch: { register: (route) => routes.set(route.path, route) } },
    async askPage(name, payload = {}) {
      const request = new Request('http://page/', { method: 'POST', body: JSON.stringify({ rpcId: '7', payload }) })
      const { type, rpcId, result } = await (await routes.get(`/api/dsh-squeeze/${name}`).fetch(request)).json()
      deepStrictEqual([type, rpcId, result.ok], ['server-response', '7', true])
      return result.value.result ?? result.value
    },
  }
}
