import type { PDFDocumentProxy } from 'pdfjs-dist'
import { MAX_FILES, MAX_TEXT_BYTES } from '../../common/input.ts'
import { DocumentFailure } from '../../documents/problems.ts'
import type { Member } from '../format.ts'
import type { Annotation } from './pieces.ts'

/** A portfolio's files, and those pinned to pages. They are unpacked now, while the PDF is open. */
export async function attachmentsOf(pdf: PDFDocumentProxy): Promise<{ members: Member[]; size: number }> {
  const files = await attachedFilesIn(pdf)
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
  return { members: [...members.values()], size: MAX_TEXT_BYTES - roomBytes }
}

/** By the id under which pdf.js gives the content. */
async function attachedFilesIn(pdf: PDFDocumentProxy): Promise<Map<string, { filename: string }>> {
  const files = new Map<string, { filename: string }>((await pdf.getAttachments().catch(() => undefined)) ?? [])
  for (let number = 1; number <= pdf.numPages; number++) {
    // A page that cannot be opened is named as damaged where its text is read.
    const annotations: Annotation[] = await pdf
      .getPage(number)
      .then((page) => page.getAnnotations())
      .catch(() => [])
    for (const { fileId, file } of annotations) if (fileId && file) files.set(fileId, file)
  }
  return files
}
