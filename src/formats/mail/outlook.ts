import { asBuffer, type Format } from '../format.ts'

const COMPOUND_FILE = '\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1'
const PROPERTY_STREAM = Buffer.from('__substg1.0_', 'utf16le')

/** Outlook's `.msg`, which has the same container as old Office files. */
export const outlook: Format = {
  accepts: ({ head, bytes, name }) =>
    head.startsWith(COMPOUND_FILE) && (/\.msg$/i.test(name) || asBuffer(bytes).includes(PROPERTY_STREAM)),
  async convert(input, options) {
    const root = await (await import('./read-outlook.ts')).readOutlook(input)
    return root && (await import('./convert-mail.ts')).convertMessage(root, options)
  },
}
