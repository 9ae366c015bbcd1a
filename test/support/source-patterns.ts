// Run by plain Node, whose stack traces keep the source's line numbers. Prints each regular expression of the product.
import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { parseSync, Visitor } from 'oxc-parser'

const root = fileURLToPath(new URL('../..', import.meta.url))
const patterns = []
const constructed = []

for (const file of globSync(['src/**/*.{ts,tsx}', '*.ts'], { cwd: root })) {
  const code = readFileSync(join(root, file), 'utf8')
  const lineOf = ({ start }) => code.slice(0, start).split('\n').length
  const noteCall = (node) => node.callee.name === 'RegExp' && constructed.push({ file, line: lineOf(node) })
  new Visitor({
    Literal: (node) => node.regex && patterns.push({ file, line: lineOf(node), ...node.regex }),
    NewExpression: noteCall,
    CallExpression: noteCall,
  }).visit(parseSync(file, code).program)
}

// What a module puts together as it loads is recorded as it comes out.
const urlOf = ({ file }) => pathToFileURL(join(root, file)).href
const seen = new Set()
globalThis.RegExp = new Proxy(RegExp, {
  construct(target, args) {
    const made = new target(...args)
    const caller = new Error().stack.split('\n')[2]
    const site = constructed.find((each) => caller.includes(`${urlOf(each)}:${each.line}:`))
    if (site) seen.add(site) && patterns.push({ ...site, pattern: made.source, flags: made.flags })
    return made
  },
})
for (const site of constructed) await import(urlOf(site))

console.log(JSON.stringify({ patterns, madeLater: constructed.filter((site) => !seen.has(site)) }))
