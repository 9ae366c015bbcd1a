/** The text of DrawingML, the markup that Word, Excel and PowerPoint share for shapes, charts and diagrams. */
import type { Inline, Run } from '../../documents/blocks.ts'
import { joined } from './inlines.ts'
import { mathText } from './math.ts'
import { child, descendants, type Relationship, relationshipId, type XmlElement } from './open-xml.ts'

/** A run for each stretch of text, field, formula and line break. */
export const paragraphRuns = (paragraph: XmlElement, relationships?: Map<string, Relationship>): Run[] =>
  paragraph.children.map((element) => {
    const { baseline = '0', strike = 'noStrike' } = child(element, 'rPr')?.attributes ?? {}
    const lift = Number.parseFloat(baseline)
    const click = child(element, 'rPr', 'hlinkClick')
    const link = click && relationships?.get(relationshipId(click))
    const [formula] = descendants(element, 'oMath')
    if (formula) return { text: `$${mathText(formula)}$` }
    return {
      text: element.name === 'br' ? '\n' : (child(element, 't')?.text ?? ''),
      script: lift > 0 ? 'raised' : lift < 0 ? 'lowered' : undefined,
      isStruck: strike !== 'noStrike',
      href: link?.isExternal ? link.target : undefined,
    }
  })

/** Every paragraph below an element, one a line. The list is empty where there is no text. */
export const drawingText = (element: XmlElement | undefined, relationships?: Map<string, Relationship>): Inline[] =>
  joined(
    descendants(element, 'p').map((paragraph) => paragraphRuns(paragraph, relationships)),
    '\n',
  )
