import { expect, test } from 'vitest'
import { textOf } from '../support/convert.ts'

const render = async (html, links = false) =>
  (await textOf(html, 'page.html', { links, baseUrl: 'https://example.com/a/' })).trimEnd()
/** With less text than this, a page is taken for a holder of its frames. */
const LONG = 'a'.repeat(200)
const POWER = '<msup><mn>10</mn><mn>3</mn></msup>'
const glyph = (code) => `<g data-mml-node=mn><use data-c="${code}"></use></g>`

test.each([
  ['a power', `<math>${POWER}<mn>5</mn></math>`, '10^3 5'],
  [
    'a mixed number',
    '<math><mn>2</mn><mfrac><mn>1</mn><mrow><mi>a</mi><mo>+</mo><mn>4</mn></mrow></mfrac></math>',
    '2 (1/(a+4))',
  ],
  ['a root', '<m:math><m:msqrt><m:mn>2</m:mn></m:msqrt></m:math>', '√(2)'],
  [
    'a matrix',
    '<math><mtable><mtr><mtd>1</mtd><mtd>2</mtd></mtr><mtr><mtd>3</mtd><mtd>4</mtd></mtr></mtable></math>',
    '[1, 2; 3, 4]',
  ],
  ['KaTeX', `<span class=katex><math>${POWER}</math><span class=katex-html>103</span></span>`, '10^3'],
  [
    'KaTeX as HTML alone',
    '<span class=katex>10<span class=msupsub><span class=vlist-t><span><span><span>3</span></span></span></span></span></span>',
    '10^3',
  ],
  [
    'MathJax 2',
    '<span class=MathJax_Preview>x2</span><span class=MathJax>x2</span><script type="math/tex">x^2</script>',
    'x^2',
  ],
  ['MathJax 3', `<mjx-container><svg><g data-mml-node=msup>${glyph(32)}${glyph(38)}</g></svg></mjx-container>`, '2^8'],
  [
    'a wiki’s formula',
    '<span class=mwe-math-element><span hidden><math alttext="a^2"></math></span><img alt="a^2"></span>',
    'a^2',
  ],
  ['a formula as data', '<img alt=formula data-formula="a = 2">', 'a = 2'],
  ['a sheet’s value', '<span data-formula="=A1*2">14</span>', '14'],
  ['struck by class', '<span class="a line-through">9</span> <span class="hover:line-through">7</span>', '~~9~~ 7'],
  ['struck blocks', '<div style="TEXT-DECORATION: line-through"><p>$<b>9</b><p>8</div>7', '~~$9~~\n\n~~8~~\n\n7'],
  [
    'a struck row',
    '<table><tr style="text-decoration-line:line-through"><td>a<td>9</table>',
    '| ~~a~~ | ~~9~~ |\n|---|---|',
  ],
  [
    'the page’s rules',
    '<style>.p .n{text-decoration:none} .p i{text-decoration:line-through} b:hover{text-decoration:line-through} @media print{b{text-decoration:line-through}}</style><p class=p><i>9</i> <i class=n>7</i> <b>6</b></p><i>5</i>',
    '~~9~~ 7 6\n\n5',
  ],
  ['raised by a rule', '<style><!-- .c1{vertical-align:super} --></style>10<span class=c1>4</span>', '10^4'],
  ['raised by position', '10<span style="position:relative;top:-.5em;font-size:75%">4</span>', '10^4'],
  ['lowered', 'CO<span style="vertical-align:sub">2</span> <span style="vertical-align:top">5</span>', 'CO₂ 5'],
  [
    'icons',
    '<table><tr><td><i class="fa fa-2x fa-check"></i><td><img src=/i/cross.png><td class=not-included><td><i class="bi bi-lock"></i><td><i title=Soon></i><td class=no-wrap></table>',
    '| ✓ | ✗ | ✗ | [icon: lock] | Soon | |\n|---|---|---|---|---|---|',
  ],
  ['letters', '<ol type=A start=26><li>x<li>y</ol>', 'Z. x\nAA. y'],
  ['numerals', '<ol style="list-style-type:lower-roman" start=4><li>x</ol>', 'iv. x'],
  ['a countdown', '<ol reversed><li>x<li>y<li value=0>z</ol>', '3. x\n2. y\n0. z'],
  ['a choice', '<select><option>S<option selected>M</select>', '[chosen: M] [not chosen: S]'],
  ['no choice', '<select><option>S<option>M</select>', '[options: S; M]'],
  [
    'tabs by name',
    '<a role=tab href=#b>B</a><a role=tab href=#a>A</a><div id=a>1</div><div id=b>2</div>',
    '[tab: A]\n1\n\n[tab: B]\n2',
  ],
  [
    'tabs by order',
    '<div class=tabbed-labels><label>A</label><label>B</label></div><div class=tabbed-block>1</div><div class=tabbed-block>2</div>',
    '[tab: A]\n1\n\n[tab: B]\n2',
  ],
  [
    'tabs that do not match',
    '<button role=tab>A</button><button role=tab>B</button><div role=tabpanel>2</div>',
    'A B\n2',
  ],
  [
    'the one panel served',
    '<button role=tab aria-controls=p>A</button><button role=tab aria-controls=p aria-selected=true>B</button><div role=tabpanel id=p>2</div>',
    'A\n\n[tab: B]\n2',
  ],
  ['a panel of code', '<b role=tab>Go</b><pre role=tabpanel>x</pre>', '[tab: Go]\n```\nx\n```'],
  ['a frame', `${LONG}<iframe srcdoc="<p>b</p>"></iframe><iframe src=x></iframe>c`, `${LONG}\nb\nc`],
  [
    'lines of code',
    '<pre><span class=line>a</span><span class=line> b</span>\n<span class=line>c</span></pre>',
    '```\na\n b\nc\n```',
  ],
  ['kept white space', '<div style="white-space:pre">a = 1\n  <b>2</b> * a</div>x\ny', 'a = 1\n  2 * a\nx y'],
])('writes %s', async (_name, html, text) => {
  expect(await render(html)).toBe(text)
})

test('gives a frame’s address with links', async () => {
  expect(await render('<iframe title=Fares src=f.html></iframe>', true)).toBe(
    '[frame: Fares](https://example.com/a/f.html)',
  )
})
