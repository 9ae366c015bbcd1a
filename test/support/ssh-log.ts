export const nameOf = (number) => `u${String(number).replace(/\d/g, (digit) => 'ghjkmnpqrs'[digit])}`

/** The last third of the failures come from one address, and every second is root's. All else is seen once. */
export const sshLog = (count) =>
  Array.from({ length: count }, (_, n) => {
    const time = new Date(n * 1000).toISOString().slice(11, 19)
    const address = n >= (count * 2) / 3 ? '203.0.113.7' : `10.1.${n >> 8}.${n & 255}`
    return `Dec 10 ${time} gate sshd[${1000 + n}]: Failed password for ${n % 2 ? 'root' : nameOf(n)} from ${address} port ${20_000 + n} ssh2`
  }).join('\n')
