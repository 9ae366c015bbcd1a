import type { Material } from '../../loading/material.ts'
import { LoadingFailure } from '../../loading/problems.ts'
import { derivedSource } from '../../reading/derived-source.ts'
import { ToolFailure } from '../problems.ts'
import { changesNotice, NO_CHANGES } from '../wording/many-documents.ts'
import { noticesForHelper } from '../wording/notices.ts'
import { type Answered, askHelper, type Call, withoutModel, withSources } from './ask-helper.ts'

/** The helper reads only what changed. Its quotes are then looked for in the two documents themselves. */
export async function answerByChanges(call: Call, material: Material): Promise<Answered> {
  const { sources, leftOut } = material
  const [before, after] = sources
  if (leftOut.length > 0) throw new LoadingFailure({ code: 'nothing-to-read', leftOut })
  if (!before || !after || sources.length > 2)
    throw new ToolFailure({ code: 'needs-two-documents', count: sources.length })
  call.onProgress({ stage: 'comparing' })
  const found = await call.kit.workers.run('changes', { before, after }, call.signal)
  if ('unrelated' in found) throw new ToolFailure({ code: 'unrelated-documents' })

  const { document, seen, changed, added, removed, moved } = found
  const changes = { before: before.label, after: after.label, changed, added, removed, moved }
  const counts = [changed, added, removed, moved]
  if (counts.every((count) => count === 0)) return { ...withoutModel(NO_CHANGES), changes }
  const notices = [...noticesForHelper(material, call.request), changesNotice(changes)]
  const shown = withSources(material, [derivedSource('changes', document)])
  return { ...(await askHelper(call, shown, { notices, counts, checkIn: { sources, seen } })), changes }
}
