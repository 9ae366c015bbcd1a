import { unzipSync, zipSync } from 'fflate'

type Parts = Record<string, Uint8Array>

const MAX_UNPACKED_BYTES = 400 * 2 ** 20
const PICTURE = /\.(?:png|jpe?g|gif|tiff?|bmp|emf|wmf|mp4)$/i
/** What raises a run, a run's start or end, and the opening of a text that is a number. */
const RUN_PART =
  /(vertAlign (?:w:)?val="superscript"|baseline="[1-9])|<\/?(?:[wa]:)?r[ >]|(<(?:[wa]:)?t(?: xml:space="preserve")?>)(?=(?:-|\xe2\x88\x92)?\d)/g

const WORD_MARGINS: [part: RegExp, label: string][] = [
  [/^word\/header\d*\.xml$/, 'Page header'],
  [/^word\/footer\d*\.xml$/, 'Page footer'],
  [/^word\/comments\.xml$/, 'Comment'],
]

/** Edits a docx so that the converter passes nothing over. */
export function revealContent(bytes: Uint8Array): Uint8Array {
  const parts = unpack(bytes)
  if (!parts['word/document.xml']) return bytes
  const xml = markPowers(latin1(parts['word/document.xml'])).replace(
    '</w:body>',
    (end) => marginParagraphs(parts) + end,
  )
  return zipSync({ ...parts, 'word/document.xml': Buffer.from(xml, 'latin1') }, { level: 0 })
}

/** The converter runs a power into its base, so that 10 with a raised 6 would read as 106. */
function markPowers(xml: string): string {
  let isRaised = false
  return xml.replace(RUN_PART, (part, raises?: string, opensNumber?: string) => {
    const marked = isRaised && opensNumber ? `${part}^` : part
    isRaised = raises !== undefined
    return marked
  })
}

/** Empty where the file is no sound zip of a sane size: the converter then names what is wrong with it. */
function unpack(bytes: Uint8Array): Parts {
  let unpackedBytes = 0
  try {
    const parts = unzipSync(bytes, {
      filter({ name, originalSize }) {
        if (PICTURE.test(name)) return false
        unpackedBytes += originalSize
        return unpackedBytes <= MAX_UNPACKED_BYTES
      },
    })
    return unpackedBytes <= MAX_UNPACKED_BYTES ? parts : {}
  } catch {
    return {}
  }
}

/** A Word file's headers, footers and comments, as paragraphs for the end of its body. */
function marginParagraphs(parts: Parts): string {
  const texts = WORD_MARGINS.flatMap(([part, label]) =>
    Object.keys(parts)
      .filter((name) => part.test(name))
      .flatMap((name) => latin1(parts[name]).split('</w:p>'))
      .map((paragraph) =>
        [...paragraph.matchAll(/<w:t(?: [^<>]*)?>([^<]*)|<w:tab\/>/g)].map((run) => run[1] ?? ' ').join(''),
      )
      .filter((text) => /[^\d\s]/.test(text))
      .map((text) => `${label}: ${text}`),
  )
  return [...new Set(texts)].map((text) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`).join('')
}

const latin1 = (bytes: Uint8Array = new Uint8Array()): string =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1')
