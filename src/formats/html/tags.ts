import { wordSet } from '../../common/text.ts'

export const HEADINGS = wordSet('h1 h2 h3 h4 h5 h6')
export const LISTS = wordSet('ul ol menu dir')
export const PREFORMATTED = wordSet('pre xmp listing plaintext')
/** Their content is never shown as text. */
export const UNSHOWN = wordSet('script style title iframe noembed datalist rp annotation annotation-xml desc defs')
/** Set off by an empty line. */
export const PARAGRAPHS = wordSet('p blockquote figure dl hr article section')

/** Elements that a browser puts on lines of their own. */
export const BLOCKS = wordSet(`
  address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption figure
  footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu nav ol p plaintext pre search section
  summary table tbody td tfoot th thead tr ul xmp`)
