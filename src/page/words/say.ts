import { createContext, useContext } from 'react'
import { formatCount } from '../../common/text.ts'
import type { WordKey } from './dictionaries.ts'

/** What DSH gives a slot's component as `t`. */
export type Translate = (key: WordKey) => string

export interface Phrase {
  key: WordKey
  values?: Record<string, string | number>
}

export type Say = (key: WordKey, values?: Phrase['values']) => string

export const sayWith =
  (t: Translate): Say =>
  (key, values = {}) =>
    t(key)
      .replace(/\{(\w+)\}/g, (_, name: string) => {
        const value = values[name] ?? ''
        return typeof value === 'number' ? formatCount(value) : value
      })
      .trim()

export const SayContext = createContext<Say>((key) => key)

export const useSay = (): Say => useContext(SayContext)
