import { type Run, writeRuns } from './blocks.ts'
import { child, descendants, type XmlElement } from './open-xml.ts'

/** Of a run, field or line break in a DrawingML paragraph. */
export function drawingRun(element: XmlElement): Run {
  const { baseline = '0', strike = 'noStrike' } = child(element, 'rPr')?.attributes ?? {}
  return {
    text: element.name === 'br' ? '\n' : (child(element, 't')?.text ?? ''),
    isRaised: Number.parseFloat(baseline) > 0,
    isStruck: strike !== 'noStrike',
  }
}

/** Every paragraph below an element, one a line. */
export const drawingText = (element: XmlElement | undefined): string =>
  descendants(element, 'p')
    .map(({ children }) => writeRuns(children.map(drawingRun)))
    .join('\n')
    .trim()
