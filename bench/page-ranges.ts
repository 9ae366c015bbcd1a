/** `count` ranges of `length` pages, spread through a PDF without overlap. None if it is too short for that. */
export function spreadRanges(pageCount, count, length) {
  const stride = Math.floor(pageCount / count)
  if (stride < length) return []
  return Array.from({ length: count }, (_, index) => `${(index + 1) * stride - length + 1}-${(index + 1) * stride}`)
}
