import picomatch from 'picomatch'
import { isPictureName } from './exclusions.ts'
import type { Wish } from './walk.ts'

/** Cameras and scanners write `.JPG` and `.PDF`. Steps are already parted by "/", on any system. */
const OPTIONS = { dot: true, nocase: true, windows: false }

/** Undefined where the text is no glob. */
export function wishOf(glob: string): Wish | undefined {
  if (!picomatch.scan(glob).isGlob) return undefined
  const steps = glob.split('/').filter(Boolean)
  const matches = picomatch(glob, { ...OPTIONS, nonegate: true })
  const dotted = steps.filter((step) => step.startsWith('.')).map((step) => picomatch(step, OPTIONS))
  // Past a globstar, or braces that hold a slash, the steps of a path no longer line up with the glob's.
  const loose = steps.findIndex((step) => step.includes('**') || step.includes('{') !== step.includes('}'))
  const fixed = steps.slice(0, loose < 0 ? -1 : loose).map((step) => picomatch(step, OPTIONS))
  return {
    matches: (path) => matches(path),
    // A glob names an extension if it would not take the same file under a meaningless one.
    namesPicture: (path) =>
      isPictureName(path) && !matches(path.slice(0, path.lastIndexOf('.') + 1).padEnd(path.length, 'q')),
    mayLieIn: (folder) =>
      folder
        .slice(0, -1)
        .split('/')
        .every((name, depth) => fixed[depth]?.(name) ?? loose >= 0),
    overrules: (name, why) => steps.includes(name) || (why === 'hidden' && dotted.some((isMatch) => isMatch(name))),
  }
}
