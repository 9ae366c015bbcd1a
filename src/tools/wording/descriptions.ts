import { formatCount, oneLine } from '../../common/text.ts'
import type { ModelList } from '../../models/model-list.ts'
import { limitCharsOf } from '../../reading/stated-limit.ts'
import { MAX_NOTE_CHARS, type ModelSetting, type Settings } from '../../settings/fields.ts'

interface Parameters {
  type: 'object'
  properties: Record<string, object>
  required?: string[]
}

// Every word here is paid for on every request of every conversation.
const PURPOSE =
  'Ask a question about web pages, PDFs, Office documents, mail, archives, text files or whole folders. A helper model reads them, and only its answer enters this conversation. Prefer it to fetching or reading anything long when you need facts, a summary or a comparison, not exact text to edit. The helper sees nothing but the sources and your prompt.'

const text = (description: string): object => ({ type: 'string', description })
const flag = (description: string): object => ({ type: 'boolean', description })
const list = (description: string): object => ({ type: 'array', items: { type: 'string' }, description })

const NARROWING = {
  pages: text('Pages, slides or sheets of one source, e.g. "1-3,7"'),
  lines: text('Lines of one source, e.g. "200-400"'),
  find: text('Read only around this literal text, any case'),
  links: flag("Keep a page's link addresses"),
}

export function squeezeDescription(settings: Settings, modelList: ModelList): string {
  const models = modelList.list(settings)
  return [
    PURPOSE,
    `${models.length > 1 ? 'Models, the first by default' : 'Model'} (fallback ${settings.fallback ? 'on' : 'off'}):`,
    ...models.map((model) => modelLine(model, settings, modelList)),
  ].join('\n')
}

export function modelLine(model: ModelSetting, settings: Settings, modelList: ModelList): string {
  const helper = modelList.known(model)
  const limit = helper ? `up to about ${formatCount(limitCharsOf(helper, settings))} characters` : 'size limit unknown'
  const note = oneLine(model.whenToUse ?? '', MAX_NOTE_CHARS)
  return `- ${model.nickname}: ${limit}${note && `. ${note}`}`
}

export function squeezeParameters({ models, maxUrls, maxParts }: Settings): Parameters {
  return {
    type: 'object',
    properties: {
      prompt: text('The question, complete in itself'),
      url: text('A web address'),
      urls: list(`Web addresses; with files, at most ${maxUrls}`),
      file: text('A file, folder or glob'),
      files: list('Several of those'),
      ...(models.length > 1 && { model: { type: 'string', enum: models.map(({ nickname }) => nickname) } }),
      ...NARROWING,
      ...(maxParts > 1 && { split: flag(`Read material over the size limit in up to ${maxParts} parts`) }),
    },
    required: ['prompt'],
  }
}

export const READ_DESCRIPTION =
  'Show the exact text of a PDF, Office document, web page, mail, archive, folder or text file as numbered lines, with no model. Use it to check a page or line that squeeze cited, to outline a source, or to see every mention of something. Narrow it: all that it shows enters this conversation.'

export const READ_PARAMETERS: Parameters = {
  type: 'object',
  properties: {
    file: text('A file, folder, glob or archive.zip/member'),
    url: text('A web address'),
    ...NARROWING,
    outline: flag('Only headings, sheets or top-level definitions, or the files of a folder or archive'),
    from: text('Where to continue, as the last result gave it'),
  },
}
