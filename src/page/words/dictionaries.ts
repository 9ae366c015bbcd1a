import { cardEn } from './card.en.ts'
import { cardZh } from './card.zh.ts'
import { causesEn } from './causes.en.ts'
import { causesZh } from './causes.zh.ts'
import { commandEn } from './command.en.ts'
import { commandZh } from './command.zh.ts'
import { settingsEn } from './settings.en.ts'
import { settingsZh } from './settings.zh.ts'

export const en = { ...settingsEn, ...cardEn, ...causesEn, ...commandEn }
export const zh = { ...settingsZh, ...cardZh, ...causesZh, ...commandZh }

export type WordKey = keyof typeof en
