import { unpackText } from '../documents/document.ts'
import { fingerprintOfPath, fingerprintOfWhole, piecesOf } from '../savings/fingerprints.ts'
import { type Conversation, type NewText, NewTextFinder } from '../savings/new-text.ts'
import { makeReceipt, type ReceiptRequest } from './receipt.ts'

type Output = ReceiptRequest & { utf8: Uint8Array }

function newInOutput({ conversation, utf8, path, cutStreams = [] }: Output & { conversation: Conversation }): NewText {
  const { id } = conversation
  const text = unpackText(utf8)
  const paths = [path, ...cutStreams.flatMap(({ wholePath }) => wholePath ?? [])]
  const wholes = [fingerprintOfWhole(id, utf8), ...paths.map((each) => fingerprintOfPath(id, each))]
  const finder = new NewTextFinder(conversation)
  finder.add(piecesOf(id, text, [{ start: 0, end: text.length }]), utf8.length / text.length, wholes)
  return finder.found
}

export const trimmingJobs = {
  receipt: (output: Output): string | undefined => makeReceipt(unpackText(output.utf8), output),
  newInOutput,
}
