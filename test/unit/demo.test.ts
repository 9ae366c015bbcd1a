import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, normalize } from 'node:path'
import { afterAll, describe, expect, test } from 'vitest'
import { chatAgent } from '../../scripts/demo/chat-agent.ts'
import { namedSources } from '../../scripts/demo/named-sources.ts'
import { parseOptions } from '../../scripts/demo/options.ts'
import { fillWorkspace, suggestedMessage } from '../../scripts/demo/workspace.ts'

const root = realpathSync(mkdtempSync(join(tmpdir(), 'demo-')))
afterAll(() => rmSync(root, { recursive: true }))
const places = { workspace: join(root, 'workspace'), startFolder: join(root, 'start'), home: join(root, 'home') }

const NAMES = [
  ...['ferry-report.pdf', '季度报告.pdf', '报告.pdf', 'fuel(1).pdf', 'fuel (2).pdf', 'boat.yaml', 'Makefile', '.env'],
  ...['my boat notes.txt', 'notes.txt', "Ann's log, May.md", 'отчёт.docx', 'تقرير.txt', 'रिपोर्ट.csv', 'メモ', '🚢.txt'],
  ...['a.tar.gz', '[id].tsx', '@home.txt', '资料/一月.txt', 'old logs/day 1.log', '会议：纪要.md'],
]
const DECOMPOSED = 'résumé.txt'.normalize('NFD')
const inHome = join(places.home, 'My Papers', 'tide table.csv')
const inStart = join(places.startFolder, 'plan b.md')
const twin = join(places.home, 'plan b.md')
const inWorkspace = [...NAMES, DECOMPOSED].map((name) => join(places.workspace, name))
for (const path of [...inWorkspace, inHome, inStart, twin, join(places.startFolder, 'test', 'a.txt')]) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, path)
}

describe('the names in a message', () => {
  const FORMS = [
    ...[
      '#',
      '#: Why?',
      'What is in #?',
      'Read #.',
      'See (#), please',
      '"#" says what?',
      "'#'",
      '`#`',
      '@# why',
      '@"#"',
    ],
    ...[
      '#里说了什么？',
      '请总结#的内容',
      '#：利润是多少',
      '请看《#》。',
      '“#”',
      './#, in short',
      'First line\n#\nWhy?',
    ],
  ]
  test.each(NAMES)('%s is found however it is written', (name) => {
    for (const message of FORMS.map((form) => form.replace('#', name)))
      expect(namedSources(message, places), message).toEqual({ found: [normalize(name)], missing: [] })
  })

  test.each([
    [`What is in ${inHome}?`, [inHome]],
    [`请看${inHome}的内容`, [inHome]],
    ['~/My Papers/tide table.csv: when?', [inHome]],
    ['../home/My Papers: when?', [dirname(inHome)]],
    ['Summarise plan b.md', [inStart]],
    ['Which test failed in boat.yaml?', ['boat.yaml']],
    ['my\\ boat\\ notes.txt', ['my boat notes.txt']],
    ['BOAT.YAML?', ['boat.yaml']],
    ['résumé.txt', [DECOMPOSED]],
    ['What is in old logs/?', ['old logs']],
    ['资料里有什么', ['资料']],
    ['资料/里有什么', ['资料']],
    ['资料和报告.pdf', ['资料', '报告.pdf']],
    ['比较季度报告.pdf和boat.yaml、Makefile', ['季度报告.pdf', 'boat.yaml', 'Makefile']],
    ['boat.yaml,notes.txt and boat.yaml', ['boat.yaml', 'notes.txt']],
    ['资料/*.txt: why?', [normalize('资料/*.txt')]],
    ['a.tar.gz/in/b.txt: why?', [normalize('a.tar.gz/in/b.txt')]],
    ['See https://a.test/boat.yaml?x=1, and (http://a.test/b).', ['https://a.test/boat.yaml?x=1', 'http://a.test/b']],
    ['https://a.test/Heron_(ship): why?', ['https://a.test/Heron_(ship)']],
    [
      '总结https://a.test/b.pdf的内容，和https://a.test/wiki/北京。',
      ['https://a.test/b.pdf', 'https://a.test/wiki/北京'],
    ],
    ['Is it 3.5 km/h and / or more, e.g. at "high tide"... or ~ 4?', []],
  ])('%s', (message, found) => {
    expect(namedSources(message, places)).toEqual({ found, missing: [] })
  })

  test.each([
    ['年度总结.pdf的利润是多少？', '年度总结.pdf'],
    ['What is in fuel(3).pdf?', 'fuel(3).pdf'],
    ['old-ferry-report.pdf: why?', 'old-ferry-report.pdf'],
    ['ferry-report.pdf.bak: why?', 'ferry-report.pdf.bak'],
    ['2024/ferry-report.pdf: why?', '2024/ferry-report.pdf'],
    ['"Copy of ferry-report.pdf": why?', 'Copy of ferry-report.pdf'],
    ['资料/二月.txt说了什么', '资料/二月.txt'],
    ['资料汇编.txt', '资料汇编.txt'],
    ['gone.pdf:why', 'gone.pdf'],
    ['Makefile.am', 'Makefile.am'],
    ['@Dockerfile why?', 'Dockerfile'],
    ['~/nothing: why?', '~/nothing'],
  ])('%s names a missing file, and no other is taken for it', (message, name) => {
    expect(namedSources(message, places)).toEqual({ found: [], missing: [name] })
  })
})

describe('the agent of the web demo', () => {
  const user = (content) => ({ role: 'user', content })
  const system = (folder) => ({
    role: 'system',
    content: `You are an agent. Your working directory is ${folder}.\n\nGo.`,
  })
  const replyIn = (folder, ...turns) =>
    chatAgent({ body: { messages: [system(folder), ...turns] }, text: turns.at(-1).content }, places)
  const replyTo = (...turns) => replyIn(places.workspace, ...turns)

  test.each([
    ['Why was the Heron withdrawn?', 'no file, folder or address in your message'],
    ['<gone.pdf> why?', 'no file or folder called `gone.pdf`'],
  ])('reads nothing for "%s", and says how to bring a file', (message, why) => {
    const reply = replyTo(user('ferry-report.pdf'), user(message), user('<system-reminder>boat.yaml</system-reminder>'))
    expect(reply).toEqual({ text: expect.stringContaining(why) })
    expect(reply.text).toContain(`put a copy of it in \`${places.workspace}\``)
  })

  test('says what it had read, what it did not find, and what failed', () => {
    const asked = user('Compare boat.yaml with gone.pdf')
    expect(replyTo(asked).calls[0].args).toEqual({ prompt: asked.content, file: 'boat.yaml' })
    expect(replyTo(asked, { role: 'tool', content: 'Red.' }).text).toMatch(
      /^I asked squeeze to read `boat.yaml`. I found no file or folder called `gone.pdf`. To bring .*\n\nRed.$/,
    )
    expect(replyTo(asked, { role: 'tool', content: 'Error: why' }).text).toMatch(/^I got no answer from `boat.yaml`/)
  })

  test('asks for split only after squeeze advises it, and only once', () => {
    const refused = [
      { role: 'assistant', content: '' },
      { role: 'tool', content: 'Error: squeeze TOO BIG: too long. You can set `split` to true for a summary.' },
    ]
    const asked = user('boat.yaml')
    expect(replyTo(asked, ...refused).calls[0].args).toEqual({ prompt: 'boat.yaml', file: 'boat.yaml', split: true })
    expect(replyTo(asked, ...refused, ...refused)).toEqual({ text: expect.stringContaining('TOO BIG') })
  })

  test('looks in the folder that the user chose in DSH', () => {
    expect(replyIn(dirname(inHome), user('tide table.csv')).calls[0].args.file).toBe('tide table.csv')
  })
})

describe('the command line', () => {
  test.each([
    [['plan b.md', 'What of boat.yaml'], [inStart], 'What of boat.yaml'],
    [['@plan b.md', '为什么？'], [inStart], '为什么？'],
    [['plan b.md', '~/My Papers/tide table.csv'], [inStart, inHome], 'What are the main points?'],
    [
      ['test/*.txt', 'https://a.test/'],
      [join(places.startFolder, 'test/*.txt'), 'https://a.test/'],
      'What are the main points?',
    ],
    [['plan b.md', '**Why** is it so?'], [inStart], '**Why** is it so?'],
  ])('%j', (args, sources, question) => {
    expect(parseOptions(args, places)).toMatchObject({ sources, question })
  })

  test.each([
    [['gone.pdf', 'Why?'], `no file or folder at ${join(places.startFolder, 'gone.pdf')}`],
    [['plan b.md', 'gone.pdf'], 'no file or folder at'],
    [['--web', 'Why?'], 'Name the file first'],
    [['--web', '--pages', '2'], '--pages has no effect with --web'],
    [['--workbook', 'plan b.md'], 'brings its own file'],
    [['--workbook', '--sql', 'SELECT 1'], 'Leave out --sql'],
    [['--workbook', '--rows', 'many'], '--rows must be a whole number'],
    [['--rows', '5'], 'without --workbook'],
    [['--invoices', 'plan b.md'], 'brings its own folder'],
    [['--invoices', '--workbook'], 'Leave out --invoices'],
    [['--sql', 'SELECT 1'], '--sql needs a file'],
  ])('%j is refused', (args, why) => {
    expect(() => parseOptions(args, places)).toThrow(why)
  })

  test('--sql is passed to squeeze', () => {
    expect(parseOptions(['plan b.md', '--sql', 'SELECT 1'], places).selections).toEqual([{ sql: 'SELECT 1' }])
  })

  test('with --web, the suggested message reaches every source, and the sample is left out', async () => {
    const workspace = mkdtempSync(join(root, 'empty-'))
    const sources = [inStart, twin, dirname(inHome), 'https://a.test/b']
    const message = suggestedMessage(await fillWorkspace(workspace, { sources, web: true }), 'Why?')
    expect(namedSources(message, { ...places, workspace }).found).toEqual(['plan b.md', ...sources.slice(1)])
    expect(readdirSync(workspace)).toEqual(['plan b.md'])
    expect(readFileSync(join(workspace, 'plan b.md'), 'utf8')).toBe(inStart)
  })
})
