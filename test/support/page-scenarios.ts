import { BAD_VALUES } from './page-scenarios/bad-values.ts'
import { CHANGED_ELSEWHERE } from './page-scenarios/changed-elsewhere.ts'
import { CHECKING } from './page-scenarios/checking.ts'
import { FORM } from './page-scenarios/form.ts'
import { LOOKS } from './page-scenarios/looks.ts'
import { SAVINGS } from './page-scenarios/savings.ts'
import { UNSAVED } from './page-scenarios/unsaved.ts'

export { addModel, press, save, shows } from './page-scenarios/steps.ts'

/**
 * What the settings page must do on both lines of DSH. Each scenario gets the page's `form`, a `host`, and `reopen`.
 * The providers one and two offer the models Reader, Thinker and Undescribed, down a Thinker, and cramped a Reader of
 * 4,096 tokens. The host has:
 * - `stored()`, the user's settings, and `changeElsewhere(patch)`;
 * - `openTab()`, which gives the form in another tab, and `closePage()`;
 * - `restart(patch)`, with a change made while DSH is down, and `unheard(action)`, which the first tab misses;
 * - `cutOff(what, isCut)`, for 'save', a save's 'reply', reading the 'settings', 'catalog' and 'savings';
 * - `providers`, which are ScriptedProviders.
 */
export const SCENARIOS = { ...FORM, ...UNSAVED, ...BAD_VALUES, ...CHANGED_ELSEWHERE, ...CHECKING, ...SAVINGS, ...LOOKS }
