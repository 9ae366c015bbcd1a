import { formatRange } from '../../documents/ranges.ts'
import type { Material } from '../../loading/material.ts'
import type { SqueezeRequest } from '../squeeze-request.ts'
import { firstFew, listed, named, quoted, unseenPages } from './phrases.ts'

/** Tells the helper what it is not seeing, so that it does not take a gap for an absence. */
export function noticesForHelper({ sources, leftOut }: Material, { pages, filter }: SqueezeRequest): string[] {
  const nameOf = ({ label }: { label: string }): string => JSON.stringify(named(label))
  const narrowing = [
    ...(pages ? [`pages ${firstFew(pages.map(formatRange), 12)}`] : []),
    ...(filter.lines ? [`lines ${firstFew(filter.lines.map(formatRange), 12)}`] : []),
    ...(filter.find === undefined ? [] : [`the text around each match of ${quoted(filter.find)}`]),
  ]
  return [
    // The reasons are left out, because they can quote a stranger's server.
    ...(leftOut.length > 0
      ? [`These sources could not be read and are missing from the material: ${leftOut.map(nameOf).join(', ')}.`]
      : []),
    ...(narrowing.length > 0 ? [`The material is only an extract: ${narrowing.join('; ')}.`] : []),
    ...sources.flatMap((source) => {
      const unseen = unseenPages(source.document.pages)
      return unseen.length > 0 ? [`Missing from ${nameOf(source)}: ${listed(unseen, 'and')}.`] : []
    }),
  ]
}
