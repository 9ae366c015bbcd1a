import type { cardEn } from './card.en.ts'

export const cardZh: Record<keyof typeof cardEn, string> = {
  'card.running': '正在阅读…',
  'card.failed': '失败',
  'card.sizes': '阅读 {read} 个字符 → 返回 {returned} 个',
}
