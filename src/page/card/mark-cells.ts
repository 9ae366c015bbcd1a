import type { SavedClaim } from '../../tools/report.ts'

interface Node {
  children?: Node[]
  data?: object
}

/** A remark plugin for an answer that is a table of fields. It marks the cells that hold these claims. */
export const markCells =
  (claims: SavedClaim[]) =>
  (tree: Node): void => {
    for (const { cell, verdict } of claims) {
      const node = cell && tree.children?.[0]?.children?.[cell.row]?.children?.[cell.column]
      if (node) node.data = { hProperties: { 'data-doubt': verdict } }
    }
  }
