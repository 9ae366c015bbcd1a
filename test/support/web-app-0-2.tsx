import { Context } from '@deepseek-ai/cordis'
import * as React from 'react'
import * as jsxRuntime from 'react/jsx-runtime'
import { createRoot } from 'react-dom/client'

/**
 * Runs in the browser, and stands in for the parts of DSH 0.2's web app that the plugin touches, as its source
 * describes them. Cordis is the real one, so reading a service that was not injected throws as it does there.
 */
const efforts = [
  { id: 'off', name: 'Off' },
  { id: 'high', name: 'High' },
]
const models = [
  { id: 'reader', name: 'Reader' },
  { id: 'thinker', name: 'Thinker', reasoning: { efforts } },
  { id: 'undescribed', name: 'Undescribed' },
]
const DECLARED_SLOTS = [
  'plugins.bundle.config',
  'plugins.row.config',
  'tool.call.toolview',
  'conversation.chat.node',
  'conversation.chat.commandview',
]

const listeners = new Set()
const slots = new Map()
const definitions = new Set()
const dictionaries = {}
const remoteListeners = new Set()
const state = { user: {}, base: {}, revision: 0, writable: true, isServed: true, language: 'en', cut: {} }
let snapshot = { status: 'loading', writable: false }
let readError = null

/** A row that is switched off is no longer served. Its form keeps the last values. */
function publish(patch) {
  Object.assign(state, patch)
  const { user, base, revision, writable, isServed } = state
  snapshot = isServed
    ? { status: 'ready', value: { ...base, ...user }, base, user, revision, writable }
    : { ...snapshot, status: 'unavailable' }
  for (const listener of listeners) listener()
}

/** The tab's copy of the settings, which the test holds for all tabs. A failed read resolves, and leaves the copy. */
const mirror = {
  async load() {
    readError = state.cut.settings ? 'Failed to fetch' : null
    if (!readError) publish(await window.describeSettings())
  },
  getSnapshot: () => ({ error: readError }),
}

class Form {
  getSnapshot() {
    return this && snapshot
  }

  subscribe(listener) {
    listeners.add(listener)
    return () => listeners.delete(listener)
  }

  /** A refusal and a conflict both come back as a bare false, after a new read. A broken connection rejects. */
  async mutate(ops, expectedRevision) {
    const accepted = !state.cut.save && (await window.mutateSettings(ops, expectedRevision))
    if (state.cut.reply) throw new TypeError('Failed to fetch')
    if (accepted) publish(accepted)
    else await mirror.load()
    return Boolean(accepted)
  }
}

/** The first read begins when a form is asked for, so a plugin starts with one that is still loading. */
function formOf(rowId) {
  if (snapshot.status === 'loading') void mirror.load()
  return rowId === 'dsh-squeeze' && new Form()
}

const session = {
  modelCatalog: async () =>
    state.cut.catalog
      ? { ok: false, error: { code: 'internal', message: 'No catalog' } }
      : {
          ok: true,
          value: { groups: ['one', 'two', 'down', 'cramped'].map((id) => ({ id, name: id, models })), failures: [] },
        },
}

const services = {
  slots: {
    inject: (name, register) => DECLARED_SLOTS.includes(name) && register(),
    register: ({ name, key, locale }, Component) => slots.set(`${name} ${key}`, { Component, locale }),
  },
  locale: { register: (namespace, languages) => Object.assign(dictionaries, { [namespace]: languages }) && (() => {}) },
  configForms: { get: formOf, describe: () => mirror },
  uiConversation: {
    events: { register: (definition) => definitions.add(definition) && (() => definitions.delete(definition)) },
  },
  remote: {
    $on(event, listener) {
      const entry = { event, listener }
      remoteListeners.add(entry)
      return () => remoteListeners.delete(entry)
    },
    session,
  },
  'remote.session': session,
  connection: {
    rpc: {
      async call(channel, method, payload, signal) {
        const response = await fetch(`${channel}/${method}`, {
          method: 'POST',
          body: JSON.stringify({ rpcId: '1', method, payload }),
          signal,
        })
        if (!response.ok) throw new Error(`HTTP ${response.status}`)
        return (await response.json()).result
      },
    },
  },
}

const screen = createRoot(document.querySelector('main'))
const root = new Context()
let showings = 0
let plugin
let fiber

window.dsh = {
  state,
  publish,
  mirror,
  hide: () => screen.render(null),
  show(slot, props) {
    const { Component, locale } = slots.get(slot)
    screen.render(<Component key={showings++} {...props} t={(key) => dictionaries[locale][state.language][key]} />)
  },
  /** Whether a plugin made a node of the chat from it. */
  showEvent(event) {
    const definition = [...definitions].find(({ match }) => match(event))
    const node = definition?.buildViewNode({ key: 'key', id: 'id', state: definition.start({}, { event }) })
    if (node) window.dsh.show(`conversation.chat.node ${node.kind}`, { node })
    return Boolean(node)
  },
  isFilled: (slot) => slots.has(slot),
  unload: () => root.fiber.dispose(),
  /** As when the bundle is switched off and on again. */
  async restartPlugin() {
    window.dsh.hide()
    await fiber.dispose()
    slots.clear()
    fiber = root.plugin(plugin)
    await fiber
  },
  addModel(model) {
    models.push(model)
    for (const { event, listener } of remoteListeners) if (event === 'llm/adapters-updated') listener()
  },
}
window.__ModuleLoader__ = {
  async load({ factory }) {
    await root.plugin({
      apply: (ctx) => void Object.entries(services).map(([name, service]) => ctx.provide(name, service)),
    })
    plugin = factory((name) => ({ react: React, 'react/jsx-runtime': jsxRuntime })[name])
    fiber = root.plugin(plugin)
  },
}
