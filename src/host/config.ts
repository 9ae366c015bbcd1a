import Schema from '@deepseek-ai/schemastery'
import type { StoredValues } from '../settings/faults.ts'
import { mapFields } from '../settings/fields.ts'

// These schemas let every value through, and `checkSettings` judges it. Where a schema refuses one value, DSH drops all
// the others, hides the page on which to mend it, or does not start the plugin.

/**
 * DSH 0.2 offers a form for volatile fields, and changes them without restarting the plugin.
 * `loose` turns a config that is no object into one without any field.
 */
export const Config: Schema = Schema.object(
  mapFields((field) => Schema.any().default(field.default).volatile()),
).loose()

/** The settings service of DSH 0.1 does not understand volatile fields. A key left empty takes the value in `base`. */
export const plainConfig = (base: StoredValues): Schema =>
  Schema.object(mapFields((field, key) => Schema.any().default(base[key] ?? field.default)))
