import { type Block, note } from '../../documents/blocks.ts'

type Verbatim = Extract<Block, { kind: 'verbatim' }>

/** A stretch of a text that is joined to the one before it with nothing between them. */
export const verbatim = (text: string, more?: Pick<Verbatim, 'opens' | 'table'>): Block => ({
  kind: 'verbatim',
  text,
  isTight: true,
  ...more,
})

export const heading = (title: string, level = 1): Pick<Verbatim, 'opens'> => ({
  opens: { unit: 'heading', title, level },
})

/** A note of ours on the next line. */
export const noteLine = (label: string): Block => ({ kind: 'text', content: note(label), isTight: true })

/** The blocks, set off from what precedes them by an empty line or not. */
export function spaced(blocks: Block[], isTight: boolean): Block[] {
  const first = blocks.findIndex((block) => block.kind !== 'link' && (block.kind !== 'verbatim' || block.text !== ''))
  return blocks.map((block, index) => (index === first ? { ...block, isTight } : block))
}
