import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from 'vitest'
import { contrastsIn, faintTextIn } from './contrast.ts'
import { never, startSite } from './fixtures.ts'
import { makeXlsx, makeZip } from './make-office.ts'
import { makePdf } from './make-pdf.ts'
import { makeScreenshot } from './make-scan.ts'
import { isForNotes, proseLines } from './material.ts'
import { press, shows } from './page-scenarios.ts'
import { pageSaying } from './site.ts'

const DEEP_FILE = `${'a-folder-with-a-long-name/'.repeat(9)}notes.txt`
/** Some of these fares look like years. */
const ROUTES = Array.from({ length: 120 }, (_, n) => [
  `Route ${n.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit])}q`,
  1811 + 7 * n,
])
/** Longer than two of the card's polls. */
const QUIET_MS = 1300

export const CARD_SETTINGS = {
  exactReads: true,
  maxParts: 3,
  models: [
    { nickname: 'quick', provider: 'one', model: 'reader' },
    { nickname: 'small', provider: 'two', model: 'tiny' },
  ],
}

export const cardFiles = async () => ({
  'a.txt': 'Apples are red.\nThe harvest weighed 4,120 kilos.\nPears weighed 2,310 kilos.',
  'trips.csv': 'Route,2025,2024\nNorth,1204,980\nSouth,3410,3377\n',
  'report.pdf': await makePdf(['A cover page.', 'The repair cost 48,750 crowns.']),
  'fares.xlsx': makeXlsx({
    Fares: [
      ['Route', 'Fare'],
      ['North', 1275],
    ],
  }),
  'box.zip': makeZip({ 'inner/b.txt': 'The box holds 7,345 nails.' }),
  'scan.png': await makeScreenshot(['The ferry company thanks you for your payment.']),
  'long.txt': proseLines(200_000).join('\n'),
  'old.txt': Buffer.from('Le caf\xe9 de la gare est ferm\xe9 en \xe9t\xe9.', 'latin1'),
  [DEEP_FILE]: 'Plums are blue.',
  'routes.xlsx': makeXlsx({ Cover: [['Fares of the year']], Fares: [['Route', 'Fare'], ...ROUTES] }),
  'scans/一月.png': 'Not opened.',
  'scans/二月.png': 'Not opened.',
  'mixed.zip': makeZip({
    ...Object.fromEntries(Array.from({ length: 103 }, (_, n) => [`notes/${100 + n}.txt`, `Note ${n}.`])),
    '.env': 'KEY=1',
    '照片.jpg': 'Not opened.',
    'blank.txt': '',
  }),
  'old-terms.txt': 'The terms of the ferry.\n\nA ticket costs 310 crowns.\n\nDogs travel free of charge.',
  'new-terms.txt': 'The terms of the ferry.\n\nA ticket costs 345 crowns.\n\nDogs travel free of charge.',
})

const itemsOf = (card) => card.locator('.squeeze-claims li').allInnerTexts()
const badgesOf = (card) => card.locator('.squeeze-notice .squeeze-tag').allTextContents()
const flat = (texts) => texts.map((text) => text.replace(/\s+/g, ' ').trim())

/**
 * What the card must do on both lines of DSH. Each scenario gets `open(language, colorScheme)`, which gives a chat with:
 * `call(tool, arguments, helper)`, which starts a call and gives its card; `stop()`; `opened()`, the files that the
 * host was asked to open; `takesLines`; and its `page`. A helper gives text, or an HTTP status to fail with.
 */
export const CARD_SCENARIOS = {
  async 'follows a call from its download to its last part, and polls only meanwhile'(open) {
    const chat = await open()
    const download = Promise.withResolvers()
    const site = await startSite({
      '/slow': (_request, response) => download.promise.then(() => response.end(proseLines(21_000).join('\n'))),
    })
    let polls = 0
    chat.page.on('request', (request) => request.url().endsWith('/progress') && polls++)
    const secondPart = Promise.withResolvers()
    let parts = 0
    const args = { url: `${site.origin}/slow`, model: 'small', split: true }
    const card = await chat.call('squeeze', args, (request) =>
      isForNotes(request) && ++parts === 2 ? secondPart.promise : 'A note.',
    )
    await shows(card, 'Downloading…')
    download.resolve()
    await shows(card, 'Part 2 of 3: small is reading…')
    await shows(card, /^\d+ s$/)
    secondPart.resolve('A note.')
    await shows(card, 'in 3 parts')
    const whenEnded = polls
    await sleep(QUIET_MS)
    expect([whenEnded > 0, polls]).toEqual([true, whenEnded])
  },

  async 'does without progress where the route is closed, and calls a stop a stop'(open) {
    const chat = await open()
    let polls = 0
    await chat.page.route('**/progress', (route) => ++polls && route.fulfill({ status: 403 }))
    const card = await chat.call('squeeze', { file: 'a.txt' }, never)
    await shows(card, /^(?:[4-9]|\d\d) s$/)
    await shows(card, 'Reading…')
    expect(polls).toBeLessThanOrEqual(4)
    await chat.stop()
    await shows(card, 'Stopped')
    expect(await card.textContent()).not.toMatch(/Failed|CANCELLED/)
  },

  async 'takes up its progress again after seconds without a connection'(open) {
    const chat = await open()
    const card = await chat.call('squeeze', { file: 'a.txt' }, never)
    await shows(card, 'quick is reading…')
    let lost = 0
    await chat.page.route('**/progress', (route) => (++lost <= 3 ? route.abort() : route.fallback()))
    await expect.poll(() => lost).toBe(3)
    await shows(card, /^Reading…$/)
    await shows(card, 'quick is reading…')
    await chat.stop()
  },

  async 'counts a part that failed'(open) {
    const chat = await open()
    const { origin } = await startSite({ '/long': (_request, response) => response.end(proseLines(21_000).join('\n')) })
    let parts = 0
    const card = await chat.call('squeeze', { url: `${origin}/long`, model: 'small', split: true }, (request) =>
      isForNotes(request) && ++parts === 2 ? 400 : 'A note.',
    )
    await shows(card, 'parts read: 2 of 3')
    expect(await badgesOf(card)).toEqual(['Partial read'])
  },

  async 'lists the files that were read and left out, folded and bounded'(open) {
    const chat = await open()
    const card = await chat.call('squeeze', { files: ['mixed.zip', 'scans'] })
    await shows(card, 'Files: 103 read, 5 left out')
    expect(await card.textContent()).not.toContain('100.txt')
    await press(card, 'Files: 103 read, 5 left out')
    const groups = await card.locator('.squeeze-files > div').all()
    const leftOut = await Promise.all(groups.map((group) => group.locator('dt, dd').allTextContents()))
    const read = leftOut.pop()
    expect([read.length, read[0], read[1], read.at(-1)]).toEqual([
      102,
      'Read: 103',
      'mixed.zip/notes/100.txt',
      'and 3 more',
    ])
    expect(leftOut.sort()).toEqual([
      ['Empty: 1', 'mixed.zip/blank.txt'],
      ['Likely to hold secrets: 1', 'mixed.zip/.env'],
      ['Pictures, which are read only when named: 3', 'mixed.zip/照片.jpg', 'scans/一月.png', 'scans/二月.png'],
    ])

    const scans = await chat.call('squeeze', { file: 'scans' })
    await shows(scans, 'Pictures, which are read only when named: 2')
    await press(scans, 'Files: 0 read, 2 left out')
    await shows(scans, '/二月.png')
    await press(scans, 'What the agent was told')
    await shows(scans, /A picture is read when you name it, such as \W?scans\/一月\.png.* \*\.png/)
  },

  async "gives each of a long answer's figures its sheet and row, though a query fetched them"(open) {
    const chat = await open()
    const replies = [
      '```sql\nSELECT Route, Fare FROM Fares\n```',
      ROUTES.map((route) => `- ${route.join(': ')}`).join('\n'),
    ]
    const card = await chat.call('squeeze', { file: 'routes.xlsx' }, () => replies.shift())
    await press(card, 'Show all 120')
    const places = await card.locator('.squeeze-place').allTextContents()
    expect(flat(places)).toEqual(ROUTES.map((_, n) => `sheet “Fares”, row ${n + 2}`))
  },

  async 'says in Chinese what a query, a comparison and followed links came to'(open) {
    const chat = await open('zh')
    const replies = ['```sql\nSELECT SUM(Fare) FROM Fares\n```', '合计 267,300。']
    const summed = await chat.call('squeeze', { file: 'routes.xlsx' }, () => replies.shift())
    await shows(summed.locator('.squeeze-place'), /^查询结果的第 \d 行$/)
    expect(await summed.textContent()).not.toContain('query result')

    const args = { files: ['old-terms.txt', 'new-terms.txt'], diff: true, find: 'ticket' }
    const compared = await chat.call('squeeze', args, () => 'A ticket now costs 345 crowns.')
    for (const text of [/^比较 · /, '忽略了要查找的文字', '修改 1 处', 'new-terms.txt']) await shows(compared, text)

    const links = ['/a', '/b', '/gone', 'https://other.test/'].map((to) => `<li><a href="${to}">About ${to}</a>`)
    const pages = { '/': `<!doctype html><ul>${links.join('')}</ul>`, '/a': pageSaying('A.'), '/b': pageSaying('B.') }
    const followed = await chat.call('squeeze', { url: (await startSite(pages)).origin, follow: 3 })
    for (const text of ['最多跟随 3 个链接', '已读取 2/3 个链接页面', '无法读取的链接页面：1 个', '1 个指向其他网站'])
      await shows(followed, text)
  },

  async 'keeps the lines of raw HTML, and the columns of a wide Chinese table on a phone'(open) {
    const chat = await open()
    const row = (cell) => `| ${Array(7).fill(cell).join(' | ')} |`
    const table = [row('营业收入'), row('-'), row('华北地区本季度的收入比去年同期有所增长')].join('\n')
    const html = '<ul>\n  <li>One</li>\n</ul>'
    const card = await chat.call(
      'squeeze',
      { file: 'a.txt' },
      () => `${table}\n\n${html}\n\n- First\n  second\n- a<br>b`,
    )
    await shows(card, 'second')
    await chat.page.setViewportSize({ width: 390, height: 800 })
    const body = card.locator('.squeeze-answer > div')
    expect(await body.locator('> p, li').allInnerTexts()).toEqual([html, 'First\nsecond', 'a\nb'])
    const linesOf = (cell) =>
      body
        .locator(cell)
        .first()
        .evaluate((element) => {
          const range = document.createRange()
          range.selectNodeContents(element)
          return range.getClientRects().length
        })
    // DSH's sidebar takes a moment to fold away.
    await expect.poll(async () => [await linesOf('th'), (await linesOf('td')) <= 3]).toEqual([1, true])
    await expect.poll(() => card.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0)
  },

  async 'shows a contradiction first, with the row that speaks against it, in both languages'(open) {
    const said = { en: 'For “North”, “2025”, the source has 1204.', zh: '来源中“North”, “2025”对应的是 1204。' }
    for (const [language, sentence] of Object.entries(said)) {
      const chat = await open(language)
      const card = await chat.call(
        'squeeze',
        { file: 'trips.csv' },
        () => 'North had 980 trips in 2025. Paint cost 91,827.',
      )
      await shows(card, sentence)
      const first = card.locator('.squeeze-contradictions, .squeeze-notice, .squeeze-answer').first()
      expect(await first.innerText()).toMatch(/980[\s\S]*North\W+1204\W+980/)
    }
  },

  async 'shows a query, and its result as a table'(open) {
    const chat = await open()
    const sql = 'SELECT Route, "2025" - "2024" AS gain FROM t'
    const card = await chat.call('squeeze', { file: 'trips.csv', sql }, never)
    await shows(card, sql)
    expect(await card.locator('table td').allTextContents()).toEqual(['North', '224', 'South', '33'])
  },

  async 'counts documents as they finish, and marks a doubted cell in their table'(open) {
    const chat = await open()
    const second = Promise.withResolvers()
    const args = { files: ['a.txt', 'report.pdf'], fields: ['amount'] }
    const card = await chat.call('squeeze', args, ({ text }) =>
      text.includes('harvest') ? 'amount: 4,120' : second.promise,
    )
    await shows(card, 'Reading: 1 of 2 documents done')
    second.resolve('amount: 91,827')
    await shows(card, 'rows: 2 of 2 documents')
    expect(await card.locator('td[data-doubt]').allTextContents()).toEqual(['91,827'])
  },

  async 'lists the evidence with doubts first, and opens its files'(open) {
    const chat = await open()
    const { origin } = await startSite({ '/page': pageSaying('The pier is 615 metres long.') })
    const answer =
      'The repair cost 48,750 crowns. The harvest weighed 4,120 kilos, pears 2,310 kilos, so 4,120 + 2,310 = 6,430 kilos. The North fare is 1,275. "The box holds 7,345 nails". The pier is 615 metres long. Paint cost 91,827 crowns.'
    const files = ['a.txt', 'report.pdf', 'fares.xlsx', 'box.zip']
    const card = await chat.call('squeeze', { files, url: `${origin}/page` }, () => answer)
    await shows(card, 'The source does not bear out 1 of 8')
    expect(await itemsOf(card)).toHaveLength(6)
    await press(card, 'Show all 8')
    expect(flat(await itemsOf(card))).toEqual([
      'Not found 91,827',
      'Found 48,750 report.pdf page 2 “The repair cost 48,750 crowns.”',
      'Found 4,120 a.txt line 2 “The harvest weighed 4,120 kilos.”',
      'Found 2,310 a.txt line 3 “Pears weighed 2,310 kilos.”',
      'Calculated 6,430 = 4,120 + 2,310',
      'Found 1,275 fares.xlsx sheet “Fares”, row 2 “North | 1275”, column “Fare”',
      'Found “The box holds 7,345 nails” box.zip/inner /b.txt line 1 of its text',
      `Found 615 metres ${origin} /page line 3 of its text “The pier is 615 metres long.”`,
    ])
    expect(await card.getByRole('link').getAttribute('href')).toBe(`${origin}/page`)
    for (const path of ['report.pdf', 'a.txt', 'box.zip']) await card.getByTitle(`Open ${path}`).first().click()
    await expect
      .poll(chat.opened)
      .toEqual([['report.pdf'], chat.takesLines ? ['a.txt', { line: 2 }] : ['a.txt'], ['box.zip']])
  },

  async 'shows Markdown that can load and run nothing, and expands a long answer'(open) {
    const chat = await open()
    const site = await startSite({})
    const answer = [
      `**结论：**很好 <img src="${site.origin}/html"> ![a chart](${site.origin}/picture) [run](javascript:alert(1)) [in](/api/x)`,
      '| Kind | Colour |\n|-|-|\n| Apple | ~red or ~green |',
      '- A point\n'.repeat(30),
      'The last words.',
    ].join('\n\n')
    const card = await chat.call('squeeze', { file: 'a.txt', prompt: 'What <i>colour</i>?' }, () => answer)
    for (const text of ['What <i>colour</i>?', '<img src=', '~red or ~green']) await shows(card, text)
    const body = card.locator('.squeeze-answer > div')
    expect(await body.locator('strong, th').allTextContents()).toEqual(['结论：', 'Kind', 'Colour'])
    expect(await body.getByRole('link').allTextContents()).toEqual(['a chart'])
    const hiddenHeight = () => body.evaluate((element) => element.scrollHeight - element.clientHeight)
    expect(await hiddenHeight()).toBeGreaterThan(100)
    await press(card, 'Show all')
    expect(await hiddenHeight()).toBe(0)
    expect(site.requests).toEqual([])

    const nested = await chat.call('squeeze', { file: 'a.txt' }, () => `${proseLines(50)[0]}\n${'> - '.repeat(40)}Deep`)
    await shows(nested, '> - > - Deep')
  },

  async 'draws an answer without dropping or changing any of it'(open) {
    const chat = await open()
    const asWritten = [
      String.raw`C:\me\_data\.env and \\server`,
      '2*3*4 in __init__.py',
      'handlers[i](event)',
      'A note[^1] on [2]',
      '[^9]: unused',
      '[2]: report.pdf',
    ]
    const table = '| A | B |\n|-|-|\n| x<br>y | \\$2 | surplus |'
    const answer = [...asWritten, table, '3. Third\n7. Seventh', '- [x] **done**', 'Then', '- البند'].join('\n\n')
    const card = await chat.call('squeeze', { file: 'a.txt' }, () => answer)
    await shows(card, 'surplus')
    const body = card.locator('.squeeze-answer > div')
    expect(await body.locator('> p').allTextContents()).toEqual([...asWritten, 'Then'])
    expect(flat(await body.locator('td, strong').allInnerTexts())).toEqual(['x y', '$2', 'surplus', 'done'])
    expect(await body.locator('li[value="7"], ul > li').allTextContents()).toEqual(['Seventh', '[x] done', 'البند'])
    expect(await body.locator('ul:dir(rtl)').count()).toBe(1)

    const figures = await chat.call('squeeze', { file: 'a.txt' }, () => '- 4120\n'.repeat(20))
    await expect.poll(() => figures.locator('.squeeze-answer li').count()).toBe(20)
  },

  async 'keeps back no doubt that the agent was told'(open) {
    const chat = await open()
    const missed = await chat.call('squeeze', { file: 'long.txt', model: 'small', search: ['zzqq'], effort: 'high' })
    await shows(missed, 'Nothing matched the search.')
    await press(missed, 'What the agent was told')
    await shows(missed, 'Note: ignored effort')
    await shows(await chat.call('squeeze', { file: 'old.txt', find: 'thé' }), /the encoding, \S+ is a guess/)
  },

  async 'shows both the site and the last name of a long address on a narrow screen'(open) {
    const chat = await open()
    await chat.page.setViewportSize({ width: 420, height: 800 })
    const { origin } = await startSite({})
    const card = await chat.call('squeeze', { url: `${origin}/${DEEP_FILE}?from=${'x'.repeat(200)}` })
    await shows(card, 'HTTP 404')
    const [site, name] = await card.locator('.squeeze-source > span').all()
    expect((await site.boundingBox()).width).toBeGreaterThan(100)
    expect(await name.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0)
    const [whole, { x, width }] = await Promise.all([card.boundingBox(), site.boundingBox()])
    expect(x + width).toBeLessThan(whole.x + whole.width)
  },

  async 'says how much was read, what was asked for, and which file'(open) {
    const chat = await open()
    const partial = await chat.call('squeeze', { file: 'long.txt', model: 'small', search: '["harbour", "fare"]' })
    await shows(partial, /[\d.]+% of the material was read/)
    await shows(partial, /· 1?\d,\d{3} of 20\d,\d{3} characters read/)
    await shows(partial, 'Search “harbour”, “fare”')
    expect(await badgesOf(partial)).toEqual(['Partial read'])

    const narrowed = await chat.call('squeeze', { file: 'report.pdf', pages: 2, lines: '1-2', find: 'repair' })
    await shows(narrowed, 'Pages 2 · Lines 1-2 · Find “repair”')
    await shows(narrowed, 'matching lines: 1')

    const { origin } = await startSite({ '/short': '<!doctype html><p>Closed today.' })
    await shows(await chat.call('squeeze', { url: `${origin}/short` }), /^source of \d+ characters/)

    const deep = await chat.call('squeeze', { file: DEEP_FILE })
    await shows(deep, '15 characters read')
    const [whole, name] = await Promise.all([deep, deep.getByText('/notes.txt')].map((each) => each.boundingBox()))
    expect(name.width).toBeGreaterThan(40)
    expect(name.x + name.width).toBeLessThan(whole.x + whole.width)
  },

  async 'gives each caveat a badge that can be read in both themes'(open) {
    for (const colorScheme of ['light', 'dark']) {
      const chat = await open('en', colorScheme)
      const args = { files: ['scan.png', 'long.txt', 'none.txt'], model: 'small', search: ['ferry'] }
      const card = await chat.call('squeeze', args, () => 'It "thanks you for your payment" of 91,827,364 crowns.')
      await shows(card, 'none.txt: There is no such file.')
      expect(await badgesOf(card)).toEqual(['Unverified', 'Partial read', 'Left out', 'OCR'])
      expect((await contrastsIn(card))[0].isOnDark).toBe(colorScheme === 'dark')
      expect(await faintTextIn(card)).toEqual([])
    }
  },

  async "speaks Chinese to the person, and keeps the agent's wording aside"(open) {
    const chat = await open('zh')
    const failed = await chat.call('squeeze', { file: 'a.txt' }, () => 401)
    await shows(failed, 'quick：其提供方拒绝了登录')
    expect(await failed.textContent()).not.toMatch(/Ask the user|MODEL|[{}]/)
    await press(failed, '智能体收到的原文（英文）')
    await shows(failed, /MODEL UNAVAILABLE.*Ask the user/)

    await shows(await chat.call('squeeze_read', { file: 'none.txt' }), 'none.txt：文件不存在。')
    const args = { files: ['report.pdf', 'none.txt'], prompt: '多少钱？' }
    const card = await chat.call('squeeze', args, () => '维修费 48,750，油漆 91,827。')
    await shows(card, '第 2 页')
    expect(await badgesOf(card)).toEqual(['未核实', '已略过'])
    const ours = (await card.textContent()).replace(
      /squeeze|report\.pdf|none\.txt|The repair.*crowns|quick \(.*\)/g,
      '',
    )
    expect(ours).not.toMatch(/[a-z]/i)
  },

  async 'shows the lines of an exact read, without its instructions'(open) {
    const chat = await open()
    const card = await chat.call('squeeze_read', { file: 'report.pdf', find: 'repair' })
    await shows(card, /\d: The repair cost 48,750 crowns\./)
    await shows(card, /pages: 2 · lines: \d · matching lines: 1$/)
    const long = await chat.call('squeeze_read', { file: 'long.txt' })
    await shows(long, 'there is more than is shown here')
    expect(await long.textContent()).not.toMatch(/Continue with|[{}]/)
    const scan = await chat.call('squeeze_read', { file: 'scan.png' })
    await shows(scan, 'OCR read page 1')
    await shows(await chat.call('squeeze_read', { file: 'report.pdf', pages: 2 }), 'lines on the pages asked for: 2')
    const outline = await chat.call('squeeze_read', { file: 'a.txt', outline: true })
    for (const text of [/^Outline$/, 'It has no headings']) await shows(outline, text)
  },
}
