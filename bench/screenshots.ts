import { readFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { launchBrowser } from '../scripts/dsh/browser.ts'
import { startRecogniser } from '../src/formats/ocr/recognise.ts'
import { textIn } from '../src/formats/pdf/layout.ts'
import { assets } from '../test/support/assets.ts'
import { note, reportShare } from './report.ts'
import { heldIn, MEASURES } from './scans.ts'

const CHINESE_FONT = '@fontsource/noto-sans-sc/files/noto-sans-sc-chinese-simplified-400-normal.woff2'
const THEMES = {
  light: '--ground:#fff;--ink:#1f2328;--dim:#656d76;--line:#d0d7de;--panel:#f6f8fa;--key:#cf222e;--text:#0a3069',
  dark: '--ground:#0d1117;--ink:#e6edf3;--dim:#8b949e;--line:#3d444d;--panel:#161b22;--key:#ff7b72;--text:#a5d6ff',
  clear: '--ground:transparent;--ink:#fff;--dim:#ccc',
}
const STYLE = `body{margin:0;padding:14px;width:470px;background:var(--ground);color:var(--ink);font:14px/1.5 sans-serif}
  [lang=zh]{font-family:Chinese} p,h1,pre{margin:0 0 6px} small,i{color:var(--dim);font:inherit} b{color:var(--key);font:inherit}
  q{color:var(--text);quotes:none} pre{font:13px/1.5 monospace;background:var(--panel);padding:8px}
  table{border-collapse:collapse;width:100%} td,th{border:1px solid var(--line);padding:5px 10px;text-align:left}
  tr:nth-child(odd){background:var(--panel)} .band th{background:#1f4e79;color:#fff}`

const table = (rows, attributes = '') =>
  `<table ${attributes}>${rows.map((row, at) => `<tr>${row.replace(/^|\|/g, at ? '<td>' : '<th>')}`).join('')}</table>`
const band = (colour, text) => `<p style="background:${colour};color:#fff;padding:8px 12px">${text}</p>`
const button = (colour, text) =>
  `<span style="display:inline-block;background:${colour};color:#fff;padding:6px 14px;border-radius:6px">${text}</span> `
const chinese = (html) => `<div lang=zh>${html}</div>`

/** Theme, device scale and content. No threshold is tuned on every third one, and those are reported apart. */
// biome-ignore format: one screenshot to a line
const SCREENS = [
  ['light', 1, '<h1>Release notes</h1><p>Version 4.12 starts faster and uses 38.5 percent less memory.<p><small>Published after 214 changes from nineteen people</small>'],
  ['dark', 1, '<pre><b>function</b> retry(request, limit = 250) {\n  <i>// wait before each further attempt</i>\n  <b>return</b> schedule(<q>"backoff"</q>, 1500)\n}</pre>'],
  ['dark', 2, table(['Region|Orders|Revenue', 'North|1,482|73,905.20', 'South|967|41,118.75', 'Islands|305|12,640.00'])],
  ['light', 2, `${band('#c62828', 'Upload failed after 120 seconds')}<p>Your draft from 14.05 remains saved.</p>${button('#1a73e8', 'Retry upload')}${button('#5f6368', 'Cancel')}`],
  ['light', 1, table(['Product|Stock|Price', 'Walnut shelf|412|89.90', 'Copper lamp|1,075|134.50', 'Linen curtain|268|45.25'], 'class=band')],
  ['light', 1, '<pre><b>import</b> logging\n<b>class</b> Worker(Thread):\n    timeout = 3600  <i># seconds until restart</i>\n    queue = <q>"billing"</q></pre>'],
  ['light', 2, chinese('<h1>季度经营报告</h1><p>本季度营业收入为 3,482.6 万元，同比增长 12.4%。<p>研发费用继续增加，主要用于新产品的设计与测试。')],
  ['dark', 3, '<p>Deployment finished with three warnings<p><small>Duration 184 seconds, image size 612.8 megabytes</small>'],
  ['dark', 2, chinese('<p>系统将于今晚进行维护，预计持续 120 分钟。<p>维护期间无法登录，请提前保存正在编辑的文件。')],
  ['light', 3, '<p style="font-size:40px">Balance owed 7,315.08<br>before Thursday</p>'],
  ['dark', 1, table(['Service|Requests|Latency', 'gateway|48,210|12.7', 'search|9,356|148.2', 'checkout|2,794|86.4'])],
  ['dark', 1, `${band('#238636', 'Checks passed for build 5821')}<p>Coverage rose from 81.4 to 83.9 percent.</p>${button('#8957e5', 'Merge branch')}`],
  ['clear', 2, '<h1>Annual meeting</h1><p>Doors open at 18.30 for 450 invited guests'],
  ['dark', 2, '<pre>$ make install\n<b>error</b>: linker returned status 127\n<i>compiled 342 modules in 19.6 seconds</i></pre>'],
  ['light', 3, table(['Month|Rainfall|Sunshine', 'March|61.3|118', 'April|44.8|172', 'August|27.5|246'], 'class=band')],
  ['light', 1, chinese(table(['项目|本期金额|上期金额', '营业收入|8,214.50|7,630.18', '销售费用|1,096.32|984.77', '利润总额|2,457.09|2,118.64']))],
  ['light', 2, chinese('<p style="font-size:44px">重要通知<br>年度目标已经完成</p>')],
  ['light', 1, '<div style="font:16px/1.5 serif">The committee approved a budget of 284,000 for the northern bridge. Work should begin during spring and last about 540 days.</div>'],
  ['light', 1, `<div style="display:flex;gap:14px"><div style="background:#24292f;color:#eee;padding:12px">Overview<br>Members<br>Billing</div><div>Current plan: Business<br>Seats used: 148 of 200<br><small>Next invoice 2,960.00</small></div></div>`],
  ['dark', 3, chinese(`${band('#b35900', '订单支付失败，请更换银行卡')}<p>商品合计 1,299.00 元，运费 15.00 元。`)],
  ['dark', 3, '<pre><b>SELECT</b> customer, total <b>FROM</b> invoices\n<b>WHERE</b> total > 9500 <i>-- large accounts only</i>\n<b>LIMIT</b> 100</pre>'],
]

/** Each screen as a PNG, with the text that it shows. */
export async function screenshots(screens = SCREENS) {
  const font = await readFile(createRequire(import.meta.url).resolve(CHINESE_FONT), 'base64')
  const browser = await launchBrowser()
  const shots = []
  try {
    for (const deviceScaleFactor of new Set(screens.map(([, scale]) => scale))) {
      const page = await browser.newPage({ deviceScaleFactor, viewport: { width: 500, height: 300 } })
      await page.addStyleTag({
        content: `@font-face{font-family:Chinese;src:url(data:font/woff2;base64,${font})}${STYLE}`,
      })
      await page.evaluate(() => document.fonts.load('14px Chinese'))
      const body = page.locator('body')
      for (const [index, [theme, scale, html]] of screens.entries()) {
        if (scale !== deviceScaleFactor) continue
        await body.evaluate((element, parts) => Object.assign(element, parts), {
          style: THEMES[theme],
          innerHTML: html,
        })
        shots[index] = { bytes: await body.screenshot({ omitBackground: true }), wanted: await body.innerText() }
      }
    }
  } finally {
    await browser.close()
  }
  return shots
}

export async function run({ options: { verbose } }) {
  const recognise = await startRecogniser(assets)
  const pages = []
  for (const { bytes, wanted } of await screenshots()) {
    const { blocks, gap } = await recognise({ kind: 'picture', bytes, number: 1 })
    pages.push({ wanted, read: textIn(blocks) })
    if (verbose) note(`screenshot ${pages.length}`, gap ?? JSON.stringify(textIn(blocks)))
  }
  const groups = { 'tuned on': pages.filter((_, at) => at % 3 < 2), 'held out': pages.filter((_, at) => at % 3 === 2) }
  for (const [group, members] of Object.entries(groups)) {
    for (const { name, pattern, target } of MEASURES) {
      const held = heldIn(members, pattern)
      reportShare(`${name}, ${group}`, held.filter(Boolean).length, held.length, target)
    }
  }
}
