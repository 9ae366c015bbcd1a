const READABLE = 4.5

/** Each text in `scope` whose contrast with what lies behind it is under WCAG's level AA. */
export const faintTextIn = (scope) =>
  scope.evaluate((root, readable) => {
    const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true })
    const luminanceOf = (layers) => {
      for (const colour of ['white', ...layers]) {
        canvas.fillStyle = colour
        canvas.fillRect(0, 0, 1, 1)
      }
      const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data]
        .map((value) => value / 255)
        .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4))
      return 0.2126 * red + 0.7152 * green + 0.0722 * blue
    }
    const groundOf = (element) =>
      element ? [...groundOf(element.parentElement), getComputedStyle(element).backgroundColor] : []
    const hasOwnText = ({ childNodes }) => [...childNodes].some(({ nodeType, data }) => nodeType === 3 && data.trim())
    return [...root.querySelectorAll(':not(:disabled, option)')].filter(hasOwnText).flatMap((element) => {
      const ground = groundOf(element)
      const both = [ground, [...ground, getComputedStyle(element).color]].map((layers) => luminanceOf(layers) + 0.05)
      const ratio = Math.max(...both) / Math.min(...both)
      return ratio < readable ? `${ratio.toFixed(1)}: ${element.textContent}` : []
    })
  }, READABLE)
