import { type AnyNode, type Element, isTag, isText } from 'domhandler'
import type { Candidate } from './candidate.ts'
import { contentsOf, Holds } from './survey.ts'
import { textOf } from './tree.ts'

const MAX_LABEL_CHARS = 100
/** Two labels, the white space around them, and an icon or two. */
const MAX_TWIN_NODES = 9
const MIN_LANGUAGES = 4
const SHOWN_TO_SOME = /hidden|sr-only|screen-reader|mobile|desktop/

const wordsIn = (node: AnyNode): string => (isTag(node) ? textOf(node) : isText(node) ? node.data : '').trim()
const isForSome = (node: AnyNode): boolean =>
  isTag(node) && (node.attribs['aria-hidden'] === 'true' || SHOWN_TO_SOME.test(node.attribs.class ?? ''))

/** One of two spellings of a label, for two sizes of screen or for the eye and the ear. The other stays. */
export function isTwinLabel({ element, chars, isBlock }: Candidate): boolean {
  const parent = element.parent as Element
  if (isBlock || chars === 0 || chars > MAX_LABEL_CHARS) return false
  if (contentsOf(parent).chars !== chars * 2 || parent.children.length > MAX_TWIN_NODES) return false
  const twins = parent.children.filter((node) => (isTag(node) ? contentsOf(node).chars > 0 : wordsIn(node) !== ''))
  return twins.length === 2 && twins.findLast(isForSome) === element && new Set(twins.map(wordsIn)).size === 1
}

/** Links to the same page in other languages. Some sites give every link a language, but then it is the same one. */
export function isLanguageList({ element, name, links, holds, prose }: Candidate): boolean {
  if (name !== 'ul' || links < MIN_LANGUAGES || prose > MAX_LABEL_CHARS || holds & Holds.download) return false
  const languages = element.children.filter(isTag).flatMap((item) => item.children.find(isTag)?.attribs.hreflang ?? [])
  return new Set(languages).size >= Math.max(MIN_LANGUAGES, links / 2)
}
