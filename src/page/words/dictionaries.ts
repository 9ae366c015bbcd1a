import { cardEn } from './card.en.ts'
import { cardZh } from './card.zh.ts'
import { causesEn } from './causes.en.ts'
import { causesZh } from './causes.zh.ts'
import { settingsEn } from './settings.en.ts'
import { settingsZh } from './settings.zh.ts'

export const en = { ...settingsEn, ...cardEn, ...causesEn }
export const zh = { ...settingsZh, ...cardZh, ...causesZh }

export type WordKey = keyof typeof en
