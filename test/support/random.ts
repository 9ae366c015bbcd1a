/** A small seeded generator, so that generated cases are the same on every run. */
export function seededRandom(seed) {
  let state = seed >>> 0
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return state / 2 ** 32
  }
  const below = (limit) => Math.floor(next() * limit)
  return { next, below, pick: (items) => items[below(items.length)] }
}
