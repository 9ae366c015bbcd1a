export const percent = (share) => `${(share * 100).toFixed(1)}%`
export const ratio = (value) => `${value.toFixed(2)}×`

/** Prints one figure beside its target. A missed target fails the run. */
export function report(name, figure, target, met) {
  if (!met) process.exitCode = 1
  console.log(`  ${met ? 'ok    ' : 'MISSED'} ${name}: ${figure} (target ${target})`)
}

/** Prints a figure that has no target. */
export function note(name, figure) {
  console.log(`         ${name}: ${figure}`)
}

/** Median milliseconds of each task. The tasks take turns, so that a busy moment hits them all. */
export async function timeSideBySide(tasks, rounds = 5) {
  const samples = tasks.map(() => [])
  for (let round = 0; round < rounds; round++) {
    for (const [index, task] of tasks.entries()) {
      const started = performance.now()
      await task()
      samples[index].push(performance.now() - started)
    }
  }
  return samples.map((times) => times.sort((a, b) => a - b)[times.length >> 1])
}

export function reportRatio(name, [ours, theirs], limit, unit = 'ms') {
  const figure = `${ratio(ours / theirs)}, ${Math.round(ours)} against ${Math.round(theirs)} ${unit}`
  report(name, figure, `≤ ${limit}×`, ours / theirs <= limit)
}

export function reportShare(name, count, total, target) {
  report(name, `${count} of ${total}, ${percent(count / total)}`, `≥ ${percent(target)}`, count / total >= target)
}

/** The longest that the event loop stood still during `work`, in milliseconds. */
export async function longestStall(work) {
  let last = performance.now()
  let longest = 0
  const tick = () => {
    longest = Math.max(longest, performance.now() - last)
    last = performance.now()
  }
  const timer = setInterval(tick, 1)
  await work().finally(() => clearInterval(timer))
  tick()
  return longest
}
