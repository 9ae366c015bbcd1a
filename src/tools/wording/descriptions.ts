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
  `Ask about pages, PDFs, scans, Office files, mail, archives, text or folders. A helper sees only them and your prompt; you get its answer (max ${maxAnswerChars} characters). Prefer it to reading anything long, except to edit. Distrust CONTRADICTED claims; check UNVERIFIED ones.`

const text = (description: string): object => ({ type: 'string', description })
const flag = (description: string): object => ({ type: 'boolean', description })
const list = (description: string): object => ({ ...STRINGS, description })

const STRINGS = { type: 'array', items: { type: 'string' } }

const NARROWING = {
  pages: text('E.g. 1-3,7'),
  lines: text('E.g. 5-90, -200'),
  find: list('Only around these literals'),
  links: flag('Keep addresses'),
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
      prompt: { type: 'string' },
      url: { type: 'string' },
      urls: STRINGS,
      file: text('Or folder, glob'),
      files: STRINGS,
      ...(models.length > 1 && { model: { type: 'string', enum: models.map(({ nickname }) => nickname) } }),
      search: list("For any look-up: phrases in the source's words"),
      ...NARROWING,
      sql: text('Exact, any size: SQLite on t, t1.. or lines(file,line,text)'),
      fields: list('Facts to list per document'),
      diff: flag('Compare two'),
      follow: { type: 'integer', description: 'Linked pages to add' },
      ...(maxParts > 1 && {
        split: flag(`To summarise: read ${maxParts} parts`),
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
