import { isUtf8 } from 'node:buffer'
import { posix } from 'node:path'
import iconv from 'iconv-lite'
import { DocumentFailure } from '../../documents/problems.ts'
import { decodeText } from '../decode.ts'
import type { ArchiveMember } from './member.ts'

/** A member under the name that its archive stores: as bytes, where the archive does not state their encoding. */
export type Listed = Omit<ArchiveMember, 'name'> & { storedName: string | Uint8Array }

/** The longest path that Linux takes. */
const MAX_NAME_LENGTH = 4096
const SHOWN_NAME_LENGTH = 100
const NEWLINE = 0x0a

/** Gives each a relative path of its own. Of two by one name the later keeps it, as it would if they were unpacked. */
export function nameMembers(stored: Listed[], format: string): ArchiveMember[] {
  const listed = stored.map((member) =>
    member.storedName.length > MAX_NAME_LENGTH ? misnamed(member, format) : member,
  )
  const names = decodeNames(listed.map(({ storedName }) => storedName)).map(safePath)
  const lastIndexes = new Map(names.map((name, index) => [name, index]))
  const copies = new Map<string, number>()
  return listed.map(({ storedName: _, ...member }, index) => {
    const name = names[index] as string
    if (lastIndexes.get(name) === index) return { ...member, name }
    const extension = posix.extname(name)
    const stem = name.slice(0, name.length - extension.length)
    for (let copy = (copies.get(name) ?? 0) + 1; ; copy++) {
      const unique = `${stem} (earlier copy ${copy})${extension}`
      copies.set(name, copy)
      if (!lastIndexes.has(unique)) return { ...member, name: unique, sharedName: name }
    }
  })
}

/** It is not read, since the end of its name may be what marks it as a secret. */
const misnamed = (member: Listed, format: string): Listed => ({
  ...member,
  storedName: member.storedName.slice(0, SHOWN_NAME_LENGTH),
  read() {
    throw new DocumentFailure({ code: 'damaged', format, detail: 'its name is longer than any path' })
  },
})

/** One name is too short to tell an encoding by, so all are decoded as one text. */
function decodeNames(names: Listed['storedName'][]): string[] {
  const stored = names.filter((name) => typeof name !== 'string')
  const lines = stored.flatMap((name) => [name.filter((byte) => byte !== NEWLINE), Uint8Array.of(NEWLINE)])
  const bytes = Buffer.concat([Uint8Array.of(NEWLINE), ...lines])
  const decoded = (asWesternDos(bytes) ?? decodeText({ bytes }, 'text')).split('\n')
  let line = 1
  return names.map((name) => (typeof name === 'string' ? name : (decoded[line++] ?? '')))
}

/**
 * Windows names a zip's members in its DOS code page, which texts seldom use. In the West that is 850, or 437, whose
 * letters it shares. Names in any other encoding do not come out of it as words with a few accents.
 */
function asWesternDos(bytes: Buffer): string | undefined {
  if (isUtf8(bytes)) return undefined
  const text = iconv.decode(bytes, 'cp850')
  const accented = text.split(/[^\P{ASCII}A-Za-z]/u).filter((word) => /\P{ASCII}/u.test(word))
  const letters = accented.join('')
  const hasFewAccents = 2 * letters.replace(/\p{ASCII}/gu, '').length < letters.length
  const isWord = (word: string): boolean => !/[^\p{L}°§]|(?!ß)\p{Ll}[^\P{Lu}A-Z]|\P{ASCII}{4}/u.test(word)
  return hasFewAccents && accented.every(isWord) ? text : undefined
}

/** macOS stores "é" as "e" and an accent. It is joined, as a keyboard types it. */
function safePath(name: string): string {
  const slashed = name
    .normalize()
    .replaceAll('\\', '/')
    .replace(/^[A-Za-z]:\//, '')
  return posix.resolve('/', slashed.replace(/\p{Cc}/gu, ' ')).slice(1) || 'unnamed'
}
