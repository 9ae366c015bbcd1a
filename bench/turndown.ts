import TurndownService from 'turndown'
import { decodeText } from '../src/formats/decode.ts'

/** The baseline for HTML. Without links it keeps their words and drops their addresses, as squeeze does. */
export function turndown(html, { links }) {
  const service = new TurndownService().remove(['script', 'style'])
  if (!links) service.addRule('words of a link', { filter: 'a', replacement: (words) => words })
  // squeeze never gives a picture's address.
  service.addRule('words of a picture', { filter: 'img', replacement: (_, node) => node.getAttribute('alt') ?? '' })
  return service.turndown(html)
}

/** Turndown takes text, so it is given squeeze's decoder. */
export const turndownCase = (each, options) => turndown(decodeText(each, 'html'), options)
