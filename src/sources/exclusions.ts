import ignore, { type Ignore } from 'ignore'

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

export const holdsPrivateKey = (text: string): boolean => PRIVATE_KEY.test(text)

interface IgnoreFile {
  rules: Ignore
  /** The path as this file's rules see it. Undefined where they do not reach it. */
  pathFrom(path: string): string | undefined
}

/** The `.gitignore` files that bear on a folder. Paths are from the top of the walk, and a folder's ends with "/". */
export class IgnoreRules {
  /** The innermost first. */
  readonly #files: IgnoreFile[]

  constructor(files: IgnoreFile[] = []) {
    this.#files = files
  }

  /** With a file that lies in `folder`, which is empty for the top. */
  with(text: string, folder: string): IgnoreRules {
    const pathFrom = (path: string): string | undefined =>
      path.startsWith(folder) && path !== folder ? path.slice(folder.length) : undefined
    return new IgnoreRules([{ rules: parse(text), pathFrom }, ...this.#files])
  }

  /** With a file that lies `steps` above the top. The top was named, so no rule against the way down to it counts. */
  withOuter(text: string, steps: string[]): IgnoreRules {
    const rules = parse(text)
    const literal = steps.map((step) => step.replace(/[\\*?[\]]/g, '\\$&'))
    for (const index of steps.keys()) rules.add(`!/${literal.slice(0, index + 1).join('/')}/`)
    return new IgnoreRules([...this.#files, { rules, pathFrom: (path) => `${steps.join('/')}/${path}` }])
  }

  ignores(path: string): boolean {
    for (const { rules, pathFrom } of this.#files) {
      const inner = pathFrom(path)
      const { ignored, unignored } = inner ? rules.test(inner) : { ignored: false, unignored: false }
      if (ignored || unignored) return ignored
    }
    return false
  }
}

const parse = (text: string): Ignore => ignore({ allowRelativePaths: true }).add(text)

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
