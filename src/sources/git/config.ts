/** Git's settings files are not quite INI: order counts, names repeat, and quotes may open in mid-value. */

const SECTION = /\[([\w.-]{1,99})(?:[ \t]{1,99}"((?:[^"\\\n]|\\.){0,4096})")?\]/y
const NAME = /([a-z][a-z\d-]{0,99})[ \t]{0,99}(=?)/iy
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', b: '\b', '\n': '' }

/** In order. A key is spelt as `git config --list` prints it, such as "core.excludesfile". */
export function* parseConfig(written: string): Generator<[key: string, value: string]> {
  const text = written.replaceAll('\r\n', '\n')
  let at = 0
  let section = ''
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at
    const found = pattern.exec(text)
    if (found) at = pattern.lastIndex
    return found
  }
  function takeValue(): string {
    let value = ''
    let spaces = ''
    for (let isQuoted = false; at < text.length && text[at] !== '\n'; at++) {
      const char = text.charAt(at)
      if (!isQuoted && '#;'.includes(char)) break
      if (!isQuoted && ' \t'.includes(char)) spaces += value && char
      else {
        value += spaces
        spaces = ''
        if (char === '"') isQuoted = !isQuoted
        else value += char === '\\' ? (ESCAPES[text.charAt(++at)] ?? text.charAt(at)) : char
      }
    }
    return value
  }
  while (at < text.length) {
    const [, title, subsection] = take(SECTION) ?? []
    const [, name, equals] = (!title && take(NAME)) || []
    if (title) section = title.toLowerCase() + (subsection ? `.${subsection.replace(/\\(.)/g, '$1')}` : '')
    else if (name) yield [`${section}.${name.toLowerCase()}`, equals ? takeValue() : 'true']
    else if (/\s/.test(text.charAt(at))) at++
    else at = text.indexOf('\n', at) + 1 || text.length
  }
}

export const isTrue = (value = ''): boolean => /^(?:true|yes|on|-?[1-9]\d*)$/i.test(value)
