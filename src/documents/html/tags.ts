import { wordSet } from './tree.ts'

export const HEADINGS = wordSet('h1 h2 h3 h4 h5 h6')
export const CELLS = wordSet('td th')
export const ROW_GROUPS = wordSet('thead tbody tfoot')
export const LISTS = wordSet('ul ol menu dir')
export const PREFORMATTED = wordSet('pre xmp listing plaintext')
export const VOID = wordSet(
  'area base basefont br col embed frame hr img input keygen link meta param source track wbr',
)

/** Elements that a browser puts on lines of their own. */
export const BLOCKS = wordSet(`
  address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption figure
  footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu nav ol p plaintext pre search section
  summary table tbody td tfoot th thead tr ul xmp`)
