import { fingerprintOfPath, fingerprintOfWhole, piecesOf } from '../savings/fingerprints.ts'
import { type Conversation, type NewText, NewTextFinder } from '../savings/new-text.ts'
import { isWhole, openSource, type Source } from './source.ts'

/** What the sources' filters leave that the conversation has not counted. */
function newInSources({ conversation, sources }: { conversation: Conversation; sources: Source[] }): NewText {
  const { id } = conversation
  const finder = new NewTextFinder(conversation)
  for (const source of sources) {
    const { utf8, chars } = source.document
    const whole = fingerprintOfWhole(id, utf8)
    if (finder.knows(whole) || finder.knows(fingerprintOfPath(id, source.path ?? source.label))) continue
    const { view, spans } = openSource(source)
    const { sections, paging } = view.document
    const pageStarts = sections.filter(({ unit }) => unit === paging?.unit).map(({ start }) => start)
    finder.add(piecesOf(id, view.ownText, spans, pageStarts), utf8.length / chars, isWhole(source) ? [whole] : [])
  }
  return finder.found
}

export const savingsJobs = { newInSources }
