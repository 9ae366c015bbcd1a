import type { Format } from '../format.ts'

const MAGIC_OFFSET = 257
const MAGICS = ['ustar\0', 'ustar  \0']
/** The oldest tars have no magic, and are known by the form of their first checksum. */
const OLD_CHECKSUM = /^[^\0].{147}[0-7 ]{6}\0 /s
const EMPTY = '\0'.repeat(1024)

export const startsAsTar = (head: string): boolean =>
  MAGICS.some((magic) => head.startsWith(magic, MAGIC_OFFSET)) || OLD_CHECKSUM.test(head)

export const tar: Format = {
  accepts: ({ head, name }) => startsAsTar(head) || (/\.tar$/i.test(name) && head.startsWith(EMPTY)),
  convert: async ({ bytes }) => ({ members: (await import('./list-tar.ts')).listTar(bytes) }),
}
