import type { Format } from '../format.ts'

/** A first member, the end of an empty archive, and the mark of one that was written to be split. */
const SIGNATURES = ['PK\x03\x04', 'PK\x05\x06', 'PK\x07\x08']

export const zip: Format = {
  accepts: ({ head }) => SIGNATURES.some((signature) => head.startsWith(signature)),
  convert: async ({ bytes }) => ({ members: await (await import('./list-zip.ts')).listZip(bytes) }),
}
