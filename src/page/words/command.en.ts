/**
 * The lines of `/squeeze`, exactly as the host half writes them. DSH tells a command nothing of the reader's language and
 * carries only its text, so the page finds each line here to say it in another. Where two fit, the first counts.
 */
export const commandEn = {
  'command.line.keptOutSince': '{chars} characters kept out of the conversation since {day}.',
  'command.line.keptOut': '{chars} characters kept out of the conversation in this run.',
  'command.line.call': '1 call read {read} characters and returned {returned}; trimming took off {trimmed}.',
  'command.line.calls': '{count} calls read {read} characters and returned {returned}; trimming took off {trimmed}.',
  'command.line.discounted': '{chars} of those read are no saving: counted before, or past what DSH lets in.',
  'command.line.tokens': 'Helper tokens, {model}: {input} in, {output} out.',
  'command.line.trimsAbove': 'Trimming is on, above {chars} characters.',
  'command.line.trimOn': 'Trimming is on: long tool output is written to disk, and the conversation gets a receipt.',
  'command.line.trimOff': 'Trimming is off.',
  'command.line.notSwitched': "Trimming was not switched: {reason}. Set trimToolOutput in the plugin's config instead.",
  'command.line.fallbackOn': 'Models (fallback on):',
  'command.line.fallbackOff': 'Models (fallback off):',
  'command.line.model': '- {nickname}: up to about {chars} characters{rest}',
  'command.line.unsizedModel': '- {nickname}: size limit unknown{rest}',
  'command.line.usage': 'Use /squeeze, /squeeze trim on or /squeeze trim off.',
  'command.line.invalid': 'Not valid: {fault}. Correct it in {place}. Until then, {effect}.',

  'command.fault.section': 'the stored settings cannot be read as keys with values',
  'command.fault.misplaced': 'the stored key {name} is no setting, and helper models belong in `models`',
  'command.fault.value': 'the setting `{key}` must be {expected}',
  'command.fault.model': 'helper model {number} in the setting `models` {flaw}',

  'command.expected.range': 'a number from {min} to {max}',
  'command.expected.atLeast': 'a number from {min}',
  'command.expected.names': 'a list of tool names',
  'command.expected.models': 'a list of helper models',
  'command.expected.either': '{one} or {other}',

  'command.flaw.entry': 'must have the keys `nickname`, `provider` and `model`',
  'command.flaw.surplus': 'is past the limit of {max}',
  'command.flaw.nickname':
    'needs a `nickname` of up to 20 lower-case letters, digits or hyphens, starting with a letter',
  'command.flaw.id': "needs a `{key}`, which is DSH's id as text",
  'command.flaw.value': 'has a `{key}` that is not {expected}',
  'command.flaw.clash': 'has the same {key} as an earlier one',
  'command.expected.text': 'text',

  'command.place.file': "the dsh-squeeze entry of the profile's cordis.patch.yml, or of settings.yaml on DSH 0.1",
  'command.place.page': "squeeze's settings",

  'command.effect.noTrimming': 'nothing is trimmed',
  'command.effect.value': 'it counts as {value}',
  'command.effect.modelUnused': 'that model is not used, and none takes its place',
  'command.effect.noModel': 'nothing is sent to any model',
}
