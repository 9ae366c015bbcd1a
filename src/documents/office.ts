import { readFile } from 'node:fs/promises'
import { formatFromBytes, initSync, toMarkdownBytes } from '@firecrawl/anydoc-wasm'
import type { ConversionRequest, ConverterAssets, Document, Format } from './document.ts'
import { DocumentFailure } from './problems.ts'

const FORMATS: Record<string, Format> = {
  doc: 'Word',
  docx: 'Word',
  xlsx: 'Excel',
  ppt: 'PowerPoint',
  pptx: 'PowerPoint',
  odt: 'OpenDocument',
  ods: 'OpenDocument',
  odp: 'OpenDocument',
  rtf: 'RTF',
  epub: 'EPUB',
}

export async function convertOffice(
  request: ConversionRequest,
  assets: ConverterAssets,
): Promise<Document | undefined> {
  initSync({ module: await readFile(assets.officeWasmPath) })
  const format = FORMATS[formatFromBytes(request.bytes) ?? '']
  if (!format) return undefined
  try {
    return { format, text: toMarkdownBytes(request.bytes) }
  } catch (error) {
    const { code } = error as { code?: string }
    if (!code) throw error
    if (code === 'encrypted') throw new DocumentFailure({ code: 'password', format })
    throw new DocumentFailure({ code: code === 'resourceLimit' ? 'inflates-too-far' : 'damaged', format })
  }
}
