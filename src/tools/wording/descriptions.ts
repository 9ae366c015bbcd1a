import { formatCount, oneLine } from '../../common/text.ts'
import type { ModelList } from '../../models/model-list.ts'
import { limitCharsOf } from '../../reading/stated-limit.ts'
import { type CheckedSettings, faultOfDefaultModel } from '../../settings/faults.ts'
import { MAX_NOTE_CHARS, type ModelSetting, type Settings } from '../../settings/fields.ts'
import { describeFault } from './setting-faults.ts'

interface Parameters {
  type: 'object'
  properties: Record<string, object>
  required?: string[]
}

// Every word here is paid for on every request of every conversation.
const purpose = ({ maxAnswerChars }: Settings): string =>
  `Ask about web pages, PDFs, scans, Office files, mail, archives, text or folders. A helper model that sees only them and your prompt reads them; only its answer (max ${maxAnswerChars} characters) enters this conversation. Prefer it to reading anything long, except to edit it. For exact counts or sums over a large table, use a script.`

const text = (description: string): object => ({ type: 'string', description })
const flag = (description: string): object => ({ type: 'boolean', description })
const list = (description: string): object => ({ ...STRINGS, description })

const STRINGS = { type: 'array', items: { type: 'string' } }

const NARROWING = {
  pages: text('Pages, slides or sheets, e.g. "1-3,7"'),
  lines: text('E.g. "200-400"; "-200" is the end'),
  find: list('Read only around these literal texts'),
  links: flag('Keep link addresses'),
}

export function squeezeDescription(settings: CheckedSettings, modelList: ModelList): string {
  const [fault] = settings.faults
  const models = modelList.list(settings)
  return [
    purpose(settings),
    `${models.length > 1 && !faultOfDefaultModel(settings) ? 'Models, the first by default' : 'Model'} (fallback ${settings.fallback ? 'on' : 'off'}):`,
    ...models.map((model) => modelLine(model, settings, modelList)),
    ...(fault ? [`Tell the user that ${describeFault(fault)}.`] : []),
  ].join('\n')
}

export function modelLine(model: ModelSetting, settings: Settings, modelList: ModelList): string {
  const helper = modelList.known(model)
  const limit = helper ? `up to about ${formatCount(limitCharsOf(helper, settings))} characters` : 'size limit unknown'
  const note = oneLine(model.whenToUse ?? '', MAX_NOTE_CHARS)
  return `- ${model.nickname}: ${limit}${note && `. ${note}`}`
}

export function squeezeParameters({ models, maxParts }: Settings): Parameters {
  return {
    type: 'object',
    properties: {
      prompt: text('The complete question'),
      url: { type: 'string' },
      urls: STRINGS,
      file: text('A file, folder or glob'),
      files: STRINGS,
      ...(models.length > 1 && { model: { type: 'string', enum: models.map(({ nickname }) => nickname) } }),
      search: list('Always give for a look-up: words and phrases that the source would use, in its language'),
      ...NARROWING,
      ...(maxParts > 1 && {
        split: flag(`For a summary or full list of material over the limit: read up to ${maxParts} parts`),
      }),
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
