/** WCAG's level AA. */
const READABLE = 4.5

/** WCAG's contrast of each text against all that lies behind it. Disabled controls are exempt. */
export const contrastsIn = (scope) =>
  scope.evaluate((root) => {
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
    const controls = [...root.querySelectorAll(':not(:disabled, [aria-disabled="true"], option)')]
    return controls
      .filter((element) => element.placeholder || hasOwnText(element))
      .map((element) => {
        const { color } = getComputedStyle(element, element.placeholder ? '::placeholder' : null)
        const ground = groundOf(element)
        const [back, front] = [ground, [...ground, color]].map((layers) => luminanceOf(layers) + 0.05)
        return {
          text: element.placeholder || element.textContent,
          isOnDark: back < 0.5,
          ratio: Math.max(back / front, front / back),
        }
      })
  })

export const faintTextIn = async (scope) => (await contrastsIn(scope)).filter(({ ratio }) => ratio < READABLE)
