import { cardEn } from './card.en.ts'
import { cardZh } from './card.zh.ts'
import { settingsEn } from './settings.en.ts'
import { settingsZh } from './settings.zh.ts'

export const en = { ...settingsEn, ...cardEn }
export const zh = { ...settingsZh, ...cardZh }

export type WordKey = keyof typeof en
