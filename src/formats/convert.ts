import type { Document } from '../documents/document.ts'
import { render } from '../documents/render.ts'
import { compressed } from './archive/compressed.ts'
import { tar } from './archive/tar.ts'
import { zip } from './archive/zip.ts'
import { binary } from './binary.ts'
import { asBuffer, type Converted, type Format, type Input, type Options } from './format.ts'
import { html } from './html/html.ts'
import { mail } from './mail/mail.ts'
import { outlook } from './mail/outlook.ts'
import { notebook } from './notebook/notebook.ts'
import { picture } from './ocr/picture.ts'
import { office } from './office/office.ts'
import { pdf } from './pdf/pdf.ts'
import { sqlite } from './sqlite/sqlite.ts'
import { subtitles } from './subtitles/subtitles.ts'
import { text } from './text/text.ts'

/** The first that accepts an input converts it. Those known by their bytes come before those known by their text. */
const FORMATS: Format[] = [
  sqlite,
  outlook,
  office,
  zip,
  compressed,
  tar,
  mail,
  pdf,
  picture,
  binary,
  notebook,
  subtitles,
  html,
  text,
]
const HEAD_BYTES = 8192

export async function convert(
  input: Input,
  options: Options,
): Promise<Omit<Converted, 'contents'> & { document?: Document }> {
  const sniffed = { ...input, head: asBuffer(input.bytes).toString('latin1', 0, HEAD_BYTES) }
  for (const format of FORMATS) {
    const converted = (await format.accepts(sniffed)) && (await format.convert(sniffed, options))
    if (!converted) continue
    const { contents, ...rest } = converted
    const linking = { links: options.links, baseUrl: input.baseUrl }
    return { ...rest, document: contents && render({ ...format.traits, ...contents }, linking) }
  }
  return {}
}
