import ignore, { type Ignore } from 'ignore'
import { parentOf } from './paths.ts'

/** Why a file of a folder or an archive is not read unless the call names it. */
export type Exclusion = 'secret' | 'hidden' | 'dependencies' | 'ignored' | 'binary' | 'link'

const SECRET_NAMES = [
  /^\.env(?:\.|$)|\.env$|^\.(?:envrc|netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|ssh|aws|gnupg)$/i,
  /^id_(?:rsa|dsa|ecdsa|ed25519)(?![\w.-]{0,40}\.pub$)/i,
  /\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|ovpn|tfvars|tfstate|tfstate\.backup|kubeconfig|secrets?)$/i,
  /^(?:kubeconfig|htpasswd|_netrc|wp-config\.php|token\.json|auth\.json)$/i,
]
/** Data by such a name holds secrets. Code by such a name, like credentials.ts, handles them. */
const SECRET_WORD = /(?:^|[._-])(?:secrets?|credentials?|passwords?|service[_-]?account|api[_-]?keys?)[._-]/i
const DATA_NAME = /\.(?:json|ya?ml|toml|ini|cfg|conf|properties|xml|txt|csv|enc)$/i
/** As a file. A folder by such a name is as often code. */
const SECRET_FILE_NAME = /^(?:secrets?|credentials|passwords?|shadow)$/i
/** Not worth fetching to learn what their bytes would show. */
const BINARY_NAME =
  /\.(?:png|jpe?g|gif|webp|avif|heic|tiff?|bmp|ico|psd|mp[34]|m4a|wav|flac|ogg|mov|avi|mkv|webm|woff2?|[ot]tf|exe|dll|so|dylib|o|a|class|jar|pyc|wasm|node|iso|dmg|gguf|safetensors|onnx)$/i
/** Those among them that OCR may read. */
const PICTURE_NAME = /\.(?:png|jpe?g|gif|webp|tiff?|bmp)$/i
/** The opening of a key and some of its body. Code that only names the opening is no secret. */
const PRIVATE_KEY =
  /PRIVATE KEY(?: BLOCK)?-----(?:[^-]|-(?!-)){0,200}?[A-Za-z\d+/]{40}|PuTTY-User-Key-File-\d: |AGE-SECRET-KEY-1[A-Z\d]{40}/

/** Judges one step of a path. */
export function exclusionByName(name: string, isFolder: boolean): Exclusion | undefined {
  if (SECRET_NAMES.some((pattern) => pattern.test(name)) || (!isFolder && SECRET_FILE_NAME.test(name))) return 'secret'
  if (SECRET_WORD.test(name) && DATA_NAME.test(name)) return 'secret'
  if (name.startsWith('.') || name === '__MACOSX') return 'hidden'
  if (isFolder) return name === 'node_modules' ? 'dependencies' : undefined
  return BINARY_NAME.test(name) ? 'binary' : undefined
}

export const isPictureName = (name: string): boolean => PICTURE_NAME.test(name)

export const holdsPrivateKey = (text: string): boolean => PRIVATE_KEY.test(text)

interface IgnoreFile {
  /** Where the file lies, which is empty for the top of an archive. */
  folder: string
  rules: Ignore
  /** By depth: the same rules, with every folder above that depth let through. */
  lifted: Map<number, Ignore>
}

/** The ignore files that bear on a folder. A folder's path ends with "/". */
export class IgnoreRules {
  readonly #ignoreCase: boolean
  /** The innermost first. */
  readonly #files: IgnoreFile[]

  constructor(ignoreCase = false, files: IgnoreFile[] = []) {
    this.#ignoreCase = ignoreCase
    this.#files = files
  }

  /** With a file that lies in `folder`, and outranks those before it. */
  with(text: string, folder: string): IgnoreRules {
    if (!text) return this
    const rules = this.#noRules().add(asBytes(text.replace(/^\uFEFF/, '')))
    return new IgnoreRules(this.#ignoreCase, [{ folder, rules, lifted: new Map() }, ...this.#files])
  }

  /** Judges the last step of the path. The folders above it are the caller's to judge. */
  ignores(path: string): boolean {
    for (const file of this.#files) {
      if (!path.startsWith(file.folder) || path === file.folder) continue
      const inner = asBytes(path.slice(file.folder.length))
      const { ignored, unignored } = this.#rulesFor(inner, file).test(inner)
      if (ignored || unignored) return ignored
    }
    return false
  }

  /** The library ignores all that is in a folder it ignores, though another file or the call may have let it in. */
  #rulesFor(path: string, { rules, lifted }: IgnoreFile): Ignore {
    const parent = parentOf(path)
    if (!parent || !rules.ignores(parent)) return rules
    const depth = parent.split('/').length - 1
    const above = (): string[] => Array.from({ length: depth }, (_, index) => `!/${'*/'.repeat(index + 1)}`)
    const found = lifted.get(depth) ?? this.#noRules().add(rules).add(above())
    lifted.set(depth, found)
    return found
  }

  #noRules(): Ignore {
    return ignore({ allowRelativePaths: true, ignoreCase: this.#ignoreCase })
  }
}

/** Git matches bytes: "?" is a third of "说", and only ASCII has case. Private-use characters stand in for the rest. */
const asBytes = (text: string): string =>
  text.replace(/\P{ASCII}/gu, (char) => String.fromCharCode(...Array.from(Buffer.from(char), (byte) => 0xe000 + byte)))

/** Judges each step of a path past `from`, and gives the outermost that is excluded. */
export function exclusionOnPath(
  path: string,
  rules: IgnoreRules,
  from = 0,
): { path: string; why: Exclusion } | undefined {
  let end = from
  while (end < path.length) {
    const start = end
    end = path.indexOf('/', start) + 1 || path.length
    const isFolder = path[end - 1] === '/'
    const outer = path.slice(0, end)
    const why =
      exclusionByName(path.slice(start, end - Number(isFolder)), isFolder) ?? (rules.ignores(outer) && 'ignored')
    if (why) return { path: outer, why }
  }
  return undefined
}
