import { child, childrenNamed, type XmlElement } from './open-xml.ts'

/** An Office formula in the manner of TeX, so that no power, index or fraction runs into its neighbour. */
export function mathText(element: XmlElement | undefined): string {
  if (!element) return ''
  const part = (name: string): string => mathText(child(element, name))
  const script = (sign: string, name: string): string => {
    const text = part(name)
    return text && `${sign}{${text}}`
  }
  const setting = (name: string): string | undefined => child(element, `${element.name}Pr`, name)?.attributes.val
  const joined = (name: string, between: string): string => childrenNamed(element, name).map(mathText).join(between)
  switch (element.name) {
    case 't':
      return element.text
    case 'f':
      return `\\frac{${part('num')}}{${part('den')}}`
    case 'rad':
      return `\\sqrt[${part('deg') || 2}]{${part('e')}}`
    case 'sSub':
    case 'sSup':
    case 'sSubSup':
      return part('e') + script('_', 'sub') + script('^', 'sup')
    case 'sPre':
      return `{}${script('_', 'sub')}${script('^', 'sup')}${part('e')}`
    case 'limLow':
    case 'limUpp':
      return part('e') + script(element.name === 'limLow' ? '_' : '^', 'lim')
    case 'nary':
      return `${setting('chr') ?? '∫'}${script('_', 'sub')}${script('^', 'sup')} ${part('e')}`
    case 'd':
      return (setting('begChr') ?? '(') + joined('e', setting('sepChr') ?? '|') + (setting('endChr') ?? ')')
    case 'func':
      return `${part('fName')} ${part('e')}`
    case 'acc':
      return part('e') + (setting('chr') ?? '\u0302')
    case 'bar':
      return `\\overline{${part('e')}}`
    case 'm':
      return joined('mr', ' \\\\ ')
    case 'mr':
      return joined('e', ' & ')
    case 'eqArr':
      return joined('e', ' \\\\ ')
    default:
      return element.children.map(mathText).join('')
  }
}
