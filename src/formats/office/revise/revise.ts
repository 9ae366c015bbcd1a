import type { Format } from '@firecrawl/anydoc-wasm'
import { reviseDoc } from './doc.ts'
import { reviseOdt } from './odt.ts'
import { reviseRtf } from './rtf.ts'

const REVISERS: Partial<Record<Format, (bytes: Uint8Array) => Uint8Array>> = {
  doc: reviseDoc,
  odt: reviseOdt,
  rtf: reviseRtf,
}

/** Rewrites a word processor's file so that the converter reads what a person sees. Any other is returned as it is. */
export const revise = (bytes: Uint8Array, format: Format): Uint8Array => REVISERS[format]?.(bytes) ?? bytes
