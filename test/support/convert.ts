import { packDocument } from '../../src/documents/document.ts'
import { convertDocument } from '../../src/formats/convert.ts'
import { assets } from './assets.ts'

export const convert = (content, name, options = {}) =>
  convertDocument({ bytes: Buffer.from(content), name, links: false, ...options }, assets)

export const textOf = async (...args) => (await convert(...args)).text

export const problemOf = (promise) =>
  promise.then(
    () => 'no problem',
    (error) => error.problem ?? error,
  )

export const sourceOf = (text, facts = {}) => ({
  label: 'source',
  document: packDocument({ format: 'text', text, ...facts }),
  filter: {},
})
