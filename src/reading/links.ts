import { sum } from '../common/text.ts'
import { type Link, type PackedDocument, unpackDocument } from '../documents/document.ts'
import { scoreTerms } from './ranking/scores.ts'
import { termsOf, type Wanted } from './ranking/terms.ts'

export interface LinkingPage {
  document: PackedDocument
  /** After redirects. */
  address: string
}

export interface LinkedPage {
  url: string
  isNext: boolean
}

export interface RankedLinks {
  /** Pages of the linking page's own origin, each once: next pages, then the best match first. */
  pages: LinkedPage[]
  /** How many more there are. */
  more: number
  /** How many addresses are on other origins. */
  elsewhere: number
}

type Candidate = LinkedPage & { words: Set<string>; isShown: boolean }

/** Far more than a call may read, since robots.txt may rule out the best. */
const MAX_RANKED = 2000
/** How far from its offset a link's words may stand in the text. */
const NEARBY_CHARS = 300
const NOT_A_DOCUMENT =
  /\.(?:png|jpe?g|gif|webp|avif|svg|ico|bmp|tiff?|heic|mp[34]|m4[av]|mov|avi|mkv|webm|ogg|wav|flac|zip|tar|t?gz|bz2|xz|zst|7z|rar|jar|whl|exe|msi|dmg|pkg|deb|rpm|apk|iso|bin|dll|wasm|woff2?|ttf|otf|css|sig|asc)$/i
/** Merely opening such an address may do something. A page about it, such as `npm-logout.html`, has a longer name. */
const ACTION =
  /[/=?&](?:(?:log|sign)[-_]?(?:out|off|in|up)|unsubscribe|delete|remove|destroy|edit|add[-_]to[-_]cart)(?:\.(?:php|aspx?|jsp|do|cgi))?(?:$|[/=?&])/i
const SIGN_OUT =
  /^(?:(?:log|sign) ?(?:out|off)|abmelden|déconnexion|cerrar sesión|выйти|退出登录|登出|注销|ログアウト|로그아웃)$/
const NEXT =
  /^(?:next(?: page| chapter| section)?|older (?:posts|entries)|weiter|nächste(?: seite)?|(?:page )?suivante?|(?:página )?siguiente|próxim[ao](?: página)?|seguinte|(?:pagina )?successiv[ao]|avanti|volgende(?: pagina)?|nästa(?: sida)?|następna(?: strona)?|další|sonraki(?: sayfa)?|далее|дальше|впер[её]д|следующая(?: страница)?|наступна|下一?[页頁章节節]|[后後]一?[页頁]|次へ|次のページへ?|次ページ|다음(?: 페이지)?|التالي|الصفحة التالية|הבא|अगला|ถัดไป|trang sau|berikutnya|selanjutnya)$/

/** The same for the spellings of one page's address. */
export function pageKey(address: string): string {
  const { origin, pathname, search } = new URL(address)
  return origin + readable(pathname).replace(/\/index\.html?$/, '/') + search
}

/** `known` holds the keys of pages that are not wanted again. */
export function rankLinks(request: { from: LinkingPage[]; known: string[]; wanted: Wanted }): RankedLinks {
  const known = new Set(request.known)
  const found = new Map<string, Candidate>()
  const elsewhere = new Set<string>()
  for (const { document, address } of request.from) {
    const { links, baseHref = '', text } = unpackDocument(document)
    const base = URL.parse(baseHref, address)?.href ?? address
    const { origin } = new URL(address)
    for (const link of links) {
      const url = URL.parse(link.href, base)
      if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) continue
      url.hash = ''
      const key = pageKey(url.href)
      if (known.has(key)) continue
      if (url.origin !== origin) elsewhere.add(key)
      else if (isForReading(url, link)) {
        const page = found.get(key) ?? { url: url.href, isNext: false, words: new Set(), isShown: false }
        page.words.add(link.text)
        page.isNext ||= Boolean(link.isNext) || NEXT.test(bareWords(link.text))
        page.isShown ||= isShownIn(text, link)
        found.set(key, page)
      }
    }
  }
  const pages = bestFirst([...found.values()], request.wanted).slice(0, MAX_RANKED)
  return { pages, more: found.size - pages.length, elsewhere: elsewhere.size }
}

/** Among equals, a link in the page's own text comes before one in its menus. */
function bestFirst(pages: Candidate[], wanted: Wanted): LinkedPage[] {
  const items = pages.map(({ url, words }) => {
    const { pathname, search } = new URL(url)
    return { text: [...words, readable(pathname + search)].join(' ') }
  })
  const scores = scoreTerms(items, termsOf(wanted)).map((terms) => sum([...terms.values()]))
  return pages
    .map((page, index) => ({ ...page, score: scores[index] ?? 0 }))
    .sort((a, b) => Number(b.isNext) - Number(a.isNext) || b.score - a.score || Number(b.isShown) - Number(a.isShown))
    .map(({ url, isNext }) => ({ url, isNext }))
}

const isForReading = ({ pathname, search }: URL, { text }: Link): boolean =>
  !NOT_A_DOCUMENT.test(pathname) && !ACTION.test(pathname + search) && !SIGN_OUT.test(bareWords(text))

const isShownIn = (text: string, link: Link): boolean =>
  link.text !== '' &&
  text.slice(Math.max(0, link.offset - NEARBY_CHARS), link.offset + NEARBY_CHARS).includes(link.text)

/** Without arrows and brackets. */
const bareWords = (text: string): string => (text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join(' ')

function readable(path: string): string {
  try {
    return decodeURI(path)
  } catch {
    return path
  }
}
