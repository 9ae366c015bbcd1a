/** The index of the first item whose measure is at least `least`, in a list that is sorted by that measure. */
export function firstFrom<Item>(sorted: Item[], measure: (item: Item) => number, least: number): number {
  let [low, high] = [0, sorted.length]
  while (low < high) {
    const middle = (low + high) >>> 1
    if (measure(sorted[middle] as Item) < least) low = middle + 1
    else high = middle
  }
  return low
}
