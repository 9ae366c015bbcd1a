import type { Format } from '../format.ts'

/** The containers that might hold an Office, OpenDocument, RTF or EPUB file. */
const SIGNATURES = ['PK\x03\x04', '\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1', '{\\rtf']

export const office: Format = {
  accepts: ({ head }) => SIGNATURES.some((signature) => head.startsWith(signature)),
  convert: async (input, options) => (await import('./convert-office.ts')).convertOffice(input, options),
}
