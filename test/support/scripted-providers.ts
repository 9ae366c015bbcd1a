/** The providers behind the settings page. One answers, two has a wrong key, and down cannot be reached. */
export class ScriptedProviders {
  /** How many requests have arrived. */
  requests = 0
  /** What one sends in place of an answer: `{status, text}` or `{text, cut}`, and the `code` that DSH gives it. */
  fault
  /** Of a longer prompt, one keeps half of this, as current Ollama does. */
  window = 4096
  #held

  /** The next request gets no reply until the returned function is called. */
  holdNext() {
    this.#held = Promise.withResolvers()
    return this.#held.resolve
  }

  async reply({ provider, text }) {
    this.requests++
    const held = this.#held
    this.#held = undefined
    await held?.promise
    if (provider === 'down') return { code: 'TRANSPORT', text: 'Connection error.' }
    if (provider === 'two') return { code: 'AUTH', status: 401, text: 'Wrong key' }
    const tokens = text.length >> 2
    const kept = tokens > this.window ? this.window / 2 + 2 : tokens
    return this.fault ?? { text: 'OK', usage: { prompt_tokens: kept, completion_tokens: 1 } }
  }
}
