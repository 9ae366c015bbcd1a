import { type Element, isTag, isText } from 'domhandler'
import { wordSet } from '../../common/text.ts'
import { classesOf, elementsIn, textOf } from './tree.ts'

/** These hold one formula several times over: drawn, spoken and as source. */
const WRAPPER_CLASS = /(?:^|\s)(?:katex|mwe-math-element|MathJax(?:_[A-Za-z_]{1,20})?|MJXc-display)(?:\s|$)/
const UNSEEN = wordSet('annotation annotation-xml mphantom defs none mprescripts')
const INVISIBLE_OPERATORS = /[\u2061-\u2063\u200b]/g
/** MathJax puts a preview and a drawing before the script that holds the source. */
const MAX_NODES_BEFORE_SCRIPT = 4

/** A formula's text. Empty for a second copy of one, and undefined for an element that is no formula. */
export function formulaOf(element: Element): string | undefined {
  const { name, attribs } = element
  if (name === 'script') return isFormulaScript(element) ? scriptSource(element) : undefined
  const source = attribs['data-formula'] ?? attribs['data-tex'] ?? attribs['data-latex']
  // In an exported sheet, the same attribute holds the formula behind a value.
  if (source && !source.startsWith('=') && name !== 'td' && name !== 'th' && !isField(element)) return source
  if (isMath(element)) return mathText(element)
  if (name !== 'mjx-container' && !WRAPPER_CLASS.test(attribs.class ?? '')) return undefined
  if (precedesScript(element)) return ''
  const inside = elementsIn(element)
  const math = inside.find(isMath)
  if (math) return mathText(math)
  return inside.find((each) => each.attribs.alt)?.attribs.alt ?? (linear(element) || attribs['aria-label'])
}

const isField = ({ name }: Element): boolean => name === 'input' || name === 'output' || name === 'form'
const isMath = ({ name }: Element): boolean => name === 'math' || name.endsWith(':math')
const isFormulaScript = ({ name, attribs }: Element): boolean =>
  name === 'script' && /^math\/(?:tex|asciimath)/i.test(attribs.type ?? '')

function scriptSource(script: Element): string {
  const source = textOf(script).replace(/% ?<!\[CDATA\[|% ?\]\]>/g, '')
  return script.attribs.type?.includes('display') ? ` ${source} ` : source
}

function precedesScript(element: Element): boolean {
  let node = element.next
  for (let step = 0; node && step < MAX_NODES_BEFORE_SCRIPT; step++, node = node.next) {
    if (isTag(node) && isFormulaScript(node)) return true
    if (isTag(node) ? !/MathJax|MJX/.test(node.attribs.class ?? '') : isText(node) && node.data.trim()) return false
  }
  return false
}

function mathText(math: Element): string {
  const tex = elementsIn(math).find(
    (each) => kindOf(each) === 'annotation' && /tex$/i.test(each.attribs.encoding ?? 'tex'),
  )
  const text = (tex && textOf(tex).trim()) || math.attribs.alttext || linear(math)
  return math.attribs.display === 'block' ? ` ${text} ` : text
}

/** MathJax's drawings keep MathML's names. */
const kindOf = ({ name, attribs }: Element): string =>
  attribs['data-mml-node'] ?? name.replace(/^(?:mjx-|[a-z]{1,8}:)/, '')

const grouped = (text = ''): string => (/^(?:[-−]?[\d.]+|.)$/u.test(text) ? text : `(${text})`)
const scripts = (sub?: string, sup?: string): string =>
  `${sub ? `_${grouped(sub)}` : ''}${sup ? `^${grouped(sup)}` : ''} `
const fraction = (above?: string, below?: string): string => ` (${grouped(above)}/${grouped(below)}) `

/** A formula on one line. The parser's limit on depth bounds the recursion. */
function linear(element: Element): string {
  return spelledOut(element).replace(INVISIBLE_OPERATORS, '').trim()
}

function spelledOut(element: Element): string {
  const { name, attribs } = element
  const kind = kindOf(element)
  if (UNSEEN.has(kind)) return ''
  const glyph = attribs['data-c'] ?? /mjx-c([0-9A-F]{2,5})\b/.exec(attribs.class ?? '')?.[1]
  if (glyph && /^[0-9A-F]{1,5}$/i.test(glyph)) return String.fromCodePoint(Number.parseInt(glyph, 16)).normalize('NFKC')
  const classes = classesOf(element)
  if (classes.includes('msupsub') || classes.includes('mfrac')) return katexStack(element)
  const isDrawn = name.startsWith('mjx-') || name === 'g'
  const parts = (): string[] => operandsOf(element).map(linear)
  switch (kind) {
    case 'msup':
    case 'mover': {
      const [base = '', sup] = parts()
      return name === 'mjx-mover' ? sup + scripts('', base) : base + scripts('', sup)
    }
    case 'msub':
    case 'munder': {
      const [base = '', sub] = parts()
      return base + scripts(sub)
    }
    case 'msubsup':
    case 'munderover': {
      const [base = '', first, second] = parts()
      return base + (isDrawn && kind === 'msubsup' ? scripts(second, first) : scripts(first, second))
    }
    case 'mmultiscripts': {
      const [base = '', ...rest] = parts()
      const split = operandsOf(element).findIndex((each) => kindOf(each) === 'mprescripts')
      const pairs = (list: string[]): string =>
        list.map((sub, at) => (at % 2 ? '' : scripts(sub, list[at + 1]))).join('')
      return split < 1 ? base + pairs(rest) : pairs(rest.slice(split)) + base + pairs(rest.slice(0, split - 1))
    }
    case 'mfrac':
    case 'frac': {
      const [above = '', below] = parts()
      if (below === undefined) return above
      return Number.parseFloat(attribs.linethickness ?? '') === 0 ? `${above}; ${below}` : fraction(above, below)
    }
    case 'msqrt':
      return `√(${parts()
        .join('')
        .replace(isDrawn ? '√' : '', '')})`
    case 'mroot': {
      const [base, index] = parts()
      return isDrawn ? `root(${base}, ${index})` : `${grouped(base)}^(1/${grouped(index)})`
    }
    case 'mfenced':
      return `${attribs.open ?? '('}${parts().join(`${attribs.separators?.[0] ?? ','} `)}${attribs.close ?? ')'}`
    case 'mtable':
      return `[${parts().join('; ')}]`
    case 'mtr':
      return `${parts().join(', ')} `
    case 'mspace':
      return ' '
    default:
      return element.children.map((node) => (isTag(node) ? spelledOut(node) : isText(node) ? node.data : '')).join('')
  }
}

const operandsOf = (element: Element): Element[] =>
  element.children
    .filter(isTag)
    .flatMap((child) => (child.name === 'mjx-script' ? child.children.filter(isTag) : [child]))
    .filter(({ name }) => name !== 'mjx-spacer' && name !== 'rect')

/** KaTeX without its MathML draws scripts and fractions as a stack, from the bottom up. */
function katexStack(element: Element): string {
  const table = element.children.find(isTag)
  const list = table?.children.find(isTag)?.children.find(isTag)
  const [low, high] = list?.children.filter(isTag).map(linear).filter(Boolean) ?? []
  if (!table || low === undefined) return textOf(element)
  if (classesOf(element).includes('mfrac')) return fraction(high, low)
  return classesOf(table).includes('vlist-t2') ? scripts(low, high) : scripts('', low)
}
