import type { CheerioAPI } from 'cheerio/slim'
import type { AnyNode } from 'domhandler'
import { wordSet } from '../../common/text.ts'
import type { HiddenContent } from '../../documents/document.ts'

/** Room for a heading and "Please wait while the page loads", outside the page's header and footer. */
const MAX_SHELL_CHARS = 200
const MAX_BOT_CHECK_CHARS = 1000
const NOT_CONTENT = wordSet('head title script style template noscript noframes iframe nav header footer aside svg')
const SURROUNDINGS_NAME = /footer|header|navbar|cookie|consent|legal|copyright|contentinfo|navigation|banner/i
const MOUNT_POINT = '#root, #app, #__next, #__nuxt, #___gatsby, #svelte, app-root, [data-reactroot], [data-page]'
const WAITING =
  /\bloading\b|please wait|(?:enable|requires?|turn on) javascript|javascript (?:is required|is disabled|enabled)|加载中|正在加载|载入中|请稍[候后等]|启用 ?javascript|読み込み中|로딩|wird geladen|chargement|cargando|загрузка/i
const BOT_CHECK =
  /just a moment\.|checking (?:your browser|if the site)|verif(?:y|ying) (?:that )?you(?: are|'re) (?:a )?human|(?:are you|not) a (?:ro)?bot\b|unusual traffic|pardon our interruption|press (?:&|and) hold|complete the (?:security check|captcha)|incapsula incident|enable javascript and cookies|人机验证|安全验证|滑动验证|完成验证|访问验证/i
const CHALLENGE = '#challenge-form, #challenge-running, #px-captcha, #anubis_challenge, iframe[src*="captcha-delivery"]'

/** What a short page seems to be where it is not its own content. `thin` says only that it has next to no text. */
export function hiddenContentOf(
  $: CheerioAPI,
  hasScripts: boolean,
): Exclude<HiddenContent, 'data'> | 'thin' | undefined {
  const own = ownText($.root().toArray()).replace(/\s+/g, ' ').trim()
  const isBotCheck = $(CHALLENGE).length > 0 || BOT_CHECK.test(`${$('title').text()} ${own}`)
  if (isBotCheck && own.length < MAX_BOT_CHECK_CHARS) return 'bot-check'
  if (own.length >= MAX_SHELL_CHARS) return undefined
  if (frameAddresses($).length > 0) return 'frames'
  if (!hasScripts) return undefined
  const isUnfilled = $(MOUNT_POINT)
    .toArray()
    .some((element) => ownText([element]).trim() === '')
  return isUnfilled || own === '' || WAITING.test(`${own} ${$('noscript').text()}`) ? 'shell' : 'thin'
}

/** Those of frames that a visitor sees, as written. */
export const frameAddresses = ($: CheerioAPI): string[] =>
  $('frame[src], iframe[src]:not([srcdoc], [hidden], [width="0"], [width="1"], noscript iframe)')
    .toArray()
    .map(({ attribs }) => attribs.src?.trim() ?? '')
    .filter((address) => address !== '' && !/^(?:about|javascript|data|blob):/i.test(address))

function ownText(nodes: AnyNode[]): string {
  return nodes
    .map((node) => {
      if (node.type === 'text') return node.data
      if ('attribs' in node && node.name !== 'body' && node.name !== 'html') {
        const { id = '', class: classes = '', role = '' } = node.attribs
        if (NOT_CONTENT.has(node.name) || SURROUNDINGS_NAME.test(`${id} ${classes} ${role}`)) return ''
      }
      return 'children' in node ? ownText(node.children) : ''
    })
    .join(' ')
}
