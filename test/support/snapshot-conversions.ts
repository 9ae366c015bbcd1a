import { beforeEach, expect } from 'vitest'
import { conversions } from './convert.ts'

/** Longer texts are made to test a limit, and no one would read their diff. */
const MAX_CHARS = 3000
/** A test with more documents makes them in a loop. */
const MAX_DOCUMENTS = 12

// Whatever a unit test converts is also compared with its snapshot, so that any change of output is a diff to read.
beforeEach(() => {
  const results = []
  conversions.onStart = (name, entries) => results.push(entries.then((all) => shown(name, all), String))
  return async () => {
    conversions.onStart = undefined
    const texts = (await Promise.all(results.slice(0, MAX_DOCUMENTS))).filter(Boolean)
    if (texts.length > 0) expect(texts.join('\n')).toMatchSnapshot()
  }
})

const shown = (name, entries) =>
  entries
    .slice(0, MAX_DOCUMENTS)
    .filter(({ document }) => document && document.text.length <= MAX_CHARS && !/[^\P{Cc}\t\n\r]/u.test(document.text))
    .map(({ path, document }) => `=== ${name}${path && `/${path.slice(0, 80)}`}\n${document.text}`)
    .join('\n')
