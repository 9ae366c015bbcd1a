import Schema from '@deepseek-ai/schemastery'
import { type Field, MAX_MODELS, MIN_CONTEXT_WINDOW, mapFields, NICKNAME_PATTERN } from '../settings/fields.ts'

function schemaOf(field: Field): Schema {
  switch (field.kind) {
    case 'number': {
      const number = Schema.number().min(field.min).default(field.default)
      return field.max === undefined ? number : number.max(field.max)
    }
    case 'switch':
      return Schema.boolean().default(field.default)
    case 'choice':
      return Schema.union([...field.choices]).default(field.default)
    case 'names':
      return Schema.array(Schema.string()).default([])
    case 'models': {
      const model = Schema.object({
        nickname: Schema.string().pattern(NICKNAME_PATTERN).required(),
        provider: Schema.string().required(),
        model: Schema.string().required(),
        reasoningEffort: Schema.string(),
        whenToUse: Schema.string(),
        contextWindow: Schema.number().min(MIN_CONTEXT_WINDOW),
      })
      return Schema.array(model).max(MAX_MODELS).default([])
    }
  }
}

/** DSH 0.2 offers a form for volatile fields, and changes them without restarting the plugin. */
export const Config: Schema = Schema.object(mapFields((field) => schemaOf(field).volatile()))

/** The settings service of DSH 0.1 does not understand volatile fields. */
export const plainConfig = (): Schema => Schema.object(mapFields(schemaOf))
