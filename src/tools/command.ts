import { countOf, formatCount, messageOf, oneLine } from '../common/text.ts'
import { keptOutChars } from '../savings/savings.ts'
import type { Command } from './tool.ts'
import type { Toolkit } from './toolkit.ts'
import { modelLine } from './wording/descriptions.ts'
import { faultLines } from './wording/setting-faults.ts'

const TRIM_REPLIES = {
  on: 'Trimming is on: long tool output is written to disk, and the conversation gets a receipt.',
  off: 'Trimming is off.',
}

export function squeezeCommand(kit: Toolkit): Command {
  return {
    name: 'squeeze',
    description: "Show squeeze's models and savings, or switch trimming",
    input: { hint: '[trim on | trim off]' },
    async handler({ rawInput }) {
      const words = rawInput.trim().toLowerCase()
      if (words === '') return { kind: 'success', text: summary(kit) }
      const state = /^trim\s+(on|off)$/.exec(words)?.[1] as 'on' | 'off' | undefined
      if (!state) return { kind: 'error', text: 'Use /squeeze, /squeeze trim on or /squeeze trim off.' }
      try {
        await kit.settings.update({ trimToolOutput: state === 'on' })
        return { kind: 'success', text: TRIM_REPLIES[state] }
      } catch (error) {
        const text = `Trimming was not switched: ${oneLine(messageOf(error))}. Set trimToolOutput in the plugin's config instead.`
        return { kind: 'error', text }
      }
    },
  }
}

function summary({ settings: live, modelList, ledger }: Toolkit): string {
  const settings = live.current()
  const { since, total, models } = ledger.savings
  return [
    ...faultLines(settings),
    `${formatCount(keptOutChars(total))} characters kept out of the conversation ${ledger.isKept ? `since ${since}` : 'in this run'}.`,
    `${countOf(total.calls, 'call')} read ${formatCount(total.charsRead)} characters and returned ${formatCount(total.charsReturned)}; trimming took off ${formatCount(total.charsTrimmed)}.`,
    ...(total.charsDiscounted
      ? [`${formatCount(total.charsDiscounted)} of those read are no saving: counted before, or past what DSH lets in.`]
      : []),
    ...models.map(
      ({ provider, model, inputTokens, outputTokens }) =>
        `Helper tokens, ${provider}/${model}: ${formatCount(inputTokens)} in, ${formatCount(outputTokens)} out.`,
    ),
    `Trimming is ${settings.trimToolOutput ? `on, above ${formatCount(settings.trimAboveChars)} characters` : 'off'}.`,
    `Models (fallback ${settings.fallback ? 'on' : 'off'}):`,
    ...modelList
      .list(settings)
      .map((model) => `${modelLine(model, settings, modelList)} [${model.provider}/${model.model}]`),
  ].join('\n')
}
