import { commandEn } from './command.en.ts'
import type { Say } from './say.ts'

const KEYS = Object.keys(commandEn) as (keyof typeof commandEn)[]

/** A reply of `/squeeze` in the reader's language. A line that we do not know, as of another release, stays as it is. */
export const rewordReply = (reply: string, say: Say): string =>
  reply
    .split('\n')
    .map((line) => reword('line', line, say))
    .join('\n')

/** A placeholder that is named after a kind of phrase holds one of that kind. Any other holds a name or a figure. */
function reword(kind: string, text: string, say: Say): string {
  for (const key of KEYS.filter((each) => each.startsWith(`command.${kind}.`))) {
    const values = valuesIn(text, commandEn[key])
    if (values) return say(key, Object.fromEntries(values.map(([name, value]) => [name, reword(name, value, say)])))
  }
  return text
}

/** What stands in each placeholder, if the text fits the phrase. */
function valuesIn(text: string, phrase: string): [string, string][] | undefined {
  const [opening = '', ...rest] = phrase.split(/[{}]/)
  if (!text.startsWith(opening)) return undefined
  const values: [string, string][] = []
  let at = opening.length
  for (let index = 0; index < rest.length; index += 2) {
    const [name = '', following = ''] = rest.slice(index)
    const end = index + 2 < rest.length ? text.indexOf(following, at) : text.length - following.length
    if (end < at || !text.startsWith(following, end)) return undefined
    values.push([name, text.slice(at, end)])
    at = end + following.length
  }
  return at === text.length ? values : undefined
}
