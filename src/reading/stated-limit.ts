import { roomFor, statedLimitChars } from '../models/budget.ts'
import type { Helper } from '../models/models.ts'
import { addSizes, type Size } from '../models/size.ts'
import type { Settings } from '../settings/fields.ts'
import { answerTask, taskSize } from './prompt.ts'

/** Allowed for a question and a source's name when stating a limit. */
const USUAL_EXTRAS: Size = { chars: 500, tokens: 200 }

export function limitCharsOf(helper: Helper, settings: Settings): number {
  const task = answerTask({ text: '', notices: [], maxAnswerChars: settings.maxAnswerChars })
  return statedLimitChars(roomFor(helper, settings, addSizes(taskSize(task), USUAL_EXTRAS)))
}
