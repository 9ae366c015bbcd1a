import type { PDFDocumentProxy } from 'pdfjs-dist'
import { DocumentFailure } from '../../documents/problems.ts'
import { MAX_FILES, MAX_TEXT_BYTES } from '../../sources/source.ts'
import type { Member } from '../format.ts'

/** By the id under which pdf.js gives the content. */
export type AttachedFiles = Map<string, { filename: string }>

/** A portfolio's files, and those `pinned` to pages. They are unpacked now, while the PDF is open. */
export async function attachmentsOf(pdf: PDFDocumentProxy, pinned: AttachedFiles): Promise<Member[]> {
  const listed = await pdf.getAttachments().catch(() => undefined)
  const files: AttachedFiles = new Map([...(listed ?? []), ...pinned])
  if (files.size > MAX_FILES) throw new DocumentFailure({ code: 'archive-over-limit', limit: 'files' })
  const members = new Map<string, Member>()
  let roomBytes = MAX_TEXT_BYTES
  for (const [id, { filename }] of files) {
    const isOverLimit = roomBytes < 0
    const bytes = isOverLimit ? undefined : await pdf.getAttachmentContent(id).catch(() => undefined)
    roomBytes -= bytes?.length ?? 0
    const plain = /^\.{0,2}$/.test(filename) ? 'attachment' : filename.replace(/[\p{Cc}/\\]/gu, '_')
    let name = plain
    // A folder keeps the file's own name whole, by which a secret is known.
    for (let copy = members.size + 1; members.has(name); copy++) name = `${copy}/${plain}`
    members.set(name, {
      name,
      read(maxBytes) {
        if (isOverLimit || (bytes?.length ?? 0) > maxBytes)
          throw new DocumentFailure({ code: 'archive-over-limit', limit: 'bytes' })
        if (!bytes) throw new DocumentFailure({ code: 'damaged', format: 'PDF' })
        return bytes
      },
    })
  }
  return [...members.values()]
}
