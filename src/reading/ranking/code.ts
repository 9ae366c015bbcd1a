import { comparable, type Term, type Wanted } from './terms.ts'

/** Files that repeat the words of the code that is asked about: how their paths look, and how a question names them. */
const SIDE_FILES: [path: RegExp, asked: RegExp][] = [
  [
    /(?:^|[/._-])(?:tests?|specs?|e2e|fixtures?|testdata|snapshots|benchmarks?)[/._-]|[a-z]Tests?\.\w{1,5}$/,
    /\b(?:test(?:s|ed|ing)?|specs?|fixtures?|benchmarks?)\b|测试|測試|テスト|тест/i,
  ],
  [
    /(?:^|\/)(?:dist|generated|__generated__)\/|[._-](?:min|gen|generated|pb|pb2|bundle)\.|\.d\.[cm]?ts$|\.map$|[.-]lock(?:\.\w{1,5})?$/,
    /\b(?:generated|minified|bundled?|dist|lock ?file|typings|declarations?)\b|生成/i,
  ],
  [
    /(?:^|\/)(?:vendor|vendored|third[_-]?party|node_modules|site-packages)\//,
    /\b(?:vendor(?:ed)?|third.party|node_modules|dependenc(?:y|ies))\b|第三方|依赖/i,
  ],
]
/** Such a file is still read where nothing else matches nearly as well. */
const SIDE_FILE_WEIGHT = 0.35
/** More than any number of uses can add, since BM25 lets repeats count 2.2 times at most. */
const DEFINITION_WEIGHT = 2.5
const DEFINED_NAME = [
  /\b(?:function|class|interface|type|enum|def|func|fn|fun|struct|trait|define) (?:\([^()\n]{1,60}\) )?([\p{L}\p{N}_$]{1,80})/gu,
  // A constant at the margin, a method, and a name that is given a number.
  /^(?:[a-z]{1,8} ){0,2}([\w$]{1,80})(?: =|:) /gm,
  /^[ \t]{0,8}(?:[\w<>*]{1,30} ){0,3}#?([\w$]{1,80}) ?\([^()\n]{0,160}\)(?::[^(){\n]{1,60})? \{/gm,
  /(?<![\w$])([\w$]{1,80})(?: =|:| \?\?| \|\|) \d/g,
]

/** What a file's scores are multiplied by. `path` starts below the folder that was named. */
export function weightOfFile(path: string, { question, search = [] }: Wanted): number {
  const slashed = path.replaceAll('\\', '/')
  const isAside = SIDE_FILES.some(
    ([paths, asked]) => paths.test(slashed) && !asked.test([question, ...search].join(' ')),
  )
  return isAside ? SIDE_FILE_WEIGHT : 1
}

/** Raises the score of each term that is the whole of a name which `code` defines. */
export function favourDefinitions(code: string, scores: Map<number, number>, terms: Term[]): void {
  if (scores.size === 0) return
  const names = DEFINED_NAME.flatMap((pattern) => [...code.matchAll(pattern)].map(([, name]) => name))
  const defined = new Set([...new Set(names)].map((name = '') => comparable(name).trim()))
  for (const [index, score] of scores)
    if (defined.has((terms[index] as Term).text.trim())) scores.set(index, score * DEFINITION_WEIGHT)
}
