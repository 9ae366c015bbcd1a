// What engine-patches.json lets us see of pdf.js while it extracts text. An operator list would cost a second pass.
import './load-engine.ts'
import type { Run } from '../../documents/blocks.ts'

export type Matrix = [number, number, number, number, number, number]
export type Box = [left: number, bottom: number, right: number, top: number]

export interface Dictionary {
  get(key: string): unknown
  getRaw(key: string): unknown
  getArray(key: string): unknown
}

export interface Font {
  name?: string
  vertical?: boolean
  composite?: boolean
  differences?: Map<number, string>
}

export interface Glyph {
  unicode: string
  originalCharCode: number
  width: number
  category: { isWhitespace?: boolean; isZeroWidthDiacritic?: boolean; isInvisibleFormatMark?: boolean }
  isLeftOut?: boolean
  /** Kept on the glyph, which pdf.js makes once for each font. */
  legible?: Glyph
}

export interface TextState {
  ctm: Matrix
  textMatrix: Matrix
  fontMatrix: Matrix
  font: Font
  fontSize: number
  textHScale: number
  textRise: number
}

export interface Helpers {
  layerOf(properties: unknown, resources: Dictionary): unknown
  decode(text: string): string
  /** The code point of a glyph's name, or -1. */
  codeOf(name: string): number
}

export type Look = Pick<Run, 'isStruck' | 'href'>

/** What a tagged page says that its text is. */
export interface Role {
  headingLevel?: number
  /** A running head or foot. */
  isFurniture?: boolean
}

/** How letters are set, apart from their size. */
export interface Face extends Role {
  font: string
  /** From 0 for black to 8 for white. */
  shade: number
  isBold: boolean
  isItalic: boolean
}

export interface Watcher {
  /** Of the last glyph. Where it becomes another object, pdf.js starts a new item, which carries it. */
  look: Look | undefined
  /** How many glyphs, figures and images it has seen so far. */
  readonly drawn: number
  /** Where pdf.js puts the page's text. */
  items: unknown[]
  operator(operator: number, args: unknown[], state: TextState, resources: Dictionary): void
  form(form: Dictionary, state: TextState, resources: Dictionary): void
  glyph(glyph: Glyph, state: TextState): Glyph
  face(state: TextState): Face
}

type Start = (helpers: Helpers) => Watcher

export async function watching<T>(documentId: string, start: Start, extract: () => Promise<T>): Promise<T> {
  const { watchers } = (globalThis as unknown as { pdfjsWorker: { watchers: Map<string, Start> } }).pdfjsWorker
  watchers.set(documentId, start)
  try {
    return await extract()
  } finally {
    watchers.delete(documentId)
  }
}

export const dictionaryOf = (value: unknown): Dictionary | undefined =>
  (value as Partial<Dictionary> | undefined)?.getRaw ? (value as Dictionary) : undefined
export const nameOf = (value: unknown): string | undefined => (value as { name?: string } | undefined)?.name

/** The same glyph, read as other text. */
export const readAs = (glyph: Glyph, unicode: string): Glyph => ({ ...glyph, unicode, category: {} })
