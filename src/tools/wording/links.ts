import { countOf, formatCount } from '../../common/text.ts'
import type { LinksReport, Report, UnreadLink } from '../report.ts'

const WHY_UNREAD: Record<UnreadLink, string> = {
  failed: 'failed',
  'over-follow': 'beyond `follow` (raise it, or name them)',
  'over-limit': "beyond the user's limit on sources in a call (name them in another)",
  disallowed: 'disallowed by robots.txt',
  'no-robots': 'not followed, because robots.txt could not be fetched',
  'led-away': 'redirected to another site',
}

export function describeLinks({ links, suggestsFollow }: Pick<Report, 'links' | 'suggestsFollow'>): string[] {
  if (links) return describeFollowed(links)
  return suggestsFollow ? ['a page is mostly links, which were not opened; set `follow`, such as 5, to read them'] : []
}

const describeFollowed = ({ read, total, unread, elsewhere }: LinksReport): string[] => [
  `read ${formatCount(read)} of ${countOf(total, 'linked page')}`,
  ...unread.map(({ reason, count }) => `${formatCount(count)} ${WHY_UNREAD[reason]}`),
  ...(elsewhere > 0 ? [`${countOf(elsewhere, 'link')} to other sites not followed`] : []),
]
